//! Decisions: what the owner chose and why. Agents get the ones that bear on their task.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::deliveries::UnitDelivery;
use crate::notes::{Authority, ProjectName};
use crate::predicates::Predicates;
use crate::provenance::Provenance;

pub const MAX_PART_CHARS: usize = 1200;
pub const MAX_UNIT_BYTES: usize = 16 * 1024;

words! {
    pub enum DecisionState {
        Active,
        /// Put aside, or revised into another.
        Dismissed,
        Withdrawn,
        /// Its parts are gone.
        Purged,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    /// The parts of a decision, in the order in which they are read.
    pub enum Part {
        Decision,
        Goal,
        Context,
        Constraints,
        Alternatives,
        Rationale,
        Outcome,
        Conditions,
        Exceptions,
    }
}

/// Each part has at most 1,200 characters. There is always a `decision` or a `goal`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Parts {
    pub decision: Option<String>,
    pub goal: Option<String>,
    pub context: Option<String>,
    pub constraints: Option<String>,
    pub alternatives: Option<String>,
    pub rationale: Option<String>,
    pub outcome: Option<String>,
    /// When it applies. An agent is told to check this first.
    pub conditions: Option<String>,
    /// When it does not.
    pub exceptions: Option<String>,
}

macro_rules! part {
    ($part:expr, $($parts:tt)+) => {
        match $part {
            Part::Decision => $($parts)+.decision,
            Part::Goal => $($parts)+.goal,
            Part::Context => $($parts)+.context,
            Part::Constraints => $($parts)+.constraints,
            Part::Alternatives => $($parts)+.alternatives,
            Part::Rationale => $($parts)+.rationale,
            Part::Outcome => $($parts)+.outcome,
            Part::Conditions => $($parts)+.conditions,
            Part::Exceptions => $($parts)+.exceptions,
        }
    };
}

impl Parts {
    pub fn get(&self, part: Part) -> Option<&str> {
        part!(part, &self).as_deref()
    }

    pub fn get_mut(&mut self, part: Part) -> &mut Option<String> {
        part!(part, &mut self)
    }

    /// What stands for the whole in a list.
    pub fn headline(&self) -> &str {
        self.decision.as_deref().or(self.goal.as_deref()).unwrap_or_default()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Decision {
    pub id: String,
    /// Every change raises it.
    pub revision: u32,
    pub state: DecisionState,
    /// Never edited: revising makes a successor.
    pub parts: Parts,
    /// The id of the first of the decisions that were revised into one another.
    pub family: String,
    /// Null for one that was written for all projects.
    pub project: Option<ProjectName>,
    pub everywhere: bool,
    /// The last day, in UTC, on which agents get it.
    pub valid_until: Option<Date>,
    pub expired: bool,
    /// Whether it is marked active without a matching row in the audit log. No agent gets it.
    pub unverified: bool,
    /// Whether another of its family is active too. No agent gets either.
    pub conflict: bool,
    pub authority: Authority,
    /// The token that last changed it.
    pub decided_by: String,
    /// The id of the decision that it was revised into.
    pub successor: Option<String>,
    pub created_at: Timestamp,
    pub changed_at: Timestamp,
    /// Given in lists and histories. In the list of one project, the last one there.
    #[serde(default)]
    pub last_delivery: Option<UnitDelivery>,
    #[serde(default)]
    pub predicates: Predicates,
    /// How many checks it has.
    #[serde(default)]
    pub checks: u32,
    /// Set if Hangar found it. Given in lists and histories.
    #[serde(default)]
    pub provenance: Option<Box<Provenance>>,
}

impl Decision {
    /// Whether it waits in the Inbox.
    pub fn is_proposed(&self) -> bool {
        self.state == DecisionState::Active && self.authority == Authority::Inference
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDecision {
    pub parts: Parts,
    /// A slug. Give this or `everywhere`.
    #[serde(default)]
    pub project: Option<String>,
    #[serde(default)]
    pub everywhere: bool,
    /// A date such as `2027-03-31`.
    #[serde(default)]
    pub valid_until: Option<String>,
    #[serde(default, skip_serializing_if = "Predicates::is_empty")]
    pub predicates: Predicates,
}

/// What its successor has in another form. What is absent stays, and what is empty goes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DecisionChange {
    /// The revision that the owner saw. If the decision has another, nothing changes.
    pub revision: Option<u32>,
    pub parts: Parts,
    pub valid_until: Option<String>,
    pub everywhere: Option<bool>,
    /// They take the place of both that it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicates: Option<Predicates>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct DecisionQuery {
    /// A slug: that project's decisions, and those for all projects.
    pub project: Option<String>,
    /// With true, the dismissed, withdrawn and purged in place of the active.
    pub past: Option<bool>,
    /// With true, those that a model found, which no agent gets until the owner revises them.
    pub proposed: Option<bool>,
    /// Whole words or quoted phrases, all of which must occur.
    pub q: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DecisionHistory {
    #[serde(flatten)]
    pub decision: Decision,
    /// Newest first.
    pub revisions: Vec<DecisionRevision>,
    /// The others of its family, newest first.
    pub relatives: Vec<Decision>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DecisionRevision {
    pub revision: u32,
    pub state: DecisionState,
    pub decided_by: String,
    pub at: Timestamp,
}
