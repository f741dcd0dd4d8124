//! The scan document: what `hangar scan --json` prints and `POST /api/ingest` takes.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use utoipa::ToSchema;

use crate::dependencies::{Dependency, Manifest};
use crate::families::Family;
use crate::git::GitFacts;
use crate::health::{Health, Upkeep};
use crate::origin::{Origin, Provenance};
use crate::risk::{Backup, Risk};
use crate::runbook::Runbook;
use crate::stack::{Category, ServiceLink, Summary, Target, Technology};

/// The version of the scan document that this release writes, and the newest that it reads.
pub const SCAN_FORMAT: u32 = 1;

pub const MAX_NAME_CHARS: usize = 200;
pub const MAX_DESCRIPTION_CHARS: usize = 400;

/// The largest icon, before base64.
pub const MAX_ICON_BYTES: usize = 64 * 1024;

/// `P` is [`Checkout`], except in a reader that decodes each project on its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ScanDocument<P = Checkout> {
    pub format: u32,
    /// When the scan began; the time of arrival if null. An older scan never overwrites a newer.
    #[serde(default)]
    pub scanned_at: Option<Timestamp>,
    /// The host's name. Used only with an operator's token, since a machine's token names its own.
    #[serde(default)]
    pub machine: Option<String>,
    /// The name of the account that scanned, a hint to who the owner is.
    #[serde(default)]
    pub account: Option<String>,
    #[serde(default)]
    pub os: Os,
    /// The folders searched.
    #[serde(default)]
    pub roots: Vec<Root>,
    /// Every checkout found, by path.
    pub projects: Vec<P>,
    /// Copies among those checkouts. The server works them out anew, over the whole machine.
    #[serde(default)]
    pub families: Vec<Family>,
    /// Paths of checkouts that this scan found and sent in earlier requests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sent_earlier: Vec<String>,
}

impl<P> ScanDocument<P> {
    /// The paths of the checkouts that are a copy of another.
    pub fn copies(&self) -> HashSet<&str> {
        self.families.iter().flat_map(|family| &family.copies).map(String::as_str).collect()
    }
}

words! {
    /// The kind of system that was scanned, which decides how paths and commands are written.
    #[derive(Default)]
    pub enum Os {
        Linux,
        Macos,
        Windows,
        #[default]
        #[serde(other)]
        Other,
    }
}

impl Os {
    /// The system that this program was built for.
    pub fn current() -> Self {
        std::env::consts::OS.parse().unwrap_or_default()
    }
}

/// A folder that was searched for projects.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Root {
    /// Absolute, with links resolved.
    pub path: String,
    /// How many levels below it were searched.
    pub depth: u32,
    /// What the search could not read; each `file` is absolute. Nothing there is marked missing.
    #[serde(default)]
    pub problems: Vec<Problem>,
}

/// One project folder on one machine.
///
/// The fields marked as derived follow from the others, and the server works them out anew.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Checkout {
    /// Absolute, with links resolved. A byte that is not UTF-8 is written `\xNN`.
    pub path: String,
    pub name: String,
    /// The name in its main manifest, as written.
    #[serde(default)]
    pub manifest_name: Option<String>,
    /// The project's own words; null when it has none worth showing.
    #[serde(default)]
    pub description: Option<String>,
    /// The file that the description came from.
    #[serde(default)]
    pub description_file: Option<String>,
    #[serde(default)]
    pub icon: Option<Icon>,
    /// Largest share first.
    #[serde(default)]
    pub languages: Vec<Language>,
    /// By kind, and within it the most telling first.
    #[serde(default)]
    pub technologies: Vec<Technology>,
    /// Direct and transitive, of every manifest; by ecosystem, name and version.
    #[serde(default)]
    pub dependencies: Vec<Dependency>,
    /// Nearest to the top first.
    #[serde(default)]
    pub manifests: Vec<Manifest>,
    #[serde(default)]
    pub runbook: Runbook,
    #[serde(default)]
    pub targets: Vec<Target>,
    /// Deep ones first.
    #[serde(default)]
    pub links: Vec<ServiceLink>,
    /// Null when the files could not be listed.
    #[serde(default)]
    pub upkeep: Option<Upkeep>,
    #[serde(default)]
    pub provenance: Provenance,
    /// Null when the files could not be listed.
    #[serde(default)]
    pub files: Option<FileCount>,
    /// For a project without commits, when its newest file was written.
    #[serde(default)]
    pub modified_at: Option<Timestamp>,
    /// Null without a repository, or when `git_skipped`.
    #[serde(default)]
    pub git: Option<GitFacts>,
    /// Whether `--no-git` left the repository, if there is one, unread.
    #[serde(default)]
    pub git_skipped: bool,
    /// Derived.
    #[serde(default)]
    pub backup: Backup,
    /// Derived. Worst first.
    #[serde(default)]
    pub risks: Vec<Risk>,
    /// Derived.
    #[serde(default)]
    pub categories: Vec<Category>,
    /// Derived. Null if there is a `description`, or nothing to say.
    #[serde(default)]
    pub summary: Option<Summary>,
    /// Derived, as of the scan's date.
    #[serde(default)]
    pub health: Health,
    /// Derived, with the owner inferred from the whole scan.
    #[serde(default)]
    pub origin: Origin,
    #[serde(default)]
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Icon {
    /// The file that it came from, relative to the project.
    pub file: String,
    pub media_type: IconType,
    /// The image in base64, 64 KiB at most once decoded.
    pub data: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
pub enum IconType {
    #[serde(rename = "image/png")]
    #[strum(serialize = "image/png")]
    Png,
    #[serde(rename = "image/jpeg")]
    #[strum(serialize = "image/jpeg")]
    Jpeg,
    #[serde(rename = "image/webp")]
    #[strum(serialize = "image/webp")]
    Webp,
    #[serde(rename = "image/svg+xml")]
    #[strum(serialize = "image/svg+xml")]
    Svg,
    #[serde(rename = "image/x-icon")]
    #[strum(serialize = "image/x-icon")]
    Ico,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Language {
    pub name: String,
    pub bytes: u64,
    /// Its part of the code, from 0 to 1. HTML, stylesheets, shell and SQL count a quarter.
    pub share: f64,
}

/// The files that git tracks or would track.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FileCount {
    pub count: u32,
    /// Whether listing stopped at its limit.
    pub truncated: bool,
}

/// Something that could not be read. Whatever depended on it is unknown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    #[serde(default)]
    pub code: ProblemCode,
    /// Relative to the project, with `/`.
    pub file: String,
    /// The cause, in English.
    pub message: String,
}

words! {
    #[derive(Default)]
    pub enum ProblemCode {
        UnreadableFolder,
        UnreadableFile,
        MalformedFile,
        /// It was read, and pins a version that its manifest does not allow.
        StaleLockfile,
        UnreadableRepository,
        SymlinkLoop,
        /// A documented limit was reached.
        OverLimit,
        #[default]
        #[serde(other)]
        Other,
    }
}
