//! Where a rule that Hangar found came from.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

words! {
    pub enum FindingMethod {
        /// A model read the owner's turns.
        Extraction,
        /// A model read a session of the journal.
        Distiller,
        /// A model was asked for decisions.
        Episodes,
        /// It stands in an instruction file. No model was called.
        File,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    #[derive(Default)]
    pub enum Relation {
        Revise,
        Conflict,
        #[default]
        #[serde(other)]
        Add,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Provenance {
    pub method: FindingMethod,
    pub model: Option<String>,
    pub relation: Relation,
    /// The rule that it would revise, or conflicts with. That rule is left as it is.
    pub target: Option<TargetRule>,
    /// Those of a purged session or entry are gone.
    pub quotes: Vec<Quote>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TargetRule {
    pub id: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Quote {
    pub text: String,
    /// The id of its session or journal entry.
    pub source: Option<String>,
    /// The agent that it was said to or logged by, or its file and line.
    pub place: String,
    pub at: Option<Timestamp>,
}
