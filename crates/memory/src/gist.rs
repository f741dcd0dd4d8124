//! Whether two rules say the same, going by their words alone.

use std::collections::BTreeSet;

use crate::likeness::telling_words;
use crate::search::tokens;

/// Words that start alike for so long may be of one family, in any language.
const KIN_CHARS: usize = 4;
/// English and Spanish, folded.
const NEGATIONS: [&str; 13] = [
    "no", "not", "never", "t", "dont", "avoid", "without", "stop", "nunca", "jamas", "sin",
    "evita", "evitar",
];
/// They turn a rule around, yet are too common to count as its words.
const ORDERINGS: [&str; 4] = ["before", "after", "antes", "despues"];

const PLEASANTRIES: &str = "\
ahead awesome better bien bueno continua continue cool done encanta excellent fine genial go good gracias great \
gusta job like look love me much muy nice now ok okay perfect please really right sigue thank vale very well work yes";

#[derive(Debug, Clone)]
pub struct Gist {
    words: Vec<String>,
    /// In the order of their first use.
    stems: Vec<String>,
    /// The stem that follows each negation.
    negated: Vec<Option<String>>,
}

impl Gist {
    pub fn of(text: &str) -> Self {
        let words = Vec::from_iter(tokens(text).into_iter().map(|token| token.word));
        let mut telling = Vec::from_iter(telling_words(text));
        telling.retain(|word| !NEGATIONS.contains(&&**word));
        telling.sort_by_cached_key(|word| words.iter().position(|it| it == word));
        let mut seen = BTreeSet::new();
        let stems = telling.iter().map(|word| stem(word)).filter(|it| seen.insert(it.clone()));
        let negations = (0..words.len()).filter(|at| NEGATIONS.contains(&&*words[*at]));
        let negated = negations
            .map(|at| words[at..].iter().find(|it| telling.contains(it)).map(|it| stem(it)));
        Self { stems: stems.collect(), negated: negated.collect(), words }
    }

    /// But for letter case, accents and punctuation.
    pub fn equals(&self, other: &Self) -> bool {
        self.words == other.words
    }

    /// Whether it holds more than praise, thanks or "go on".
    pub fn names_something(&self) -> bool {
        let empty = Vec::from_iter(PLEASANTRIES.split(' ').map(stem));
        self.stems.iter().any(|stem| !empty.contains(stem))
    }

    pub fn touches(&self, other: &Self) -> bool {
        let start = |stem: &String| String::from_iter(stem.chars().take(KIN_CHARS));
        self.stems.iter().any(|stem| other.stems.iter().any(|it| start(it) == start(stem)))
    }

    /// Whether they are the same but for filler. It errs towards no: a repeat costs a click, and a
    /// changed rule that is taken for one is lost.
    pub fn repeats(&self, other: &Self) -> bool {
        let ordering = |it: &Self| ORDERINGS.map(|word| it.words.iter().any(|it| it == word));
        let (short, long) =
            if self.stems.len() <= other.stems.len() { (self, other) } else { (other, self) };
        let mut rest = long.stems.iter();
        self.equals(other)
            || (!short.stems.is_empty()
                && self.negated == other.negated
                && short.stems.len() * 4 >= long.stems.len() * 3
                && short.stems.iter().all(|stem| rest.any(|it| it == stem))
                && ordering(self) == ordering(other))
    }
}

/// So that `test`, `tests` and `testing` are one word.
fn stem(word: &str) -> String {
    if !word.chars().all(char::is_alphabetic) {
        return word.into();
    }
    let bare = word.trim_end_matches('s');
    let bare = ["ing", "ed", "e"]
        .iter()
        .find_map(|it| bare.strip_suffix(it).filter(|rest| rest.len() > 1))
        .unwrap_or(bare);
    let mut letters = Vec::from_iter(bare.chars());
    letters.dedup();
    String::from_iter(letters)
}

#[cfg(test)]
mod tests {
    use super::Gist;

    #[test]
    fn filler_makes_no_new_rule_and_a_changed_meaning_does() {
        for (one, other, is_repeat) in [
            ("Keep the journal append-only.", "keep the JOURNAL append only", true),
            ("Always run the tests before a commit", "Run tests before committing", true),
            ("Don't push to main", "Never push to main", true),
            ("Nunca subas a main", "No subas a main.", true),
            ("Push to main", "Never push to main", false),
            ("Use tabs, not spaces", "Use spaces, not tabs", false),
            ("Use tabs, not spaces", "Never use tabs; use spaces", false),
            ("Write new code in JavaScript", "Write new code in Java", false),
            ("Run tests before a merge", "Run tests after a merge", false),
            (
                "Install the packages of the web app with npm",
                "Install the packages of the web app with pnpm",
                false,
            ),
            ("Lines end at column 100", "Lines end at column 120", false),
            ("Use it", "Do so", false),
        ] {
            assert_eq!(Gist::of(one).repeats(&Gist::of(other)), is_repeat, "{one} / {other}");
        }
    }
}
