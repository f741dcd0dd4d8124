//! Commitments, which no agent can close, and the case of a task.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::checks::{Check, NewCheck};
use crate::decisions::Decision;
use crate::journal::JournalEntry;
use crate::notes::ProjectName;
use crate::tasks::ProjectTask;

pub const MAX_COMMITMENT_CHARS: usize = 2000;

words! {
    /// Only `open` leads anywhere.
    pub enum CommitmentState {
        Open,
        Fulfilled,
        Cancelled,
        Withdrawn,
        Purged,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Commitment {
    pub id: String,
    pub revision: u32,
    pub state: CommitmentState,
    /// Never edited: other words are a follow-up.
    pub text: String,
    /// When it applies.
    pub conditions: Option<String>,
    pub project: ProjectName,
    /// The id of its task. Completing that does not fulfil it.
    pub task: Option<String>,
    /// The id of the commitment that it follows up.
    pub follows: Option<String>,
    /// Whether its criteria fulfilled it, and not the owner.
    pub by_criteria: bool,
    /// Whether it is marked open without a matching row in the audit log. No agent gets it.
    pub unverified: bool,
    /// The token, or the patrol, that last changed it.
    pub decided_by: String,
    /// Those whose purpose is `completion` are its criteria.
    pub checks: Vec<Check>,
    pub created_at: Timestamp,
    pub changed_at: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCommitment {
    /// A slug.
    pub project: String,
    pub text: String,
    #[serde(default)]
    pub conditions: Option<String>,
    #[serde(default)]
    pub task: Option<String>,
    #[serde(default)]
    pub follows: Option<String>,
    #[serde(default)]
    pub checks: Vec<NewCheck>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct CommitmentQuery {
    /// A slug.
    pub project: Option<String>,
    /// With true, all the others in place of the open.
    pub closed: Option<bool>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// A task in four columns. It is worked out on each read, and an empty column means unknown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Case {
    pub asked: ProjectTask,
    /// Up to 50 decisions in force, those that share words with the task first.
    pub decided: Vec<Decision>,
    pub declared: Declared,
    /// The task's commitments, with what their checks saw.
    pub checked: Vec<Commitment>,
}

/// What the agent says it did. Nothing here was verified.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Declared {
    /// The newest 50 that name the task, or that its holder wrote while it held it.
    pub entries: Vec<JournalEntry>,
    /// Null if the owner closed the task.
    pub result: Option<String>,
}
