//! Reading and changing the programs' settings files.
//!
//! A change leaves the rest of its file as it was, or is refused and writes nothing.

pub(crate) mod change;
mod deny_rules;
pub(crate) mod disk;
mod entry;
pub(crate) mod error;
pub(crate) mod file;
mod git;
mod json;
mod places;
mod target;
#[cfg(test)]
mod tests;
mod toml;

pub use deny_rules::DenyRules;
pub use entry::Entry;
pub use error::Error;
pub use git::InGit;
pub use places::Places;
pub use target::Target;
