//! Reports in English, for people. Scripts use `--json`.

pub mod brief;
pub mod checkout;
pub mod copies;
pub mod jobs;
pub mod projects;
pub mod risks;
pub mod runs;
pub mod scan;
pub mod side_by_side;
pub mod stack;
mod verdicts;
pub mod words;
