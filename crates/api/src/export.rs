//! One project's memory as a file.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::agent_keys::Agent;
use crate::checks::{CheckPurpose, Expectation};
use crate::commitments::CommitmentState;
use crate::decisions::{DecisionState, Parts};
use crate::forgetting::ItemKind;
use crate::journal::EntryKind;
use crate::notes::{NoteState, ProjectName};
use crate::predicates::Predicates;
use crate::tasks::TaskState;

pub const EXPORT_FORMAT: u32 = 1;
pub const MAX_EXPORT_BYTES: usize = 256 << 20;

/// It holds nothing that was withdrawn or purged. Each list has its oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MemoryExport {
    /// The format's version, under a name that no other file of Hangar's has.
    pub hangar_memory: u32,
    pub exported_at: Timestamp,
    /// Null for the notes and decisions that hold for all projects.
    pub project: Option<ProjectName>,
    #[serde(default)]
    pub notes: Vec<ExportedNote>,
    #[serde(default)]
    pub decisions: Vec<ExportedDecision>,
    #[serde(default)]
    pub commitments: Vec<ExportedCommitment>,
    /// Only the signed.
    #[serde(default)]
    pub criteria: Vec<ExportedCriterion>,
    #[serde(default)]
    pub tasks: Vec<ExportedTask>,
    #[serde(default)]
    pub journal: Vec<ExportedEntry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExportedNote {
    pub id: String,
    pub state: NoteState,
    pub text: String,
    #[serde(rename = "where")]
    pub place: Option<String>,
    pub valid_until: Option<Date>,
    #[serde(default)]
    pub predicates: Predicates,
    #[serde(default)]
    pub checks: Vec<ExportedCheck>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExportedDecision {
    pub id: String,
    pub state: DecisionState,
    pub parts: Parts,
    pub valid_until: Option<Date>,
    #[serde(default)]
    pub predicates: Predicates,
    #[serde(default)]
    pub checks: Vec<ExportedCheck>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExportedCommitment {
    pub id: String,
    pub state: CommitmentState,
    pub text: String,
    pub conditions: Option<String>,
    pub task: Option<String>,
    pub follows: Option<String>,
    #[serde(default)]
    pub checks: Vec<ExportedCheck>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExportedCriterion {
    pub id: String,
    pub text: String,
    pub topic: String,
    #[serde(default)]
    pub predicates: Predicates,
    #[serde(default)]
    pub checks: Vec<ExportedCheck>,
}

/// Only the owner's own. An import finds a note's automatic grounds anew.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExportedCheck {
    pub number: u32,
    pub purpose: CheckPurpose,
    pub expect: Expectation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExportedTask {
    pub id: String,
    pub state: TaskState,
    pub title: String,
    pub description: Option<String>,
    pub result: Option<String>,
    /// Null for the owner.
    pub created_by: Option<Agent>,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExportedEntry {
    pub id: String,
    pub agent: Agent,
    pub kind: EntryKind,
    pub summary: String,
    pub details: Option<String>,
    #[serde(default)]
    pub files: Vec<String>,
    pub at: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ExportQuery {
    /// A slug. Without it, the notes and decisions for all projects.
    pub project: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ImportQuery {
    /// A slug. Only a file of what holds for all projects goes without.
    pub project: Option<String>,
    /// With true, the reply says what would happen, and nothing does.
    pub dry_run: Option<bool>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ImportReport {
    pub notes: u32,
    /// Notes that now wait in the Inbox.
    pub proposals: u32,
    pub decisions: u32,
    pub commitments: u32,
    #[serde(default)]
    pub criteria: u32,
    pub tasks: u32,
    pub entries: u32,
    /// Left out, because the project has them already.
    pub present: u32,
    /// Left out, because they were withdrawn or purged here.
    pub forgotten: u32,
    /// Left out, because they were discarded, superseded, dismissed or closed.
    pub past: u32,
    pub refused: Vec<RefusedItem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RefusedItem {
    pub kind: ItemKind,
    /// As in the file.
    pub id: String,
    /// The cause, in English.
    pub error: String,
}
