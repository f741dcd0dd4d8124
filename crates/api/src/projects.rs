//! The catalog as it is read: lists, totals and a project's page.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::corrections::Corrections;
use crate::curation::SecondCopy;
use crate::dependencies::{DependencyCounts, Manifest};
use crate::descriptions::ModelDescription;
use crate::families::Likeness;
use crate::git::{Activity, AgentCommits, GitFacts, UnpushedBranch};
use crate::health::Health;
use crate::notes::ProjectName;
use crate::origin::{Origin, OriginKind};
use crate::packages::PackageTally;
use crate::risk::{Backup, Risk, RiskKind, RiskLevel};
use crate::runbook::Runbook;
use crate::scan::{FileCount, Language, Os, Problem};
use crate::stack::{Category, KnownTechnology, ServiceLink, Summary, Target, Technology};

words! {
    /// How long ago a project last got a commit.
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

    pub enum ProjectSort {
        /// Last touched first. The default without `q`.
        Recent,
        Name,
        /// Worst risk first.
        Risk,
        /// Most commits first.
        Commits,
        /// Lowest score first.
        Health,
        /// Names equal to `q`, then starting with it, then holding it. The default with `q`.
        Relevance,
    }
}

/// Filters combine: a project must pass them all.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ProjectQuery {
    /// Words of the name, description, stack, folder or remote. Case and accents are ignored.
    pub q: Option<String>,
    pub state: Option<ProjectState>,
    /// The worst among its checkouts.
    pub backup: Option<Backup>,
    /// Only projects with unbacked work, a problem, an advisory, or a package a major version behind.
    pub attention: Option<bool>,
    /// A language with at least 5% of the code, in any case.
    pub language: Option<String>,
    /// A technology's id.
    pub technology: Option<String>,
    pub category: Option<Category>,
    pub origin: Option<OriginKind>,
    /// With false, only foreign projects; with true, the rest.
    pub mine: Option<bool>,
    /// With true, projects that are only a copy of another are listed too.
    pub copies: Option<bool>,
    pub favourite: Option<bool>,
    /// With true, only the hidden projects, which are otherwise left out.
    pub hidden: Option<bool>,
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

/// A project in a list. Facts are its live checkout's, as corrected, unless a field says otherwise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectCard {
    pub slug: String,
    pub name: String,
    pub description: Option<String>,
    /// What to say of it when it has no description.
    pub summary: Option<Summary>,
    /// The address of its icon.
    pub icon: Option<String>,
    pub state: ProjectState,
    /// Its last commit or, without one, its newest file.
    pub touched_at: Option<Timestamp>,
    /// Languages with at least 5% of the code, largest first.
    pub languages: Vec<String>,
    /// The most telling six.
    pub technologies: Vec<KnownTechnology>,
    pub categories: Vec<Category>,
    /// Today's score; null if nothing could be measured.
    pub health: Option<u8>,
    pub origin: OriginKind,
    /// How many copies of it there are, on all machines.
    pub copies: u32,
    /// Whether each of its checkouts is a copy of another project's.
    pub is_copy: bool,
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
    #[serde(default)]
    pub packages: PackageTally,
    pub path: String,
    /// The machines that have it, the live checkout's first.
    pub machines: Vec<String>,
    /// Checkouts that are not missing. With none, the facts are the last known.
    pub checkouts: u32,
    #[serde(default)]
    pub favourite: bool,
    #[serde(default)]
    pub hidden: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorstRisk {
    pub kind: RiskKind,
    pub level: RiskLevel,
    pub count: Option<u32>,
    pub machine: String,
}

/// A project's page. Facts outside `checkouts` are its live checkout's, as corrected.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Project {
    pub slug: String,
    pub name: String,
    pub description: Option<String>,
    pub description_file: Option<String>,
    /// What models wrote of it on request, one to a language, newest first.
    #[serde(default)]
    pub model_descriptions: Vec<ModelDescription>,
    /// What to say of it when it has no description.
    pub summary: Option<Summary>,
    /// The address of its icon.
    pub icon: Option<String>,
    pub state: ProjectState,
    pub touched_at: Option<Timestamp>,
    /// When it joined the catalog.
    pub added_at: Timestamp,
    pub languages: Vec<Language>,
    pub technologies: Vec<Technology>,
    pub categories: Vec<Category>,
    pub runbook: Runbook,
    pub targets: Vec<Target>,
    pub links: Vec<ServiceLink>,
    pub manifests: Vec<Manifest>,
    /// They are listed at `/api/projects/{slug}/dependencies`.
    pub dependencies: DependencyCounts,
    #[serde(default)]
    pub packages: PackageTally,
    /// As of today.
    pub health: Health,
    pub origin: Origin,
    pub corrections: Corrections,
    #[serde(default)]
    pub favourite: bool,
    #[serde(default)]
    pub hidden: bool,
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
    /// The live checkout of its family, if this one is a copy.
    pub copy_of: Option<CopyOf>,
    pub files: Option<FileCount>,
    /// Null without a repository, or when `git_skipped`.
    pub git: Option<GitFacts>,
    pub git_skipped: bool,
    pub backup: Backup,
    /// Worst first.
    pub risks: Vec<Risk>,
    /// Those of `git` that `risks` count.
    pub unpushed_branches: Vec<UnpushedBranch>,
    /// Null unless it has commits that no remote has.
    #[serde(default)]
    pub second_copy: Option<SecondCopy>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CopyOf {
    /// That checkout's project, which may be this one.
    pub slug: String,
    pub path: String,
    pub likeness: Likeness,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Snapshot {
    pub taken_at: Timestamp,
    /// The score on that day.
    pub health: Option<u8>,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectNames {
    pub items: Vec<ProjectName>,
}

/// Totals over the whole catalog. Projects that are only a copy count in `unbacked` and `copies` alone;
/// hidden ones, in those and `hidden`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Overview {
    pub projects: u32,
    /// Only states that some project has.
    pub states: Vec<StateTotal>,
    /// Projects with work that exists on no remote.
    pub unbacked: u32,
    /// Projects that the filter of this name lists.
    pub attention: u32,
    /// Commits in all projects whose history was read.
    pub commits: u64,
    /// Those of them that an agent signed.
    pub agent_commits: u64,
    /// Most commits first.
    pub agents: Vec<AgentTotal>,
    /// Most projects first.
    pub languages: Vec<LanguageTotal>,
    /// Most projects first.
    pub technologies: Vec<TechnologyTotal>,
    /// Only categories that some project is in.
    pub categories: Vec<CategoryTotal>,
    /// Projects that are someone else's.
    pub foreign: u32,
    /// Checkouts that are a copy of another.
    pub copies: u32,
    /// The size of those copies' source files.
    pub redundant_bytes: u64,
    #[serde(default)]
    pub favourites: u32,
    #[serde(default)]
    pub hidden: u32,
    #[serde(default)]
    pub excluded: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TechnologyTotal {
    #[serde(flatten)]
    pub technology: KnownTechnology,
    pub projects: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CategoryTotal {
    pub category: Category,
    pub projects: u32,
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
