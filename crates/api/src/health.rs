//! How well a project is kept.

use serde::{Deserialize, Serialize};
use strum::Display;
use utoipa::ToSchema;

/// What the files show of a project's upkeep. Health follows from this, the manifests and the date.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Upkeep {
    /// A CI service's configuration.
    pub ci_file: Option<String>,
    /// Files that hold tests. Counting may stop at 3, which earns every point.
    pub test_files: u32,
    /// The README's length: 0 without one, null if it could not be read.
    pub readme_chars: Option<u32>,
    pub licence_file: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Health {
    /// Points earned as a percentage of those that could be measured; null if none could.
    pub score: Option<u8>,
    pub grade: Option<Grade>,
    pub signals: Vec<HealthSignal>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, Display)]
pub enum Grade {
    /// From 85.
    A,
    /// From 70.
    B,
    /// From 55.
    C,
    /// From 40.
    D,
    F,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HealthSignal {
    pub kind: HealthSignalKind,
    /// Null if it could not be measured; it then counts for nothing either way.
    pub points: Option<u8>,
    pub max: u8,
    /// What was counted, as `kind` says.
    pub count: Option<u32>,
    /// What `count` is a part of.
    pub total: Option<u32>,
    /// The file that earned the points.
    pub file: Option<String>,
}

words! {
    pub enum HealthSignalKind {
        /// Counts days since the last commit.
        Freshness,
        /// Counts manifests with a readable lockfile, of those that need one.
        Lockfile,
        Ci,
        /// Counts test files, up to 3.
        Tests,
        /// Counts its characters.
        Readme,
        Licence,
        /// Counts direct dependencies that are not behind, of those that could be compared.
        UpToDate,
        /// Counts advisories. Without one, it is measured only once every version has been checked.
        Advisories,
    }
}
