//! Work that would be lost with a disk.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::curation::SecondCopy;
use crate::git::UnpushedBranch;

words! {
    pub enum RiskLevel {
        Low,
        Medium,
        High,
    }

    /// Kinds of risk, worst first.
    pub enum RiskKind {
        /// Counts the project's files.
        NoRepository,
        /// Counts the files that wait for a first commit.
        NoCommits,
        /// Counts commits.
        NoRemote,
        /// Counts commits.
        Unpushed,
        /// Counts files.
        Uncommitted,
        /// Counts files.
        Untracked,
        /// Counts stashes.
        Stashes,
        /// Counts the upstream's commits that the current branch lacks.
        Behind,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Risk {
    pub kind: RiskKind,
    pub level: RiskLevel,
    /// Null when it could not be read.
    pub count: Option<u32>,
    pub remedy: Remedy,
}

/// Commands that end a risk. `REMOTE_URL` in one stands for a new, empty repository's address.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Remedy {
    /// To be run in the checkout's folder, in order.
    pub steps: Vec<String>,
    /// The steps as one line for that machine's shell, after a quoted `cd`.
    pub command: String,
}

words! {
    /// Whether a remote holds all of a checkout's work.
    #[derive(Default)]
    pub enum Backup {
        /// Every count was read, and none shows work that exists only here.
        Pushed,
        /// No such work was found, but some count could not be read.
        #[default]
        Unknown,
        /// Some work exists only here.
        Unbacked,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct RiskQuery {
    /// Only checkouts whose worst risk has this level.
    pub level: Option<RiskLevel>,
    /// Only this machine's checkouts.
    pub machine: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// A checkout that has a risk, or whose backup is unknown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CheckoutAtRisk {
    /// The checkout's id.
    pub id: i64,
    pub slug: String,
    pub name: String,
    /// The address of the project's icon.
    pub icon: Option<String>,
    pub machine: String,
    pub path: String,
    pub scanned_at: Timestamp,
    pub backup: Backup,
    /// Worst first.
    pub risks: Vec<Risk>,
    pub unpushed_branches: Vec<UnpushedBranch>,
    /// Null unless it has commits that no remote has.
    #[serde(default)]
    pub second_copy: Option<SecondCopy>,
    /// Until when no channel is told of it; null unless it is snoozed.
    #[serde(default)]
    pub snoozed_until: Option<Timestamp>,
}
