//! The catalog as it is read: lists, totals and a project's page.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::{IntoParams, ToSchema};

use crate::git::{Activity, AgentCommits, GitFacts};
use crate::risk::{Backup, Risk, RiskKind, RiskLevel};
use crate::scan::{FileCount, Language, Os, Problem};

/// How long ago a project last got a commit.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProjectState {
    /// Under 60 days.
    Active,
    /// From 60 days.
    Paused,
    /// From 365 days.
    Dormant,
    /// It has no repository.
    NoGit,
    /// Its repository has no commit yet.
    NoCommits,
    /// Its history was not read.
    Unknown,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProjectSort {
    /// Last touched first. The default without `q`.
    Recent,
    Name,
    /// Worst risk first.
    Risk,
    /// Most commits first.
    Commits,
    /// Names equal to `q`, then starting with it, then holding it. The default with `q`.
    Relevance,
}

/// Filters combine: a project must pass them all.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ProjectQuery {
    /// Words of the name, description, languages, folder or remote. Case and accents are ignored.
    pub q: Option<String>,
    pub state: Option<ProjectState>,
    /// The worst among its checkouts.
    pub backup: Option<Backup>,
    /// Only projects with unbacked work or with something that could not be read.
    pub attention: Option<bool>,
    /// A language with at least 5% of the code, in any case.
    pub language: Option<String>,
    /// An agent's id.
    pub agent: Option<String>,
    /// The name of a machine that has a checkout.
    pub machine: Option<String>,
    pub sort: Option<ProjectSort>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// A project in a list. Facts are its live checkout's, unless a field says otherwise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectCard {
    pub slug: String,
    pub name: String,
    pub description: Option<String>,
    /// The address of its icon.
    pub icon: Option<String>,
    pub state: ProjectState,
    /// Its last commit or, without one, its newest file.
    pub touched_at: Option<Timestamp>,
    /// Languages with at least 5% of the code, largest first.
    pub languages: Vec<String>,
    pub commits: Option<u32>,
    pub agents: Vec<AgentCommits>,
    /// Commits in each of the last 12 weeks, oldest first; null when history is unknown.
    pub pulse: Option<Vec<u32>>,
    /// The worst among its checkouts.
    pub backup: Backup,
    /// The worst among its checkouts.
    pub risk: Option<WorstRisk>,
    /// Problems in all its checkouts.
    pub problems: u32,
    pub path: String,
    /// The machines that have it, the live checkout's first.
    pub machines: Vec<String>,
    /// Checkouts that are not missing. With none, the facts are the last known.
    pub checkouts: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorstRisk {
    pub kind: RiskKind,
    pub level: RiskLevel,
    pub count: Option<u32>,
    pub machine: String,
}

/// A project's page. Facts outside `checkouts` are its live checkout's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Project {
    pub slug: String,
    pub name: String,
    pub description: Option<String>,
    pub description_file: Option<String>,
    /// The address of its icon.
    pub icon: Option<String>,
    pub state: ProjectState,
    pub touched_at: Option<Timestamp>,
    /// When it joined the catalog.
    pub added_at: Timestamp,
    pub languages: Vec<Language>,
    /// The 52 weeks up to this one; null when history is unknown.
    pub activity: Option<Activity>,
    /// The live one first. Never empty.
    pub checkouts: Vec<ProjectCheckout>,
    /// The live checkout at each scan that found a change, newest first: the last 30 and the first.
    pub history: Vec<Snapshot>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectCheckout {
    pub id: i64,
    pub machine: String,
    pub os: Os,
    pub path: String,
    /// Whether the project shows this checkout's facts.
    pub live: bool,
    pub scanned_at: Timestamp,
    /// When a scan first failed to find the folder. Its facts are then the last known.
    pub missing_since: Option<Timestamp>,
    pub files: Option<FileCount>,
    /// Null without a repository, or when `git_skipped`.
    pub git: Option<GitFacts>,
    pub git_skipped: bool,
    pub backup: Backup,
    /// Worst first.
    pub risks: Vec<Risk>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Snapshot {
    pub taken_at: Timestamp,
    pub commits: Option<u32>,
    pub unpushed: Option<u32>,
    pub uncommitted: Option<u32>,
    pub untracked: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct MatchQuery {
    /// A slug, a name, part of either, or an absolute path at or below a checkout.
    pub project: String,
}

/// A project that a [`MatchQuery`] may mean.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectMatch {
    pub slug: String,
    pub name: String,
    pub path: String,
}

/// Totals over the whole catalog.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Overview {
    pub projects: u32,
    /// Only states that some project has.
    pub states: Vec<StateTotal>,
    /// Projects with work that exists on no remote.
    pub unbacked: u32,
    /// Projects with unbacked work or with something that could not be read.
    pub attention: u32,
    /// Commits in all projects whose history was read.
    pub commits: u64,
    /// Those of them that an agent signed.
    pub agent_commits: u64,
    /// Most commits first.
    pub agents: Vec<AgentTotal>,
    /// Most projects first.
    pub languages: Vec<LanguageTotal>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StateTotal {
    pub state: ProjectState,
    pub projects: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AgentTotal {
    pub id: String,
    pub commits: u64,
    pub projects: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LanguageTotal {
    pub name: String,
    pub projects: u32,
}
