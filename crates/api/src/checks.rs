//! Checks: what a unit of memory expects of its project's files, and what was found there.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::dependencies::Ecosystem;

/// For each unit. A commitment may have as many again for its completion.
pub const MAX_CHECKS: usize = 6;
pub const MAX_LITERAL_CHARS: usize = 2048;
pub const MAX_KEYS: usize = 20;

words! {
    /// What a failure does.
    pub enum CheckPurpose {
        /// It sets a note aside, and opens an incident on any other unit.
        Grounds,
        /// The unit is left out in that checkout.
        Applicability,
        /// It opens an incident, and the rule stands.
        Violation,
        /// A commitment stays open or, once fulfilled, gets an incident.
        Completion,
    }

    pub enum CheckResult {
        Pass,
        Fail,
        /// It could not be told, which triggers nothing.
        Unknown,
    }

    /// Why a check came out as it did.
    pub enum CheckReason {
        AsExpected,

        PathMissing,
        PathExists,
        OtherHash,
        TextMissing,
        TextFound,
        ScriptMissing,
        OtherDefinition,
        DependencyMissing,
        DependencyFound,
        OtherVersion,
        KeyMissing,
        OtherValue,

        FileMissing,
        Unreadable,
        Malformed,
        /// The file is over 1 MiB.
        TooLarge,
        /// A link leads out of the project.
        OutsideProject,
        /// The project's folder is gone, or empty.
        RootMissing,
        /// The file holds variables' values, or is git's own.
        Private,
        /// The files give only a range of versions.
        VersionUnknown,
        /// That kind of file or check cannot be read by this release.
        #[serde(other)]
        Unsupported,
    }
}

impl CheckReason {
    pub fn result(self) -> CheckResult {
        match self {
            Self::AsExpected => CheckResult::Pass,
            Self::PathMissing
            | Self::PathExists
            | Self::OtherHash
            | Self::TextMissing
            | Self::TextFound
            | Self::ScriptMissing
            | Self::OtherDefinition
            | Self::DependencyMissing
            | Self::DependencyFound
            | Self::OtherVersion
            | Self::KeyMissing
            | Self::OtherValue => CheckResult::Fail,
            Self::FileMissing
            | Self::Unreadable
            | Self::Malformed
            | Self::TooLarge
            | Self::OutsideProject
            | Self::RootMissing
            | Self::Private
            | Self::VersionUnknown
            | Self::Unsupported => CheckResult::Unknown,
        }
    }
}

/// A path is literal, and written from the project's top.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Expectation {
    PathExists {
        path: String,
        #[serde(default = "yes")]
        expected: bool,
    },
    FileHash {
        path: String,
        /// In hex. A trial may leave it empty, to learn it.
        #[serde(default)]
        sha256: String,
    },
    TextPresent {
        path: String,
        text: String,
    },
    TextAbsent {
        path: String,
        text: String,
    },
    ManifestScript {
        /// Also a Makefile, justfile, Taskfile, `pyproject.toml`, `composer.json` or `deno.json`.
        #[serde(default = "package_json")]
        path: String,
        name: String,
        #[serde(default)]
        definition: Option<String>,
    },
    DirectDependency {
        ecosystem: Ecosystem,
        name: String,
        /// Whole, or its first numbers: `19` is met by 19.1.0.
        #[serde(default)]
        version: Option<String>,
        #[serde(default = "yes")]
        expected: bool,
    },
    /// In a JSON, TOML or YAML file.
    StructuredKey {
        path: String,
        /// From the top. A number picks an item of a list.
        keys: Vec<String>,
        /// A string, number, `true`, `false` or `null`, as text.
        #[serde(default)]
        value: Option<String>,
    },
    /// A kind from a newer release.
    #[serde(other)]
    Other,
}

fn yes() -> bool {
    true
}

fn package_json() -> String {
    "package.json".to_owned()
}

impl Expectation {
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::PathExists { path, .. }
            | Self::FileHash { path, .. }
            | Self::TextPresent { path, .. }
            | Self::TextAbsent { path, .. }
            | Self::ManifestScript { path, .. }
            | Self::StructuredKey { path, .. } => Some(path),
            Self::DirectDependency { .. } | Self::Other => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct CheckFinding {
    pub result: CheckResult,
    pub reason: CheckReason,
    /// The file's SHA-256, the dependency's version or the text's line. Never a file's content.
    #[serde(default)]
    pub found: Option<String>,
}

impl From<CheckReason> for CheckFinding {
    fn from(reason: CheckReason) -> Self {
        Self { result: reason.result(), reason, found: None }
    }
}

/// What a check found, and the state that it saw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Observation {
    #[serde(flatten)]
    pub finding: CheckFinding,
    pub unit_revision: u32,
    pub check_revision: u32,
    /// The SHA-256 of the checkout's folder, its HEAD and the files that the unit's checks read.
    pub environment: String,
    pub machine: String,
    /// The checkout's.
    pub folder: String,
    pub branch: Option<String>,
    pub head: Option<String>,
    pub observed_at: Timestamp,
}

/// A check's last observation in one checkout.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LatestObservation {
    #[serde(flatten)]
    pub observation: Observation,
    /// When it was last found to be so.
    pub seen_at: Timestamp,
    /// False after ten minutes, or a change in the checkout. It then counts as absent.
    pub fresh: bool,
    /// Whether it is of the live checkout on its default branch, which alone sets a note aside.
    pub decisive: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Check {
    pub id: String,
    /// The id of its note, decision or commitment.
    pub unit: String,
    /// Among its unit's checks. A predicate names it by this.
    pub number: u32,
    pub revision: u32,
    pub purpose: CheckPurpose,
    pub expect: Expectation,
    /// Whether an approval added it, for a path that the note names.
    pub automatic: bool,
    /// It was failing when its note was approved again, so it must pass before it counts.
    pub muted: bool,
    /// The decisive one first; 20 at most.
    pub latest: Vec<LatestObservation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CheckList {
    pub items: Vec<Check>,
    /// Paths that the note names. Those that its machine finds will become grounds.
    pub awaited: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCheck {
    pub purpose: CheckPurpose,
    pub expect: Expectation,
}

/// An absent field stays.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckChange {
    /// The revision that the owner saw. If the check has another, nothing changes.
    pub revision: Option<u32>,
    pub purpose: Option<CheckPurpose>,
    pub expect: Option<Expectation>,
}

/// Asks a project's live checkout at once. It records no observation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckTrial {
    /// A slug.
    pub project: String,
    pub expect: Expectation,
}
