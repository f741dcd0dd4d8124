//! Reports in English, for people. Scripts use `--json`.

pub mod checkout;
pub mod copies;
pub mod projects;
pub mod risks;
pub mod scan;
pub mod stack;
mod verdicts;
pub mod words;
