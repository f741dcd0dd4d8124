//! The packages that a project is built on.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

words! {
    pub enum Ecosystem {
        Npm,
        Pub,
        Pypi,
        Go,
        Cargo,
        Rubygems,
        Composer,
        Maven,
        Nuget,
    }

    /// Where a package comes from. Only one from a registry is that registry's package of its name.
    pub enum DependencySource {
        Registry,
        Git,
        Url,
        Path,
        Workspace,
        Sdk,
    }
}

/// One version of one package, however many of the project's manifests need it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Dependency {
    pub ecosystem: Ecosystem,
    /// The real name, not an alias. PyPI's are normalised; Maven's are `group:artifact`.
    pub name: String,
    /// As locked or pinned; null if the files give only a range.
    pub version: Option<String>,
    /// Whether one of the project's manifests names it.
    pub direct: bool,
    pub source: DependencySource,
    /// Whether only development needs it; null if the files do not say.
    #[serde(default)]
    pub dev: Option<bool>,
    /// What the manifest asks for, as written and without credentials. Only on direct ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub constraint: Option<String>,
    /// The manifest that names it; of several, the nearest to the top. Only on direct ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub manifest: Option<String>,
    /// Whether it may come from a private index, so that its name must not be sent to a public one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

/// A file that declares dependencies, and the lockfile that pins them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Manifest {
    pub ecosystem: Ecosystem,
    /// Relative to the project. For a lockfile without a manifest, the lockfile.
    pub file: String,
    /// The program that installs from it, such as `pnpm`, `uv` or `gradle`.
    pub manager: String,
    /// A workspace member's is its workspace's.
    pub lockfile: Option<String>,
    pub lock: LockState,
}

words! {
    pub enum LockState {
        /// A lockfile was read, or the manifest itself pins every version.
        Read,
        Absent,
        /// There is one, and a problem says why it was not read.
        Unreadable,
        /// There is none, and either nothing to lock or no custom of locking, as with Maven.
        NotNeeded,
    }
}

/// How many dependencies a project has, leaving out its own workspace members and folders.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct DependencyCounts {
    pub direct: u32,
    pub transitive: u32,
    /// Whether `transitive` is only those known, because some manifest has no lockfile to list them.
    pub partial: bool,
}

impl DependencyCounts {
    pub fn new(direct: u32, transitive: u32, manifests: &[Manifest]) -> Self {
        let has_lockfile = manifests.iter().any(|manifest| manifest.lockfile.is_some());
        let partial = manifests.iter().any(|manifest| match manifest.lock {
            LockState::Absent | LockState::Unreadable => true,
            LockState::NotNeeded if manifest.ecosystem == Ecosystem::Maven => true,
            LockState::Read | LockState::NotNeeded => !has_lockfile && direct > 0,
        });
        Self { direct, transitive, partial }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct DependencyQuery {
    /// Part of the name, in any case.
    pub q: Option<String>,
    pub ecosystem: Option<Ecosystem>,
    pub direct: Option<bool>,
    /// With true, those known to be for development only; with false, the rest.
    pub dev: Option<bool>,
    /// With true, only those that are behind the latest version, deprecated or yanked.
    pub outdated: Option<bool>,
    /// With true, only those with an advisory that is neither dismissed nor snoozed.
    pub vulnerable: Option<bool>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
