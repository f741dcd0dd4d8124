//! What shares words with a text, and how much.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use hangar_api::notes::Note;

use crate::search::tokens;

/// English and Spanish, folded.
const STOP_WORDS: &str = "\
    a about after all also always an and any are as at be been before but by can do does don for from \
    has have here how i if in into is it its must never no not of on once only or our s should so t \
    than that the their them then there these they this to us use used uses using was we were what \
    when where which while will with without you your \
    al antes como con cuando de debe del despues donde el en es esta este hay la las lo los mas nunca \
    o para pero por que se si siempre sin solo son su sus un una usa usar y";

static STOPS: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());

pub fn telling_words(text: &str) -> BTreeSet<String> {
    terms(text).into_iter().filter(|word| !STOPS.contains(&**word)).collect()
}

/// Its words. One letter of Thai, Lao, katakana or Hangul means nothing, so those count in pairs,
/// with a space between. Hiragana, which mostly spells particles and endings, does not count.
fn terms(text: &str) -> Vec<String> {
    let is_sound =
        |c| matches!(c, '\u{e00}'..='\u{eff}' | '\u{30a0}'..='\u{30ff}' | '\u{ac00}'..='\u{d7a3}');
    let is_hiragana = |c| matches!(c, '\u{3040}'..='\u{309f}');
    let (mut terms, mut tokens) = (Vec::new(), tokens(text).into_iter().peekable());
    while let Some(token) = tokens.next() {
        let mut letters = text[token.start..].chars();
        match letters.next() {
            Some(first) if is_hiragana(first) => {}
            Some(first) if is_sound(first) => {
                let next = tokens.peek().filter(|_| letters.next().is_some_and(is_sound));
                terms.extend(next.map(|next| format!("{} {}", token.word, next.word)));
            }
            _ => terms.push(token.word),
        }
    }
    terms
}

/// The words that something shares with a text, and what they are worth together.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Likeness {
    pub words: Vec<String>,
    pub score: f64,
}

/// One for each of `documents`. Rare words count most: `total` includes any documents that were
/// left out for sharing none.
pub fn measure<'a>(
    text: &str,
    documents: impl Iterator<Item = impl Iterator<Item = &'a str>>,
    total: usize,
) -> Vec<Likeness> {
    let wanted = telling_words(text);
    let shared = documents.map(|parts| -> BTreeSet<&String> {
        let parts = parts.take_while(|_| !wanted.is_empty());
        parts.flat_map(terms).filter_map(|term| wanted.get(&term)).collect()
    });
    let shared: Vec<BTreeSet<&String>> = shared.collect();
    let mut holders = HashMap::<&String, f64>::new();
    for word in shared.iter().flatten() {
        *holders.entry(word).or_default() += 1.0;
    }
    let likeness = |words: &BTreeSet<&String>| Likeness {
        words: words.iter().copied().cloned().collect(),
        score: words.iter().map(|word| 1.0 + (1.0 + total as f64 / holders[word]).ln()).sum(),
    };
    shared.iter().map(likeness).collect()
}

/// Those of `notes` that share a word with `text`, the most alike first.
pub fn ranked<'a>(text: &str, notes: &[&'a Note]) -> Vec<&'a Note> {
    let documents = notes.iter().map(|note| [&*note.text].into_iter().chain(note.place.as_deref()));
    let mut scored: Vec<_> = measure(text, documents, notes.len()).into_iter().zip(notes).collect();
    scored.retain(|(likeness, _)| !likeness.words.is_empty());
    scored.sort_by(|a, b| b.0.score.total_cmp(&a.0.score).then_with(|| a.1.id.cmp(&b.1.id)));
    scored.into_iter().map(|(_, note)| *note).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::note;

    #[test]
    fn single_kana_make_nothing_alike() {
        let notes =
            [note("a", "ボタンは丸くする", None), note("b", "請求書はタブにするのだ", None)];
        let alike = ranked("ボタンの色を青にする", &Vec::from_iter(&notes));
        assert_eq!(alike, [&notes[0]]);
    }

    #[test]
    fn a_rare_word_outweighs_a_common_one_and_stop_words_count_for_nothing() {
        let notes = [
            note("a", "Run the tests first", None),
            note("b", "Tests need Docker", None),
            note("c", "Las migraciones son de solo añadir", None),
            note("d", "Never push to the main branch", None),
        ];
        let found = ranked("Never anadir the tests", &notes.each_ref());
        assert_eq!(found.iter().map(|note| &*note.id).collect::<Vec<_>>(), ["c", "a", "b"]);
    }
}
