//! Which notes share words with a text.

use std::collections::BTreeSet;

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

fn telling_words(text: &str) -> BTreeSet<String> {
    let words = tokens(text).into_iter().map(|token| token.word);
    words.filter(|word| !STOP_WORDS.split(' ').any(|stop| stop == word)).collect()
}

/// Those of `notes` that share a word with `text`, the most alike first. Rare words count most.
pub fn ranked<'a>(text: &str, notes: &[&'a Note]) -> Vec<&'a Note> {
    let wanted = telling_words(text);
    let shared = |note: &&Note| {
        let place = note.place.as_deref().unwrap_or_default();
        &telling_words(&format!("{} {place}", note.text)) & &wanted
    };
    let shared: Vec<BTreeSet<String>> = notes.iter().map(shared).collect();
    let weight = |word: &String| {
        let holders = shared.iter().filter(|words| words.contains(word)).count();
        1.0 + (1.0 + notes.len() as f64 / holders as f64).ln()
    };
    let mut scored: Vec<(f64, &Note)> = (shared.iter().zip(notes))
        .filter(|(words, _)| !words.is_empty())
        .map(|(words, note)| (words.iter().map(weight).sum(), *note))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.id.cmp(&b.1.id)));
    scored.into_iter().map(|(_, note)| note).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::note;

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
