//! Criteria: the owner's taste, taught by hand or inferred from what they said.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::notes::{Authority, ProjectName};
use crate::predicates::Predicates;
use crate::programs::AgentProgram;

pub const MAX_CRITERION_CHARS: usize = 300;
pub const MAX_REFERENT_CHARS: usize = 120;
pub const MAX_TOPIC_CHARS: usize = 24;
/// A topic may also be any other lowercase slug.
pub const TOPICS: [&str; 10] = [
    "design", "frontend", "backend", "cli", "testing", "copy", "workflow", "tooling", "data",
    "other",
];

words! {
    pub enum CriterionState {
        /// A model's guess. It is served only under the owner's standing permission.
        Inferred,
        /// The owner's word.
        Signed,
        /// Other words for a signed one, or a line from a machine that is not personal.
        Proposed,
        Vetoed,
        /// Another took its place.
        Retired,
        Withdrawn,
        /// Its text is gone.
        Purged,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    /// Why an inferred criterion is not served by itself.
    pub enum Holdback {
        /// The owner has given no standing permission.
        NoPermission,
        /// It takes three conversations, on two days or in two projects.
        ThinSupport,
        /// It may be a vetoed one in other words.
        NearVeto,
        /// TASTE.md has no room for it.
        NoRoom,
        #[serde(other)]
        Other,
    }

    #[derive(Default)]
    pub enum ObservationKind {
        Choice,
        Reason,
        Condition,
        Exception,
        Counterexample,
        Correction,
        #[default]
        #[serde(other)]
        Reaction,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Criterion {
    pub id: String,
    /// Every change raises it.
    pub revision: u32,
    pub state: CriterionState,
    /// Whether agents get it.
    pub served: bool,
    /// Whether it is marked as served without a matching row in the audit log. No agent gets it.
    pub unverified: bool,
    /// Never edited, and nor is its project: either change makes a successor.
    pub text: String,
    pub topic: String,
    /// Null for all projects.
    pub project: Option<ProjectName>,
    pub predicates: Predicates,
    /// How many checks it has.
    pub checks: u32,
    pub authority: Authority,
    /// The id of the one that it would take the place of.
    pub replaces: Option<String>,
    pub successor: Option<String>,
    /// A machine that is not personal, in whose TASTE.md its line was deleted.
    pub doubted_on: Option<String>,
    pub decided_by: String,
    pub created_at: Timestamp,
    pub changed_at: Timestamp,
    /// These three are given in lists.
    pub support: Support,
    pub holdback: Option<Holdback>,
    /// The newest five of the observations that it stands on.
    pub evidence: Vec<Observation>,
}

impl Criterion {
    pub fn is_waiting(&self) -> bool {
        matches!(self.state, CriterionState::Inferred | CriterionState::Proposed) && !self.served
    }
}

/// Counted in independent cases. A counterexample is none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Support {
    pub conversations: u32,
    pub days: u32,
    pub projects: u32,
}

impl Support {
    pub fn is_enough(self) -> bool {
        self.conversations >= 3 && (self.days >= 2 || self.projects >= 2)
    }
}

/// One thing that the owner said of their taste.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Observation {
    pub id: String,
    pub kind: ObservationKind,
    /// What it is about.
    pub referent: String,
    pub topic: String,
    pub quotes: Vec<String>,
    pub agent: AgentProgram,
    /// Hangar's id of its session.
    pub session: String,
    pub project: ProjectName,
    pub at: Timestamp,
}

/// It is signed at once.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCriterion {
    pub text: String,
    /// `other` by default.
    #[serde(default)]
    pub topic: Option<String>,
    /// A slug. Without it, it is for all projects.
    #[serde(default)]
    pub project: Option<String>,
    #[serde(default)]
    pub predicates: Predicates,
}

/// What the owner changes while signing. An absent field stays.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CriterionChange {
    /// The revision that the owner saw. If it has another, nothing changes.
    pub revision: Option<u32>,
    pub text: Option<String>,
    pub topic: Option<String>,
    /// A slug, or empty for all projects. One that is made so leaves its quotes behind.
    pub project: Option<String>,
    pub predicates: Option<Predicates>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct CriterionQuery {
    /// A slug: that project's, and those for all projects.
    pub project: Option<String>,
    /// With true, the vetoed, retired, withdrawn and purged in place of the others.
    pub past: Option<bool>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ObservationQuery {
    pub topic: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
