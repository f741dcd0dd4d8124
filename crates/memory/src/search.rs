//! Search by whole words and quoted phrases, the same in Rust and in PostgreSQL.
//!
//! Words are split here, because PostgreSQL's own parser depends on the database's locale and
//! takes a path or an address for one word.

use hangar_catalog::text::{fold, words};

/// PostgreSQL refuses a longer lexeme than 2 KiB.
const WORD_CHARS: usize = 100;
/// PostgreSQL's highest position.
const LAST_POSITION: usize = 16383;

/// A folded word, and the byte at which it starts.
pub struct Token {
    pub start: usize,
    pub word: String,
}

/// Scripts written without spaces. Each of their characters counts as a word.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut add = |piece: &str| {
        let folded = fold(piece);
        let word: String = words(&folded).flat_map(str::chars).take(WORD_CHARS).collect();
        if !word.is_empty() {
            tokens.push(Token { start: piece.as_ptr().addr() - text.as_ptr().addr(), word });
        }
    };
    for piece in words(text).flat_map(|word| word.split_inclusive(stands_alone)) {
        match piece.char_indices().next_back() {
            Some((at, last)) if stands_alone(last) => {
                add(&piece[..at]);
                add(&piece[at..]);
            }
            _ => add(piece),
        }
    }
    tokens
}

/// The text of a `tsvector`. No phrase runs from one part into the next.
pub fn vector<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let (mut lexemes, mut position) = (Vec::new(), 0);
    for part in parts {
        for token in tokens(part) {
            position += 1;
            lexemes.push(format!("'{}':{}", token.word, position.min(LAST_POSITION)));
        }
        position += 1;
    }
    lexemes.join(" ")
}

/// Phrases that must all occur. A word is a phrase of one, and `snake_case` of two.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Search(Vec<Vec<String>>);

impl Search {
    /// None if `typed` holds no word.
    pub fn parse(typed: &str) -> Option<Self> {
        let parts = typed.split(['"', '“', '”']).enumerate();
        let phrases = parts.flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        let phrases: Vec<Vec<String>> = phrases
            .map(|phrase| tokens(phrase).into_iter().map(|token| token.word).collect())
            .filter(|phrase: &Vec<String>| !phrase.is_empty())
            .collect();
        (!phrases.is_empty()).then_some(Self(phrases))
    }

    /// The text of a `tsquery`.
    pub fn query(&self) -> String {
        let phrases = self.0.iter().map(|phrase| format!("'{}'", phrase.join("' <-> '")));
        phrases.collect::<Vec<_>>().join(" & ")
    }

    fn places(&self, text: &str) -> Vec<Option<usize>> {
        let tokens = tokens(text);
        let place = |phrase: &Vec<String>| {
            let mut windows = tokens.windows(phrase.len());
            let found = windows.find(|window| window.iter().map(|token| &token.word).eq(phrase));
            found.map(|window| window[0].start)
        };
        self.0.iter().map(place).collect()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.places(text).iter().all(Option::is_some)
    }

    /// About `length` characters around the first of its phrases that `text` holds.
    pub fn excerpt(&self, text: &str, length: usize) -> Option<String> {
        let found = self.places(text).into_iter().flatten().min()?;
        let before = text[..found].char_indices().rev().take(length / 3).last();
        let start = before.map_or(found, |(at, _)| at);
        let end = text[start..].char_indices().nth(length).map_or(text.len(), |(at, _)| start + at);
        let mark = |is_cut| if is_cut { "…" } else { "" };
        Some(format!("{}{}{}", mark(start > 0), &text[start..end], mark(end < text.len())))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::examples::seeded;

    fn search(typed: &str) -> Search {
        Search::parse(typed).unwrap()
    }

    #[test]
    fn words_are_whole_and_folded_and_phrases_keep_their_order() {
        let text = "Migré invoices to src/queue_v2.rs; 請求書を移動";
        for typed in ["MIGRE invoices", "\"to src\"", "queue_v2", "請求書", "\"invoices to"] {
            assert!(search(typed).matches(text), "{typed}");
        }
        for typed in ["invoice", "\"to invoices\"", "migre zeppelin", "書請"] {
            assert!(!search(typed).matches(text), "{typed}");
        }
        assert_eq!(Search::parse("\"\" & !"), None);
    }

    #[test]
    fn postgresql_gets_the_same_words() {
        assert_eq!(vector(["It's Año", "b"]), "'it':1 's':2 'ano':3 'b':5");
        assert_eq!(search("a \"b' c\" d:*").query(), "'a' & 'b' <-> 'c' & 'd'");
    }

    #[test]
    fn an_excerpt_surrounds_the_match() {
        let text = format!("{} zeppelin {}", "é".repeat(50), "ü".repeat(50));
        assert_eq!(search("zeppelin").excerpt(&text, 15).unwrap(), "…éééé zeppelin ü…");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_text_finds_itself_and_needs_no_escape(text in "\\PC{0,40}") {
            prop_assert!(tokens(&text).iter().all(|token| !token.word.contains(['\'', '\\', ' '])));
            if let Some(search) = Search::parse(&text) {
                prop_assert!(search.matches(&text) && search.excerpt(&text, 9).is_some());
            }
        }
    }
}
