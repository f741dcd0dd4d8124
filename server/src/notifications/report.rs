//! What a message says, in no language. It is stored in the outbox and is a webhook's `data`, so a
//! field may be added, with a default, but is never renamed or removed.

use hangar_api::advisories::AdvisorySeverity;
use hangar_api::brief::Brief;
use hangar_api::git::AgentCommits;
use hangar_api::risk::RiskKind;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub const REPORT_FORMAT: i32 = 1;
pub const MOST_ITEMS: usize = 20;

/// A part with nothing to say is null.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub secrets: Option<Listed<CommittedKey>>,
    pub advisories: Option<Listed<ExposedPackage>>,
    pub unbacked: Option<Listed<UnbackedWork>>,
    pub silent_machines: Option<Listed<SilentMachine>>,
    pub proposals: Option<Listed<WaitingProposal>>,
    pub updates: Option<Listed<ProposedUpdate>>,
    pub brief: Option<DailyBrief>,
}

/// The first few, most urgent first.
#[derive(Debug, Serialize, Deserialize)]
pub struct Listed<T> {
    pub total: u32,
    pub items: Vec<T>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Project {
    pub slug: String,
    pub name: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CommittedKey {
    pub rule: String,
    pub title: String,
    pub project: Project,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ExposedPackage {
    pub ecosystem: String,
    pub package: String,
    /// The worst.
    pub severity: AdvisorySeverity,
    pub ids: Listed<String>,
    pub versions: Listed<ExposedVersion>,
    pub projects: Listed<Project>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ExposedVersion {
    pub version: String,
    /// Null if no version is known to clear any of these advisories.
    pub upgrade: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct UnbackedWork {
    pub project: Project,
    pub machines: Vec<String>,
    /// The worst.
    pub risk: RiskKind,
    pub days: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SilentMachine {
    pub machine: String,
    pub days: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct WaitingProposal {
    pub id: String,
    pub agent: String,
    pub project: Project,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ProposedUpdate {
    /// Its run's.
    pub id: i64,
    pub package: String,
    pub to: String,
    pub verified: bool,
    pub project: Project,
}

/// The brief's counts. Commits' subjects and authors stay in the catalog.
#[derive(Debug, Serialize, Deserialize)]
pub struct DailyBrief {
    pub since: Timestamp,
    pub commits: u32,
    /// Whether the counts are a floor.
    pub incomplete: bool,
    pub projects: Listed<BusyProject>,
    pub joined: Listed<Project>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct BusyProject {
    pub project: Project,
    pub commits: u32,
    pub agents: Vec<AgentCommits>,
}

impl From<Brief> for DailyBrief {
    fn from(brief: Brief) -> Self {
        let busy = brief.projects.into_iter().map(|busy| BusyProject {
            project: Project { slug: busy.slug, name: busy.name },
            commits: busy.commits,
            agents: busy.agents,
        });
        let joined =
            brief.joined.into_iter().map(|joined| Project { slug: joined.slug, name: joined.name });
        Self {
            since: brief.since,
            commits: brief.commits,
            incomplete: brief.incomplete,
            projects: Listed { total: brief.projects_total, items: busy.collect() },
            joined: Listed { total: brief.joined_total, items: joined.collect() },
        }
    }
}
