//! Finds words in a file that is a program, without running or parsing it.

const COMMENT_MARKS: &[&str] = &["#", "//", "<!--", "/*", "* "];

/// Whether `text` has `words` on a line that is no comment, and not as the start of a longer word.
///
/// Words of the form `key: value` also match a value in quotes, or as a step of an image's path.
pub fn holds(text: &str, words: &str) -> bool {
    if let Some((key, value)) = words.split_once(": ") {
        let has_value = |rest: &str| {
            let written = rest.strip_prefix(':').and_then(|it| it.split_whitespace().next());
            written
                .is_some_and(|it| it.split(['"', '\'', '/', ':', '@', '}']).any(|it| it == value))
        };
        return text.contains(value) && after(text, key).any(has_value);
    }
    // Most files lack the words, and a search of the whole is far quicker than one by line.
    text.contains(words) && after(text, words).next().is_some()
}

/// The rest of each line on which `holds` would find `words`.
pub fn after<'t>(text: &'t str, words: &str) -> impl Iterator<Item = &'t str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let lines = text.lines().map(str::trim_start);
    let code = lines.filter(|line| !COMMENT_MARKS.iter().any(|mark| line.starts_with(mark)));
    code.filter_map(move |line| {
        let mut rests = line.match_indices(words).map(|(at, _)| &line[at + words.len()..]);
        rests.find(|rest| !words.ends_with(is_word) || !rest.starts_with(is_word))
    })
}

/// The string that follows a key, as in `= "…"`, `: '…'` or `("…")`.
pub fn quoted(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches([' ', '\t', '=', ':', '(']);
    let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    Some(rest[1..].split_once(quote)?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_longer_words_do_not_count() {
        assert!(holds("db:\n  image: postgres:17", "image: postgres"));
        assert!(holds("image:  'example.com/library/postgres'", "image: postgres"));
        assert!(!holds("image: postgres-exporter", "image: postgres"));
        assert!(!holds("import SwiftUIKit", "import SwiftUI"));
        assert!(!holds("  # image: postgres\nimage: postgrest", "image: postgres"));
    }
}
