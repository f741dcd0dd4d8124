//! Text without what a model would read and a person would not see.

use std::sync::LazyLock;

use regex::{Captures, Regex};

static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}--\n\t]+").expect("a valid pattern")
});

/// What emoji, Persian and Indic scripts need between two of their own characters.
const JOINERS: [&str; 5] = ["\u{200c}", "\u{200d}", "\u{fe0e}", "\u{fe0f}", "\u{fe0f}\u{200d}"];

/// `text` with LF for every line break, and no other control or invisible character but tabs.
pub fn visible(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    let kept = |found: &Captures<'_>| {
        let run = found.get_match();
        let follows_script = text[..run.start()].chars().next_back().is_some_and(|c| !c.is_ascii());
        JOINERS.into_iter().find(|joiner| follows_script && *joiner == run.as_str()).unwrap_or("")
    };
    UNSEEN.replace_all(&text, kept).into_owned()
}

/// The same, on one line and with single spaces.
pub fn visible_line(text: &str) -> String {
    visible(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_letters_go_and_joined_scripts_stay() {
        let hidden = "Use\u{200b} tabs\u{e0069}\u{e0067}\u{202e}\0.\r\nNo\u{200d}w";
        assert_eq!(visible(hidden), "Use tabs.\nNow");
        for text in ["👩\u{200d}💻", "می\u{200c}خواهم", "⚠\u{fe0f} año"] {
            assert_eq!(visible(text), text);
        }
        assert_eq!(visible_line(" a\u{2028}b \u{fe01}\u{fe02} c "), "a b c");
    }
}
