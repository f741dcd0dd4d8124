//! The daily brief: what happened since the last visit.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::git::{AgentCommits, Commit};
use crate::runs::WaitingUpdate;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct BriefQuery {
    /// Start here, and not at the last visit; 14 days ago at the earliest.
    pub since: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Brief {
    /// The previous visit: 24 hours ago the first time, and 14 days ago at the earliest.
    pub since: Timestamp,
    /// New commits in all projects. One that several checkouts hold counts once.
    pub commits: u32,
    /// Whether more were made between two scans than a scan lists, so that counts are a floor.
    pub incomplete: bool,
    /// Those of them that each agent signed, most first.
    pub agents: Vec<AgentCommits>,
    /// The projects that got them, the latest first; 20 at most.
    pub projects: Vec<BriefProject>,
    pub projects_total: u32,
    /// Projects that joined the catalog, the latest first; 20 at most.
    pub joined: Vec<JoinedProject>,
    pub joined_total: u32,
    /// Update proposals that wait, the latest first; 20 at most.
    #[serde(default)]
    pub updates: Vec<WaitingUpdate>,
    #[serde(default)]
    pub updates_total: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BriefProject {
    pub slug: String,
    pub name: String,
    /// The address of its icon.
    pub icon: Option<String>,
    pub commits: u32,
    /// Most commits first.
    pub agents: Vec<AgentCommits>,
    /// The newest five.
    pub latest: Vec<Commit>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JoinedProject {
    pub slug: String,
    pub name: String,
    /// The address of its icon.
    pub icon: Option<String>,
    pub machine: String,
    pub added_at: Timestamp,
}
