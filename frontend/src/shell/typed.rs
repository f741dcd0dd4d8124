//! Whether typed text may go into a request's address, which a proxy may log.

const LONGEST_NAME: usize = 40;
const LONGEST_WORD: usize = 19;
const LONGEST_WORD_WITH_DIGITS: usize = 9;

/// False for what looks like code or a key, which the palette takes for a code search.
pub fn is_plain_words(text: &str) -> bool {
    let is_word = |run: &str| {
        let has_digits = run.contains(|letter: char| letter.is_ascii_digit());
        run.len() <= if has_digits { LONGEST_WORD_WITH_DIGITS } else { LONGEST_WORD }
    };
    text.chars().count() <= LONGEST_NAME
        && !text
            .contains(|letter: char| letter.is_ascii_punctuation() && !"-./#+'".contains(letter))
        && text.split(|letter: char| !letter.is_ascii_alphanumeric()).all(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_sent_but_not_code_or_keys() {
        for name in
            ["", "oven-timer", "Next.js shop", "c# aoc2024", "mañana", "毎日の出来事を書く日記"]
        {
            assert!(is_plain_words(name), "{name}");
        }
        let long = "word ".repeat(9);
        for text in ["pass=hunter", "fn main()", "ab_cd", "x7Kq29LmP0zT", "a@b.example", &long] {
            assert!(!is_plain_words(text), "{text}");
        }
    }
}
