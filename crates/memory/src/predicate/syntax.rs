//! A predicate as it is typed in a terminal: `path:src/api and not (operation:read or kind:spike)`.

use std::iter::Peekable;
use std::vec::IntoIter;

use hangar_api::predicates::Predicate;

const MOST_TOKENS: usize = 200;
const LEAVES: &str = "project:SLUG, path:PATH, operation:WORD, environment:NAME, kind:LABEL or \
                      check:NUMBER=pass";

type Tokens = Peekable<IntoIter<String>>;

/// `not` binds tighter than `and`, and that tighter than `or`.
pub fn parse(typed: &str) -> Result<Predicate, String> {
    let mut tokens = tokens(typed)?.into_iter().peekable();
    let predicate = any(&mut tokens)?;
    match tokens.next() {
        Some(extra) => Err(format!("`{extra}` needs an `and` or an `or` before it")),
        None => Ok(predicate),
    }
}

/// What [`parse`] reads back, unless a value holds a `"`, for which there is no escape.
pub fn write(predicate: &Predicate) -> String {
    let part = |child: &Predicate| match child {
        Predicate::All(_) | Predicate::Any(_) => format!("({})", write(child)),
        _ => write(child),
    };
    let joined = |word| predicate.children().iter().map(part).collect::<Vec<_>>().join(word);
    let leaf = |name: &str, value: &str| match value.contains(ends_word) {
        true => format!("{name}:\"{value}\""),
        false => format!("{name}:{value}"),
    };
    match predicate {
        Predicate::All(_) => joined(" and "),
        Predicate::Any(_) => joined(" or "),
        Predicate::Not(inner) => format!("not {}", part(inner)),
        Predicate::ProjectIs(slug) => leaf("project", slug),
        Predicate::PathUnder(path) => leaf("path", path),
        Predicate::OperationIs(operation) => format!("operation:{operation}"),
        Predicate::EnvironmentIs(name) => leaf("environment", name),
        Predicate::TaskKindIs(label) => leaf("kind", label),
        Predicate::CheckResultIs { check, result } => format!("check:{check}={result}"),
    }
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "()".contains(c)
}

fn tokens(typed: &str) -> Result<Vec<String>, String> {
    let (mut tokens, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    for c in typed.chars().chain([' ']) {
        if c == '"' {
            is_quoted = !is_quoted;
        } else if is_quoted || !ends_word(c) {
            word.push(c);
        } else {
            tokens.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
            tokens.extend((!c.is_whitespace()).then(|| c.to_string()));
        }
    }
    match (is_quoted, tokens.len()) {
        (true, _) => Err("a quotation mark is not closed".to_owned()),
        (_, count) if count > MOST_TOKENS => Err("it is too long".to_owned()),
        _ => Ok(tokens),
    }
}

fn takes(tokens: &mut Tokens, word: &str) -> bool {
    tokens.next_if(|token| token.eq_ignore_ascii_case(word)).is_some()
}

fn list(
    tokens: &mut Tokens,
    word: &str,
    item: fn(&mut Tokens) -> Result<Predicate, String>,
    group: fn(Vec<Predicate>) -> Predicate,
) -> Result<Predicate, String> {
    let mut items = vec![item(tokens)?];
    while takes(tokens, word) {
        items.push(item(tokens)?);
    }
    Ok(if items.len() == 1 { items.remove(0) } else { group(items) })
}

fn any(tokens: &mut Tokens) -> Result<Predicate, String> {
    list(tokens, "or", |tokens| list(tokens, "and", term, Predicate::All), Predicate::Any)
}

fn term(tokens: &mut Tokens) -> Result<Predicate, String> {
    if takes(tokens, "not") {
        return Ok(Predicate::Not(Box::new(term(tokens)?)));
    }
    if takes(tokens, "(") {
        let inner = any(tokens)?;
        return if takes(tokens, ")") { Ok(inner) } else { Err("a `(` is not closed".to_owned()) };
    }
    let token = tokens.next().ok_or_else(|| format!("a condition is missing; write {LEAVES}"))?;
    leaf(&token).ok_or_else(|| match token.starts_with("operation:") {
        true => "an operation is read, edit, test, build, deploy, review or other".to_owned(),
        false => format!("`{token}` is no condition; write {LEAVES}"),
    })
}

fn leaf(token: &str) -> Option<Predicate> {
    Some(match token.split_once(':')? {
        ("project", slug) => Predicate::ProjectIs(slug.to_owned()),
        ("path", path) => Predicate::PathUnder(path.to_owned()),
        ("operation", word) => Predicate::OperationIs(word.parse().ok()?),
        ("environment", name) => Predicate::EnvironmentIs(name.to_owned()),
        ("kind", label) => Predicate::TaskKindIs(label.to_owned()),
        ("check", rest) => {
            let (check, result) = rest.split_once('=')?;
            Predicate::CheckResultIs { check: check.parse().ok()?, result: result.parse().ok()? }
        }
        _ => return None,
    })
}
