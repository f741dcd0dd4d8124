//! Calls a model. [`Model::ask`] is the only way to, and it reserves each call in the ledger first.

mod answer;
mod call;
pub mod describe;
mod error;
mod model;
mod protocol;
mod providers;

pub use error::Error;
pub use model::{KeySource, Model};
pub use providers::{PROVIDERS, Provider};

/// Seconds to wait for an answer.
pub const TIMEOUT_VARIABLE: &str = "HANGAR_MODEL_TIMEOUT";

#[derive(Debug, Clone)]
pub struct Prompt {
    /// Hangar's own words.
    pub instructions: String,
    /// Foreign text, redacted and marked as untrusted.
    pub material: String,
    /// In tokens, which a model that reasons spends on that too.
    pub room: u32,
}
