//! The contract: the approved memory that is offered to an agent, and what was left out of it.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::notes::Authority;
use crate::predicates::Operation;
use crate::programs::AgentProgram;

pub const MAX_FILES: usize = 30;
pub const MAX_TASK_CHARS: usize = 1000;

words! {
    pub enum UnitKind {
        Note,
        Decision,
        Commitment,
        Criterion,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    /// The road that an offer takes.
    pub enum Road {
        /// The hook at a session's start, resumption or compaction.
        Start,
        /// The hook on an edit.
        Edit,
        Mcp,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    pub enum ContractStatus {
        /// All required units are there. It is no permission to act.
        Ready,
        /// A unit holds only under conditions that the agent must check.
        RequiresCheck,
        /// Decisions that contradict each other were withheld.
        Conflict,
        /// A required unit did not fit.
        Incomplete,
        /// Nothing could be offered.
        Unavailable,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    pub enum Scope {
        Global,
        Project,
        /// It belongs to no known project, and is served nowhere.
        Unresolved,
    }

    pub enum Applicability {
        Applies,
        Conditional,
        /// An earlier revision.
        Historical,
    }

    /// What checks of the project say about a unit.
    #[schema(as = UnitEvidence)]
    pub enum Evidence {
        /// It has no checks.
        Unchecked,
        /// All of them pass in the agent's checkout.
        Passing,
        /// One fails there.
        Failing,
        /// None fails, and one has no fresh result there.
        Unknown,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    /// Why a unit was chosen.
    pub enum Trigger {
        /// It is given whatever the work.
        Always,
        /// It is limited to a path that holds one of the files.
        Place,
        /// The request names its id.
        Id,
        /// Its text names one of the files.
        Path,
        /// It shares words with the request.
        Words,
    }

    pub enum OmissionReason {
        /// Optional units that did not fit.
        ChannelLimit,
        /// Required units that did not fit.
        IncompleteCore,
        /// Units with no bearing on the request.
        NotApplicable,
        UnresolvedScope,
        Conflict,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    pub enum SearchLimit {
        /// More than 100 units matched in one way.
        Route,
        /// More than 200 matched in all.
        Merged,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Contract {
    pub contract_id: String,
    /// The SHA-256 of the rest as JSON with sorted keys, `presentation` without its marker lines.
    pub content_hash: String,
    pub status: ContractStatus,
    pub items: Vec<ContractItem>,
    /// One line for each condition that the agent must settle.
    pub checks: Vec<String>,
    pub coverage: Coverage,
    pub omissions: Vec<Omission>,
    /// The units that were chosen and did not fit.
    pub manifest: Vec<UnitRef>,
    pub snapshot: Snapshot,
    /// Given to `hangar_context` with the same request, it brings the next units.
    pub continuation: Option<String>,
    pub presentation: Presentation,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct UnitRef {
    pub kind: UnitKind,
    pub id: String,
    pub revision: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContractItem {
    #[serde(flatten)]
    pub unit: UnitRef,
    pub scope: Scope,
    pub authority: Authority,
    pub applicability: Applicability,
    pub evidence: Evidence,
    pub text: String,
    pub rationale: Option<String>,
    pub conditions: Option<String>,
    pub exceptions: Option<String>,
    pub valid_until: Option<Date>,
    pub trigger: Trigger,
    pub topic: Option<String>,
    pub matched_words: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    pub search_complete: bool,
    pub required_complete: bool,
    pub source_readable: bool,
    pub limits_hit: Vec<SearchLimit>,
    pub candidates: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Omission {
    pub reason: OmissionReason,
    pub count: u32,
    pub required: bool,
}

/// How things stood when it was made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ContractSnapshot)]
pub struct Snapshot {
    /// The program or the key that it is for.
    pub audience: String,
    /// A slug.
    pub project: String,
    pub context_id: Option<String>,
    pub context_generation: Option<u32>,
    /// It changes with any of the project's units.
    pub publication_generation: i64,
    /// How many withdrawals and purges the catalog has had.
    #[serde(default)]
    pub deletion_generation: i64,
    /// Such as `capture:2`.
    pub grants: Vec<String>,
    pub ranking_version: u32,
    pub render_version: u32,
    pub at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Presentation {
    pub profile: Road,
    /// Exactly what the agent gets.
    pub text: String,
    /// The SHA-256 of `text`.
    pub rendered_hash: String,
    /// Where each of the items is in `text`, in their order.
    pub spans: Vec<UnitSpan>,
}

/// UTF-8 bytes `[start, end)`, and their SHA-256.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct UnitSpan {
    pub start: u32,
    pub end: u32,
    pub hash: String,
}

/// Asks what an agent would get. Nothing is recorded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Preview {
    /// A slug.
    pub project: String,
    /// By default `mcp` with a task, `edit` with only files, and otherwise `start`.
    #[serde(default)]
    pub road: Option<Road>,
    /// Whose size limit to keep. By default Claude Code's.
    #[serde(default)]
    pub agent: Option<AgentProgram>,
    #[serde(default)]
    pub task: Option<String>,
    /// Paths from the project's top.
    #[serde(default)]
    pub files: Vec<String>,
    /// What the agent declares over MCP.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation: Option<Operation>,
}
