//! A conversation as every agent's history tells it.

use std::fmt;
use std::hash::Hash;

use hangar_api::capture::Site;
use hangar_api::facts::{EditChange, Lifecycle, ToolKind};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use crate::Text;
use crate::json::Raw;

/// The same whenever a record is read. It is a hash, so it repeats nothing that the record holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RecordId(u64);

impl RecordId {
    pub fn of(name: impl AsRef<[u8]>) -> Self {
        Self(0).and(name)
    }

    /// The id of something inside this record.
    pub fn and(self, name: impl AsRef<[u8]>) -> Self {
        Self(XxHash3_128::oneshot_with_seed(self.0, name.as_ref()) as u64)
    }

    pub(crate) fn nth(self, index: u64) -> Self {
        self.and(index.to_le_bytes())
    }
}

impl fmt::Display for RecordId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// An agent that rewrites its records may give one event again, under the same id.
#[derive(Debug)]
pub struct Event<'a> {
    pub id: RecordId,
    /// By this machine's clock.
    pub at: Option<Timestamp>,
    /// The release that wrote it, if each record names one.
    pub version: Option<&'a str>,
    pub kind: EventKind<'a>,
}

impl<'a> Event<'a> {
    pub(crate) fn new(id: RecordId, at: Option<Timestamp>, kind: EventKind<'a>) -> Self {
        Self { id, at, version: None, kind }
    }
}

#[derive(Debug)]
pub enum EventKind<'a> {
    /// In the user's role, less what the agent marks as its own.
    Prompt(Text<'a>),
    Reply(Text<'a>),
    /// From the one place where the agent records what a hook added. Never a subagent's.
    Hook {
        site: Site,
        text: Text<'a>,
    },
    /// Given when the call has ended.
    Tool(ToolUse<'a>),
    Lifecycle(Lifecycle),
    /// A record that is too long to read.
    Gap {
        bytes: u64,
    },
}

#[derive(Debug)]
pub struct ToolUse<'a> {
    pub call: Call,
    pub ending: Ending,
    pub output: Text<'a>,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub tool: ToolKind,
    /// As the agent gave them, so they may be relative.
    pub paths: Vec<String>,
    /// Where it ran, which the paths are relative to, if not in the session's folder.
    pub folder: Option<String>,
    pub change: EditChange,
    /// A shell's command line.
    pub command: Option<String>,
}

impl Call {
    pub(crate) fn new(tool: ToolKind) -> Self {
        let change = if tool == ToolKind::Edit { EditChange::Modify } else { EditChange::Unknown };
        Self { tool, paths: Vec::new(), folder: None, change, command: None }
    }

    /// One that names a single file or folder, if `path` is a string.
    pub(crate) fn on(tool: ToolKind, path: Raw) -> Self {
        Self { paths: Vec::from_iter(path.owned()), ..Self::new(tool) }
    }

    pub(crate) fn shell(command: Option<String>) -> Self {
        Self { command, ..Self::new(ToolKind::Shell) }
    }

    /// One that changes several files, each in its own way.
    pub(crate) fn patch(files: impl IntoIterator<Item = (String, EditChange)>) -> Self {
        let (paths, changes): (Vec<_>, Vec<_>) = files.into_iter().unzip();
        let shared = changes.first().filter(|first| changes.iter().all(|it| it == *first));
        let change = shared.copied().unwrap_or(EditChange::Unknown);
        Self { paths, change, ..Self::new(ToolKind::Patch) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    /// A command ran, and its exit code was not 0.
    ExitedBadly,
    /// The tool did not do its work, or was not allowed to.
    Failed,
    Interrupted,
    /// A command goes on in the background, or its record has no exit code.
    Unknown,
}

impl Ending {
    pub(crate) fn of_exit(code: Option<i64>) -> Self {
        match code {
            Some(0) => Self::Succeeded,
            Some(_) => Self::ExitedBadly,
            None => Self::Unknown,
        }
    }
}

pub(crate) type Emit<'e> = &'e mut dyn FnMut(Event<'_>);
