//! Finding projects by what is typed, without regard to case or accents.
//!
//! Text is split into terms here and not by PostgreSQL, so that no locale or dictionary changes
//! the answer. A typed word matches any term that it starts.

use std::collections::BTreeSet;

use hangar_api::scan::Checkout;
use hangar_catalog::paths;
use hangar_catalog::text::{fold, words};

use super::stored::StoredCheckout;

const MAX_TERM_CHARS: usize = 40;
const MAX_TERMS: usize = 2000;
const MAX_TYPED_WORDS: usize = 12;
/// Folding can lengthen a name, and an index entry must stay small.
const MAX_KEY_CHARS: usize = 200;

pub fn name_key(name: &str) -> String {
    fold(name.trim()).chars().take(MAX_KEY_CHARS).collect()
}

/// What a project can be found by.
pub struct Searchable {
    pub terms: Vec<String>,
    /// For text that starts no term, such as the middle of a sentence without spaces.
    pub text: String,
}

impl Searchable {
    pub fn new(
        slug: &str,
        live: &Checkout,
        languages: &[&str],
        checkouts: &[StoredCheckout],
    ) -> Self {
        let remote = live.git.as_ref().and_then(|git| git.remote.as_deref());
        let mut parts =
            vec![live.name.as_str(), slug, live.description.as_deref().unwrap_or_default()];
        parts.extend(languages);
        parts.extend(
            live.technologies
                .iter()
                .flat_map(|technology| [technology.name.as_str(), &technology.id]),
        );
        // Its host would match nearly every project.
        parts.extend(
            remote
                .and_then(|remote| remote.split_once("://")?.1.split_once('/'))
                .map(|(_, path)| path),
        );
        parts.extend(checkouts.iter().map(|checkout| paths::folder_name(&checkout.facts.path)));
        let text = fold(&parts.join("\n"));

        // With every ending of the name as a term, "grep" finds ripgrep through the index.
        let joined_name: String = words(&name_key(&live.name)).collect();
        let endings = joined_name.char_indices().map(|(start, _)| &joined_name[start..]);
        let terms: BTreeSet<String> =
            endings.chain(words(&text)).take(MAX_TERMS).map(term).collect();
        Self { terms: terms.into_iter().collect(), text }
    }
}

fn term(word: &str) -> String {
    word.chars().take(MAX_TERM_CHARS).collect()
}

/// A `tsquery` that needs every typed word; none if `typed` is better matched as plain text.
pub fn prefix_query(typed: &str) -> Option<String> {
    // Without their signs, C++ and C# would find every word that starts with a C.
    if typed.contains(['+', '#']) {
        return None;
    }
    // A word holds only letters and digits, so it cannot end its quotes.
    let prefixes: Vec<_> = words(&fold(typed))
        .take(MAX_TYPED_WORDS)
        .map(|word| format!("'{}':*", term(word)))
        .collect();
    (!prefixes.is_empty()).then(|| prefixes.join(" & "))
}
