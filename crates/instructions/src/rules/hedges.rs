//! Words that turn a claim into an example, a prohibition, a plan or a memory.

use std::ops::Range;

use crate::markdown::Piece;

const REACH_BYTES: usize = 200;

/// Anywhere earlier in the sentence. The lists are English and Spanish.
#[rustfmt::skip]
const BEFORE: &[&str] = &[
    "e g", "eg", "for example", "example", "examples", "for instance", "such as", "like", "if you add",
    "create", "creates", "creating", "generates", "writes", "produces", "outputs", "formerly",
    "previously", "used to", "there is no", "there are no", "no longer", "removed", "deleted",
    "renamed", "planned", "will", "would", "por ejemplo", "p ej", "crea", "crear", "no hay",
    "no existe",
];
/// Within the three words before.
#[rustfmt::skip]
const JUST_BEFORE: &[&str] = &[
    "no", "not", "never", "don t", "avoid", "instead of", "rather than", "without", "new", "old",
    "former", "legacy", "optional", "replaces", "replaced", "was", "add to", "nunca", "sin", "en vez de",
];
/// Later in the sentence.
#[rustfmt::skip]
const AFTER: &[&str] = &[
    "if present", "if it exists", "if exists", "if any", "if one exists", "when present",
    "does not exist", "doesn t exist", "do not exist", "no longer", "was removed", "were removed",
    "been removed", "was deleted", "is gone", "not yet", "to be created", "will be", "is created",
    "is generated", "gitignored", "git ignored", "not committed", "not tracked", "si existe",
    "no existe", "that repo", "that repository", "other repo", "other repository", "upstream",
];
/// A version in such a sentence is one of several, or a bound.
#[rustfmt::skip]
const OF_VERSIONS: &[&str] = &[
    "migrate", "migrated", "migrating", "migration", "upgrade", "upgraded", "upgrading", "downgrade",
    "since", "until", "prior", "older", "newer", "or later", "or higher", "or above", "and above",
    "and later", "at least", "minimum", "compatible", "compatibility", "supports", "unlike",
    "dropped", "deprecated", "introduced", "migrar", "migración", "o superior",
];

pub struct Sentence {
    before: String,
    after: String,
}

impl Sentence {
    pub fn around(text: &str, piece: &Piece, claim: &Range<usize>) -> Self {
        let start = claim.start.saturating_sub(REACH_BYTES).max(piece.passage.start);
        let end = (claim.end + REACH_BYTES).min(piece.passage.end);
        let before = &text[text.ceil_char_boundary(start)..claim.start];
        let after = &text[claim.end..text.floor_char_boundary(end)];
        let start = stops(before).last().map_or(0, |at| at + 1);
        let end = stops(after).next().unwrap_or(after.len());
        // The claim's own backticks are cut in two, so its side of each is outside the code.
        let is_in_code = before.matches('`').count() % 2 == 1 || before.ends_with('`');
        Self {
            before: words(before[start..].rsplit('`'), is_in_code, true),
            after: words(after[..end].split('`'), is_in_code, false),
        }
    }

    pub fn is_hedged(&self) -> bool {
        let near = self.before.rmatch_indices(' ').nth(3).map_or(0, |(at, _)| at);
        has(&self.before, BEFORE)
            || has(&self.before[near..], JUST_BEFORE)
            || has(&self.after, AFTER)
            || self.is_yet_to_be_made()
            || (has(&self.before, &["if", "whether", "si"])
                && has(&self.after, &["exists", "existe"]))
    }

    /// As in "with a `PLAN.md` file", or "add a collector under `collectors/`".
    fn is_yet_to_be_made(&self) -> bool {
        let follows =
            |words: &[&str]| words.iter().any(|it| self.before.ends_with(&format!(" {it} ")));
        (follows(&["a", "an"]) && self.after.starts_with(" file "))
            || (follows(&["under"]) && has(&self.before, &["add a", "add an"]))
    }

    pub fn compares_versions(&self) -> bool {
        has(&self.before, OF_VERSIONS) || has(&self.after, OF_VERSIONS)
    }
}

/// Where sentences end, and where an item of a list gives way to one inside it.
fn stops(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(['.', '!', '?', ';', '\n']).filter_map(|(at, mark)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let is_stop = match mark {
            "\n" => after.trim_start().starts_with(['-', '*']),
            _ => {
                after.starts_with(char::is_whitespace)
                    && !["e.g", "E.g", "i.e", "p. ej", " p", "vs"]
                        .iter()
                        .any(|it| before.ends_with(it))
            }
        };
        is_stop.then_some(at)
    })
}

/// The words outside backticks, in lower case, each between spaces. `parts` lead away from the claim.
fn words<'a>(parts: impl Iterator<Item = &'a str>, is_in_code: bool, is_backwards: bool) -> String {
    let mut prose: Vec<_> = parts.skip(is_in_code.into()).step_by(2).collect();
    if is_backwards {
        prose.reverse();
    }
    let prose = prose.join(" ").to_lowercase();
    let words = prose.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + word + " ")
}

fn has(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| words.contains(&format!(" {phrase} ")))
}
