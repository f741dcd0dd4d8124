//! Known vulnerabilities in the packages that projects use.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::dependencies::Ecosystem;
use crate::projects::ProjectState;

words! {
    /// Least first. One without a rating may be anything, so it stands above those known to be low.
    pub enum AdvisorySeverity {
        Low,
        Unknown,
        Medium,
        High,
        Critical,
    }
}

/// One vulnerability as it affects one version of a package, however many databases list it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Advisory {
    pub id: String,
    /// Its other ids, such as a CVE's.
    pub aliases: Vec<String>,
    /// One line, in the database's words. It may be empty.
    pub summary: String,
    pub severity: AdvisorySeverity,
    /// CVSS base score, from 0 to 10.
    pub score: Option<f64>,
    /// The version that ends the range which this one is in; null if none does.
    pub fixed: Option<String>,
    /// Whether the `upgrade` given beside it is free of it.
    pub cleared_by_upgrade: bool,
    pub published_at: Option<Timestamp>,
    /// Its page at OSV.
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectRef {
    /// Empty for a folder that was read without a catalog.
    pub slug: String,
    pub name: String,
    pub state: ProjectState,
}

words! {
    pub enum AdvisorySort {
        /// By severity, then direct before transitive, runtime before development, and active projects
        /// before the rest. The default.
        Urgency,
        /// The upgrade that clears the most first.
        Clears,
    }
}

/// Without `project`, hidden projects and copies are left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct AdvisoryQuery {
    /// A slug.
    pub project: Option<String>,
    /// Part of a package's name, or a whole id or alias.
    pub q: Option<String>,
    pub ecosystem: Option<Ecosystem>,
    /// This severity or worse.
    pub severity: Option<AdvisorySeverity>,
    pub direct: Option<bool>,
    /// With true, those known to be for development only; with false, the rest.
    pub dev: Option<bool>,
    /// With true, only in active projects; with false, only in the rest.
    pub active: Option<bool>,
    /// With false, only in foreign projects; with true, in the rest.
    pub mine: Option<bool>,
    /// With true, only the dismissed and snoozed, which are otherwise left out.
    pub dismissed: Option<bool>,
    pub sort: Option<AdvisorySort>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// A package, and the advisories that its versions in use have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct VulnerablePackage {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub latest: Option<String>,
    /// The worst.
    pub severity: AdvisorySeverity,
    /// Different advisories.
    pub advisories: u32,
    /// Different projects.
    pub projects: u32,
    /// Each advisory once for each project and version that has it.
    pub findings: u32,
    /// How many of `findings` the versions' upgrades would clear.
    pub clears: u32,
    /// Most urgent first.
    pub versions: Vec<VulnerableVersion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct VulnerableVersion {
    pub version: String,
    /// The lowest version that clears the most of its advisories.
    pub upgrade: Option<String>,
    /// When OSV last answered for it.
    pub checked_at: Timestamp,
    /// Worst first.
    pub advisories: Vec<Advisory>,
    /// Most urgent first.
    pub uses: Vec<VulnerableUse>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct VulnerableUse {
    pub project: ProjectRef,
    pub direct: bool,
    pub dev: Option<bool>,
    /// The ids of those of the version's advisories that are listed for this project.
    pub advisories: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct AdvisoryTotalsQuery {
    /// A slug. Without it, all projects that are neither hidden nor a copy.
    pub project: Option<String>,
}

/// What was found and how much was checked, so that "not checked" never looks like "none".
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AdvisoryTotals {
    /// Different exact versions of public packages.
    pub versions: u32,
    /// Those of them that OSV has answered for.
    pub checked: u32,
    /// The oldest of those answers.
    pub oldest_checked_at: Option<Timestamp>,
    /// Packages that cannot be checked because the files give only a range or a branch.
    pub unpinned: u32,
    /// Packages that are not checked because they may be private.
    pub private: u32,
    /// Different advisories that are neither dismissed nor snoozed, worst first. None is zero.
    pub severities: Vec<SeverityTotal>,
    /// Projects that have one.
    pub projects: u32,
    /// Different advisories that are dismissed or snoozed somewhere.
    pub dismissed: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SeverityTotal {
    pub severity: AdvisorySeverity,
    pub advisories: u32,
}

/// The owner's word that an advisory needs no attention: for good, or until a date.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AdvisoryDismissal {
    pub id: i64,
    /// It holds for every advisory that has this as its id or an alias.
    pub advisory: String,
    /// A slug; null for all projects.
    pub project: Option<String>,
    pub reason: Option<String>,
    /// When a snooze ends; null for good.
    pub until: Option<Timestamp>,
    pub dismissed_at: Timestamp,
}

/// It replaces one for the same advisory and project.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAdvisoryDismissal {
    /// The id or an alias of an advisory that the catalog has.
    pub advisory: String,
    /// A slug; without it, all projects.
    pub project: Option<String>,
    /// Up to 400 characters, in which a key is masked. Only a snooze can do without.
    pub reason: Option<String>,
    /// Snoozes it for 1 to 365 days, in place of dismissing it for good.
    pub days: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AdvisoryDismissalList {
    /// Newest first, without snoozes that have ended.
    pub items: Vec<AdvisoryDismissal>,
}
