//! Scans folders and repositories built with real git, and compares with what git itself says.

// Helpers in test modules may fail as tests do.
#![allow(clippy::unwrap_used)]

mod assets;
mod cache;
mod cache_edits;
mod checks;
mod cloud;
mod damage;
mod dependencies;
mod discovery;
mod disk;
mod file_facts;
mod history;
mod icons;
mod links;
mod runbook;
mod sandbox;
mod search;
mod secrets;
mod status;
mod survey;
mod technologies;
mod upkeep;
