//! Manifests that are programs. Nothing is run: only literals are read.

/// The code without comments, which start with `sign`. With `//`, there are `/* */` ones too.
pub fn without_comments(code: &str, sign: &str) -> String {
    let mut kept = String::with_capacity(code.len());
    let mut rest = code;
    while let Some(at) = rest.find(['"', '\'', '#', '/']) {
        kept.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with(sign) {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else if sign == "//" && rest.starts_with("/*") {
            rest = rest.split_once("*/").map_or("", |(_, after)| after);
        } else {
            let after = literal(rest).map_or(&rest[1..], |(_, after)| after);
            kept.push_str(&rest[..rest.len() - after.len()]);
            rest = after;
        }
    }
    kept + rest
}

/// The string that the code starts with, and what follows it. An open one ends with its line.
pub fn literal(code: &str) -> Option<(&str, &str)> {
    let quote = code.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let mut is_escaped = false;
    let end = code[1..].find(|c| {
        let is_end = c == '\n' || (c == quote && !is_escaped);
        is_escaped = c == '\\' && !is_escaped;
        is_end
    });
    let (inner, after) = code[1..].split_at(end.unwrap_or(code.len() - 1));
    Some((inner, after.strip_prefix(quote).unwrap_or(after)))
}

/// Every string in the code.
pub fn literals(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (inner, after) = literal(&code[code.find(['"', '\''])?..])?;
        code = after;
        Some(inner)
    })
}

/// Splits at each of `separators` that is outside strings and brackets, and stops at a bracket
/// that closes what the code is inside of.
pub fn split<'a>(code: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    let mut pending = Some(code);
    std::iter::from_fn(move || {
        let code = pending.take()?;
        let (mut rest, mut depth) = (code, 0_usize);
        while let Some(next) = rest.chars().next() {
            let before = &code[..code.len() - rest.len()];
            rest = literal(rest).map_or(&rest[next.len_utf8()..], |(_, after)| after);
            match next {
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' if depth == 0 => return Some(before.trim()),
                ')' | ']' | '}' => depth -= 1,
                _ if depth == 0 && separators.contains(&next) => {
                    pending = Some(rest);
                    return Some(before.trim());
                }
                _ => {}
            }
        }
        Some(code.trim())
    })
}

/// The word that the code starts with, dots included, and what follows it.
pub fn word(code: &str) -> (&str, &str) {
    let end = code.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    let (word, rest) = code.split_at(end.unwrap_or(code.len()));
    (word, rest.trim_start())
}

/// The arguments in what follows a function's name, with or without brackets.
pub fn arguments(call: &str) -> impl Iterator<Item = &str> {
    split(call.strip_prefix('(').unwrap_or(call), &[',']).filter(|argument| !argument.is_empty())
}

/// What the argument `name: …`, `name = …` or `:name => …` is given.
pub fn named<'a>(arguments: &[&'a str], name: &str) -> Option<&'a str> {
    arguments.iter().find_map(|argument| {
        let rest = argument.trim_start_matches(':').strip_prefix(name)?.trim_start();
        ["=>", ":", "="].iter().find_map(|sign| rest.strip_prefix(sign)).map(str::trim_start)
    })
}

/// Replaces each `open`name`close` by its value. None if one is unknown, or they never end.
pub fn expand<'a>(
    text: &str,
    (open, close): (&str, char),
    value_of: impl Fn(&str) -> Option<&'a str>,
) -> Option<String> {
    const MOST_STEPS: usize = 32;
    const MOST_BYTES: usize = 4096;
    let mut text = text.trim().to_owned();
    for _ in 0..MOST_STEPS {
        let Some((before, rest)) = text.split_once(open) else { return Some(text) };
        let (name, after) = rest.split_once(close)?;
        let value = value_of(name).filter(|value| value.len() + text.len() <= MOST_BYTES)?;
        text = format!("{before}{value}{after}");
    }
    None
}
