//! What every finding is named by: its rule and its fingerprint.

use hangar_api::secrets::Severity;
use sha2::{Digest, Sha256};

use crate::{file_names, private_key, shapes};

#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// Stored in catalogs and reports, so it never changes.
    pub id: &'static str,
    pub title: &'static str,
    pub severity: Severity,
    /// A template for the key or, for a rule about file names, a path.
    pub(crate) example: &'static str,
}

impl Rule {
    /// Made-up text that the rule finds. Each seed gives another key.
    pub fn example(&self, seed: u32) -> String {
        crate::example::fill(self.example, seed)
    }
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let shapes = shapes::SHAPES.iter().map(|shape| &shape.rule);
    shapes.chain([&private_key::RULE]).chain(file_names::RULES.iter().map(|named| &named.rule))
}

pub fn rule(id: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.id == id)
}

/// The first 32 hexadecimal digits of the SHA-256 of `key`. Dismissals rest on it, so it never
/// changes.
pub fn fingerprint(key: &[u8]) -> String {
    hex::encode(&Sha256::digest(key)[..16])
}

pub fn is_fingerprint(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn ids_are_unique() {
        assert_eq!(rules().map(|rule| rule.id).collect::<BTreeSet<_>>().len(), rules().count());
    }

    #[test]
    fn a_fingerprint_is_the_start_of_a_sha_256() {
        assert_eq!(fingerprint(b"abc"), "ba7816bf8f01cfea414140de5dae2223");
        assert!(is_fingerprint(&fingerprint(b"")) && !is_fingerprint("ba7816bf"));
    }
}
