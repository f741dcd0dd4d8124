//! What a step printed: its start and its end, in memory that no flood can grow.

use std::collections::VecDeque;

use hangar_api::runs::MAX_LOG_CHARS;
use hangar_catalog::text::{is_unprintable, without_escapes};

/// Of each end, before anything is masked. It is more than is shown, so no key is cut in two.
const KEPT_BYTES: usize = 40 << 10;
const LONGEST_LINE: usize = 4 << 10;
const SHORTEST_SECRET: usize = 8;
const GAP: &str = "\n[… left out …]\n";

#[derive(Default)]
pub struct Log {
    start: Vec<u8>,
    end: VecDeque<u8>,
    has_gap: bool,
    /// The start of the line that is being printed.
    line: Vec<u8>,
    /// Looked for in every line, even one that is not kept.
    sought: Option<regex::Regex>,
    pub has_found: bool,
}

impl Log {
    pub fn seeking(sought: Option<regex::Regex>) -> Self {
        Self { sought, ..Self::default() }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        let (first, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.start.len()));
        self.start.extend(first);
        self.end.extend(rest);
        let excess = self.end.len().saturating_sub(KEPT_BYTES);
        self.end.drain(..excess);
        self.has_gap |= excess > 0;
        let Some(sought) = self.sought.as_ref().filter(|_| !self.has_found) else { return };
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend(&piece[..piece.len().min(LONGEST_LINE - self.line.len())]);
            if piece.ends_with(b"\n") {
                self.has_found |= sought
                    .is_match(without_escapes(&String::from_utf8_lossy(&self.line)).trim_end());
                self.line.clear();
            }
        }
    }

    pub fn text(&self) -> String {
        let end = Vec::from_iter(self.end.iter().copied());
        let is_break = |byte: &u8| byte.is_ascii_whitespace();
        let whole = match self.has_gap {
            // The word at either edge of the gap may be half a key.
            true => {
                let start = &self.start[..self.start.iter().rposition(is_break).unwrap_or(0)];
                [start, GAP.as_bytes(), &end[end.iter().position(is_break).unwrap_or(end.len())..]]
                    .concat()
            }
            false => [&self.start[..], &end].concat(),
        };
        both_ends(&cleaned(&String::from_utf8_lossy(&whole)))
    }
}

/// Without colours, redrawn lines or secrets.
pub fn cleaned(text: &str) -> String {
    let plain = without_escapes(text);
    let lines = plain
        .split('\n')
        .map(|line| line.trim_end_matches('\r').rsplit('\r').next().unwrap_or(line));
    let mut text =
        Vec::from_iter(lines).join("\n").replace(|c| is_unprintable(c) && !"\n\t".contains(c), "");
    for secret in secret_values() {
        text = text.replace(&secret, "…");
    }
    hangar_secrets::redact(&text).into_owned()
}

/// A run without isolation sees this process's variables, and may print them.
fn secret_values() -> impl Iterator<Item = String> {
    const SIGNS: [&str; 7] =
        ["TOKEN", "SECRET", "PASS", "KEY", "AUTH", "CREDENTIAL", "DATABASE_URL"];
    std::env::vars_os().filter_map(|(name, value)| {
        let (name, value) = (name.to_str()?.to_uppercase(), value.into_string().ok()?);
        (value.len() >= SHORTEST_SECRET && SIGNS.iter().any(|sign| name.contains(sign)))
            .then_some(value)
    })
}

fn both_ends(text: &str) -> String {
    let half = (MAX_LOG_CHARS - GAP.chars().count()) / 2;
    match text.chars().nth(MAX_LOG_CHARS) {
        Some(_) => {
            format!("{}{GAP}{}", String::from_iter(text.chars().take(half)), last(text, half))
        }
        None => text.to_owned(),
    }
}

pub fn last(text: &str, characters: usize) -> &str {
    &text[text.char_indices().nth_back(characters.saturating_sub(1)).map_or(0, |(at, _)| at)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_two_ends_and_what_was_sought_between_them() {
        let mut log = Log::seeking(Some(crate::pattern("^3 passed$")));
        let noise = "ñoise\n".repeat(50_000);
        for piece in format!("first\n{noise}\u{1b}[32m3 passed\r\n{noise}last").as_bytes().chunks(7)
        {
            log.add(piece);
        }
        let text = log.text();
        assert!(log.has_found && text.starts_with("first") && text.ends_with("last"));
        assert!(text.chars().count() <= MAX_LOG_CHARS && text.matches(GAP).count() == 1);
    }

    #[test]
    fn no_key_survives_wherever_the_cut_falls() {
        let key = hangar_secrets::rule("github-token").unwrap().example(1);
        for lead in (0..key.len()).step_by(5) {
            let mut log = Log::default();
            log.add(format!("{}{}", " ".repeat(lead), format!("{key}\n").repeat(4_000)).as_bytes());
            assert!(
                !log.text().contains(&key[12..20]) && !log.text().contains(&key[key.len() - 8..])
            );
        }
    }

    #[test]
    fn only_what_a_terminal_would_end_up_showing_is_kept() {
        assert_eq!(cleaned("1%\r50%\r\u{1b}[1mdone\u{1b}[0m\r\n\tnul\0"), "done\n\tnul");
    }
}
