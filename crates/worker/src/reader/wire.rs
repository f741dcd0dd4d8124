//! What the worker and its reader say to each other, as lines of JSON.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use hangar_api::inquiries::Found;
use hangar_api::instructions::InstructionAction;
use hangar_api::jobs::{JobFailure, JobResult};
use hangar_api::scan::Root;
use hangar_api::search::SearchQuery;
use hangar_catalog::folders::Standing;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::watches::Role;

/// Sent after the worker's release, since the program on disk may have been replaced since it started.
#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    /// Answered with [`Line`]s.
    Read(Request),
    /// Answered with [`Finding`]s.
    Examine(Examination),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Examination {
    pub work: Work,
    /// They have passed the guard.
    pub projects: Vec<Folder>,
    pub roots: Vec<Folder>,
    pub cache: Option<Folder>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Work {
    Search(SearchQuery),
    Secrets { history: bool },
    Disk,
    Assets,
    Clean { ids: Vec<String> },
    Rescue { to: Folder },
    Hidden,
    Instructions,
    EditInstructions { action: InstructionAction, plan: String },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Finding {
    /// Whether the project at `path` may hold work that a scan does not count.
    Hides {
        path: String,
        work: bool,
    },
    Found {
        path: String,
        found: Found,
    },
    /// The last line. Only a clean, a rescue and an edit have a result of their own.
    Ended(Result<Option<JobResult>, JobFailure>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub roots: Vec<Folder>,
    pub cache: Option<Folder>,
    /// The projects to read. With none, the roots are searched.
    pub only: Option<Vec<Folder>>,
    /// Projects that need no reading, unless they are in `only`.
    pub known: Vec<Folder>,
    /// Projects that are only looked through.
    pub excluded: Vec<String>,
    /// Whether to bring the managed blocks of the projects that are read up to date.
    pub refreshes_blocks: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Line {
    /// A project that is about to be read.
    Begun(Folder),
    Read(Reading),
    /// A project that is there, and was not read.
    Passed(Folder),
    Done(Summary),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Reading {
    pub folder: Folder,
    /// The checkout, which the worker only passes on.
    pub facts: Box<RawValue>,
    pub standing: Standing,
    pub began: SystemTime,
    pub active_at: Timestamp,
    /// The folders in which a change to it would show.
    pub plan: Vec<(Folder, Role)>,
    /// Where its drive is mounted, if at or below a root.
    pub drive: Option<Folder>,
    /// How many projects have been found so far.
    pub total: u32,
    /// The files whose managed block was rewritten, or why none could be.
    pub refreshed: Result<Vec<String>, String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Summary {
    pub roots: Vec<Root>,
    /// After a search, the folders in which a new project is likely to appear.
    pub shelves: Vec<Folder>,
    pub processor_time: Duration,
}

/// A path that survives JSON even if it is not Unicode.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Spelling", into = "Spelling")]
pub struct Folder(pub PathBuf);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    Raw(OsString),
}

impl From<Folder> for Spelling {
    fn from(folder: Folder) -> Self {
        folder.0.into_os_string().into_string().map_or_else(Self::Raw, Self::Text)
    }
}

impl From<Spelling> for Folder {
    fn from(spelling: Spelling) -> Self {
        Self(match spelling {
            Spelling::Text(text) => text.into(),
            Spelling::Raw(raw) => raw.into(),
        })
    }
}
