//! The shapes of keys, and their redaction: one table for every part of Hangar. It does no I/O.
//!
//! A rule is a shape that a provider gives its keys. Nothing is guessed from how random a word
//! looks.

mod address;
mod example;
mod file_names;
mod find;
mod harmless;
mod private_key;
mod redaction;
mod rule;
mod shapes;

pub use crate::file_names::{FileRule, file_rule, holds_what_its_name_says};
pub use crate::find::{Key, find, may_hold_key};
pub use crate::harmless::is_harmless_in;
pub use crate::redaction::{excerpt, redact, redact_keys, spans, spans_in};
pub use crate::rule::{Rule, fingerprint, is_fingerprint, rule, rules};
