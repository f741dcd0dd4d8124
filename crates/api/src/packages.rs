//! What registries say of packages, and who uses each across the catalog.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::advisories::{Advisory, AdvisorySeverity, ProjectRef};
use crate::dependencies::{Dependency, Ecosystem};

words! {
    /// How far a version is behind the latest, least first.
    pub enum Gap {
        /// It is the latest, or newer.
        Current,
        /// It is a pre-release of the latest.
        Prerelease,
        Patch,
        Minor,
        Major,
    }
}

words! {
    /// Whether a package's registry has answered, and if not, why.
    #[derive(Default)]
    pub enum Lookup {
        Found,
        /// The registry has no such package, or no registry could have one of that name.
        Absent,
        /// It has not been asked yet, or has never answered.
        #[default]
        NotChecked,
        /// It may come from a private index, and is never looked up.
        Private,
        /// It comes from git, an address, a folder or an SDK.
        NotFromRegistry,
    }
}

/// What a registry last said of a package.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Latest {
    pub lookup: Lookup,
    /// The newest stable version that is not yanked; without one, the newest pre-release.
    pub latest: Option<String>,
    /// The registry's notice if the package is deprecated or abandoned; empty if it gives no words.
    pub deprecated: Option<String>,
    /// When the registry last answered.
    pub latest_checked_at: Option<Timestamp>,
}

/// What is known of one exact version.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct VersionStanding {
    /// Null without an exact version or a latest one, or if they cannot be compared.
    pub gap: Option<Gap>,
    /// Whether the registry is known to have yanked, retracted or unlisted this version.
    pub yanked: bool,
    /// When OSV last answered for this version. Null means not checked, whatever else is empty.
    pub advisories_checked_at: Option<Timestamp>,
    /// Whether OSV cannot be asked about it, as with a branch's name in place of a version.
    pub uncheckable: bool,
    /// The lowest version that clears the most of its advisories.
    pub upgrade: Option<String>,
}

/// A project's dependency, with all that was looked up about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CheckedDependency {
    #[serde(flatten)]
    pub dependency: Dependency,
    #[serde(flatten)]
    pub package: Latest,
    #[serde(flatten)]
    pub standing: VersionStanding,
    /// Worst first, without those that are dismissed or snoozed.
    #[serde(default)]
    pub advisories: Vec<Advisory>,
    /// How many more are dismissed or snoozed.
    #[serde(default)]
    pub dismissed_advisories: u32,
}

/// How a project's packages stand. Development ones and dismissed advisories do not count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct PackageTally {
    /// Direct dependencies whose version could be compared with the latest.
    pub comparable: u32,
    /// Those of them that are behind.
    pub outdated: u32,
    /// Those of them that are a major version behind.
    pub major: u32,
    /// Exact versions of public packages, direct or not.
    pub versions: u32,
    /// Those of them that OSV has answered for.
    pub checked: u32,
    pub advisories: u32,
    /// Those of them that are critical or high.
    pub serious: u32,
}

words! {
    pub enum PackageSort {
        /// Most projects first. The default.
        Projects,
        /// Most different versions first.
        Versions,
        Name,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct PackageQuery {
    /// Part of the name, in any case.
    pub q: Option<String>,
    pub ecosystem: Option<Ecosystem>,
    /// With true, only those that some project names in a manifest.
    pub direct: Option<bool>,
    /// With true, only those of which some version in use is behind.
    pub outdated: Option<bool>,
    /// With true, only those of which some version in use has an advisory.
    pub vulnerable: Option<bool>,
    pub sort: Option<PackageSort>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// A registry's package, across the projects that are neither hidden nor a copy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CatalogPackage {
    pub id: i64,
    pub ecosystem: Ecosystem,
    pub name: String,
    #[serde(flatten)]
    pub package: Latest,
    pub projects: u32,
    /// Those that name it in a manifest.
    pub direct_projects: u32,
    /// Newest first.
    pub versions: Vec<VersionInUse>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct VersionInUse {
    /// Null for the projects whose files give only a range.
    pub version: Option<String>,
    pub projects: u32,
    #[serde(flatten)]
    pub standing: VersionStanding,
    /// Dismissed ones included.
    pub advisories: u32,
    /// The worst of them.
    pub severity: Option<AdvisorySeverity>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct PackageUseQuery {
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// One project's use of one version of a package.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PackageUse {
    pub project: ProjectRef,
    pub version: Option<String>,
    pub direct: bool,
    pub dev: Option<bool>,
    pub constraint: Option<String>,
    pub gap: Option<Gap>,
}
