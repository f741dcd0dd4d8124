//! What a worker is asked to check, and what it reports.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::checks::{CheckFinding, Expectation};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PatrolRequest {
    /// Checkouts that were just read again. Their checks are due whenever they were last seen.
    #[serde(default)]
    pub changed: Vec<String>,
}

/// The checks that are due, least recently seen first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PatrolPlan {
    pub checkouts: Vec<Beat>,
}

/// What is due in one checkout.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Beat {
    pub checkout: i64,
    pub path: String,
    pub units: Vec<DueUnit>,
}

/// A unit's checks are made together or not at all.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DueUnit {
    pub id: String,
    pub revision: u32,
    pub checks: Vec<DueCheck>,
    /// That of its last observation here.
    pub environment: Option<String>,
    /// Paths that a newly approved note names, to be told apart from those that do not exist.
    pub candidates: Vec<String>,
    /// The commit at its approval. A candidate that was in it has existed, even if it is gone now.
    pub approved_on: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DueCheck {
    pub id: String,
    pub revision: u32,
    pub expect: Expectation,
    /// Whether to look in the history for a path that is missing.
    pub wants_history: bool,
}

/// What was reached in time, in one checkout.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BeatReport {
    pub checkout: i64,
    pub branch: Option<String>,
    pub head: Option<String>,
    /// On the default branch, in no linked worktree, and amid no merge. A folder without git is.
    pub is_mainline: bool,
    pub units: Vec<UnitReport>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct UnitReport {
    pub id: String,
    pub revision: u32,
    /// As in an observation.
    pub environment: String,
    pub checks: Vec<CheckReport>,
    /// Those of the candidates that exist, or did at the approval. Null if none was asked about.
    pub existing: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CheckReport {
    pub id: String,
    pub revision: u32,
    #[serde(flatten)]
    pub finding: CheckFinding,
    /// Whether a missing path is in HEAD, or in a commit before it.
    pub is_in_history: bool,
}
