//! Calls a model. [`Model::ask`] and [`Voice::speak`] are the only ways to, and reserve each call in the ledger first.

mod answer;
mod call;
pub mod describe;
pub mod digest;
mod error;
pub mod evaluation;
mod ledger;
mod model;
mod program;
mod protocol;
mod providers;
pub mod review;
pub mod study;
mod voice;

pub use error::Error;
pub use ledger::Charge;
pub use model::{KeySource, Model};
pub use program::{ProgramState, find_program};
pub use providers::{PROVIDERS, Provider};
pub use voice::Voice;

/// Seconds to wait for an answer.
pub const TIMEOUT_VARIABLE: &str = "HANGAR_MODEL_TIMEOUT";
/// Set for an agent program that is run as a model, so that Hangar's hooks leave it alone.
pub const CALL_VARIABLE: &str = "HANGAR_MODEL_CALL";

#[derive(Debug, Clone)]
pub struct Prompt {
    /// Hangar's own words.
    pub instructions: String,
    /// Foreign text, redacted and marked as untrusted.
    pub material: String,
    /// In tokens, which a model that reasons spends on that too.
    pub room: u32,
    pub picture: Option<hangar_api::critiques::Picture>,
}
