//! Environment files. Their values are secrets, and must not outlive the reading.

use crate::files::{File, ProjectFiles};
use crate::relative;

/// The files that a development run loads.
const LOCAL_FILES: &[&str] = &[".env", ".env.local", ".env.development", ".env.development.local"];
const MOST_BYTES: u64 = 1 << 20;
const MOST_NAME_CHARS: usize = 100;

pub fn local_files(files: &ProjectFiles, folder: &str) -> Vec<File> {
    LOCAL_FILES.iter().filter_map(|name| files.probe(&relative::join(folder, name))).collect()
}

pub fn read(files: &ProjectFiles, file: &File) -> Option<String> {
    files.read_text_within(file, MOST_BYTES)
}

/// Each name and value, in order.
pub fn variables(mut text: &str) -> Vec<(&str, &str)> {
    let mut variables = Vec::new();
    let mut is_in_key_block = false;
    while !text.is_empty() {
        let (line, mut next) = text.split_once('\n').unwrap_or((text, ""));
        if let Some((name, value)) = assignment(line).filter(|_| !is_in_key_block) {
            let from_value = &text[line.len() - value.len()..];
            if let Some((quoted, after)) = in_quotes(from_value) {
                variables.push((name, quoted));
                text = after;
                continue;
            }
            variables.push((name, value.split(" #").next().unwrap_or(value).trim_end()));
            // A backslash carries the value on to the next line.
            let mut carried = line;
            while carried.ends_with(" \\") && !next.is_empty() {
                (carried, next) = next.split_once('\n').unwrap_or((next, ""));
            }
        }
        // People paste keys without quotes, and the last line of one ends in `=`.
        let opens_block = line.trim_end().ends_with("KEY-----") || line.ends_with("CATE-----");
        is_in_key_block = (is_in_key_block || opens_block) && !line.contains("-----END");
        text = next;
    }
    variables
}

/// The name, and the rest of the line from the value on.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=')?;
    let name = name.trim();
    let name = name.strip_prefix("export").filter(|it| it.starts_with([' ', '\t'])).unwrap_or(name);
    let name = name.trim_start();
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.len() <= MOST_NAME_CHARS
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
    let is_base64 = value.trim_end().trim_end_matches(['=', '"', '\'']).is_empty()
        && name.len() >= 16
        && !name.contains(['_', '.'])
        && name.contains(char::is_lowercase);
    (is_name && !is_base64).then(|| (name, value.trim_start()))
}

/// A quoted value, which may span lines, and the text after its last line.
fn in_quotes(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| "\"'`".contains(*c))?;
    let inner = &text[1..];
    let mut is_escaped = false;
    let end = inner.find(|c| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped && quote == '"';
        closes
    })?;
    let (value, after) = (&inner[..end], &inner[end + 1..]);
    let (trailer, after) = after.split_once('\n').unwrap_or((after, ""));
    // Otherwise this quote was never closed, and the one found opens a later value.
    let ends_line = trailer.trim().is_empty() || trailer.trim().starts_with('#');
    (ends_line || !value.contains('\n')).then_some((value, after))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn names(text: &str) -> Vec<&str> {
        variables(text).into_iter().map(|(name, _)| name).collect()
    }

    #[test]
    fn values_lose_quotes_and_comments() {
        let text = "# A=1\nexport B = two # note\nC=\"3 # \\\"\" # note\n  D='4'\nE=";
        assert_eq!(variables(text), [("B", "two"), ("C", "3 # \\\""), ("D", "4"), ("E", "")]);
    }

    #[test]
    fn no_part_of_a_value_is_taken_for_a_name() {
        for value in [
            "\"one\nhunter2=x\"",
            "one \\\nhunter2=x",
            "-----BEGIN PRIVATE KEY-----\nhunter2=\n-----END PRIVATE KEY-----",
            "aHVudGVyMmh1bnRlcjJo\ndW50ZXIyaHVudGVyMg==",
            "\"never closed",
        ] {
            assert_eq!(names(&format!("A={value}\nB=\"b\"")), ["A", "B"], "{value}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn a_quoted_value_may_hold_anything(value in "[a-zé=#' \n]{0,30}", export in "(export )?") {
            let text = format!("{export}A=\"{value}\"\nB=b");
            prop_assert_eq!(variables(&text), [("A", value.as_str()), ("B", "b")]);
        }

        #[test]
        fn any_text_gives_only_plain_names(text in "(export |[A-Cé=#'\"`\\\\ \n\u{a0}]){0,40}") {
            prop_assert!(names(&text).iter().all(|name| name.bytes().all(|it| it.is_ascii_alphabetic())));
        }
    }
}
