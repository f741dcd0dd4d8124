//! One conversation in an agent's store.

use std::path::{Path, PathBuf};
use std::time::Instant;

use hangar_api::facts::Lifecycle;
use hangar_api::programs::AgentProgram;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::agents::{claude, codex, gemini, opencode};
use crate::cursor::{LogPosition, Position, RowPosition};
use crate::log::{self, Dialect, replay};
use crate::{Conversation, Cursor, Detail, Error, Event, EventKind, RecordId};

const LONGEST_SESSION_ID: usize = 128;

#[derive(Debug, Clone)]
pub struct Transcript {
    pub agent: AgentProgram,
    /// Stays the same while the transcript lasts.
    pub key: RecordId,
    /// Its own file, or the database that holds it.
    pub file: PathBuf,
    /// The file's stem, or the session's id in the database.
    pub(crate) name: String,
    /// As it was when it was listed.
    pub mark: Mark,
}

/// Changes when a transcript does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// 0 for a session in a database.
    pub(crate) bytes: u64,
    pub modified: Timestamp,
}

/// What a transcript's first records say of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Head {
    /// As the agent's hooks give it. A subagent's is that of the session which started it.
    pub session: String,
    pub folder: PathBuf,
    pub version: Option<String>,
    /// By this machine's clock.
    pub started_at: Option<Timestamp>,
    pub is_subagent: bool,
    /// Whether it begins with turns that Hangar carried over from another conversation.
    pub is_copy: bool,
    /// Whether the agent began it with the turns of another, stamped with the time of that.
    pub is_fork: bool,
    /// Whether it declares a format that this release does not know.
    pub is_too_new: bool,
    /// The size of the whole transcript.
    pub bytes: u64,
    /// What it took to learn this.
    pub bytes_read: u64,
}

impl Head {
    /// Whether Hangar itself held it, with the agent as its model.
    pub fn is_model_call(&self) -> bool {
        self.folder.ends_with(crate::stamp::CALLS_FOLDER)
    }
}

/// A read takes one record at least, and stops at the first that reaches either limit.
#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub bytes: u64,
    pub deadline: Option<Instant>,
}

impl Limit {
    pub const NONE: Self = Self { bytes: u64::MAX, deadline: None };

    pub(crate) fn is_reached(self, bytes: u64) -> bool {
        bytes >= self.bytes || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

#[derive(Debug)]
pub struct Reading {
    pub cursor: Cursor,
    pub bytes: u64,
    pub stop: Stop,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    End,
    /// The last record is still being written.
    Unfinished,
    Limit,
    /// It is not what the cursor was made for. Nothing was read, and the cursor is now at its end.
    Rewritten,
}

impl Transcript {
    /// Whether it may be this session's, going by its name alone.
    pub fn is_named_for(&self, session: &str, hint: Option<&Path>) -> bool {
        let in_name = match self.agent {
            AgentProgram::Gemini => session.get(..8).unwrap_or(session),
            _ => session,
        };
        hint == Some(&self.file) || (!session.is_empty() && self.name.ends_with(in_name))
    }

    /// The boundary after all that it held at `mark`. It opens nothing.
    pub fn cursor_after(&self, mark: Mark) -> Cursor {
        Cursor(match self.dialect() {
            Some(_) => Position::Log(LogPosition { offset: mark.bytes, ..LogPosition::default() }),
            None => Position::Rows(RowPosition {
                floor: mark.modified.as_millisecond(),
                ..RowPosition::default()
            }),
        })
    }

    /// None while it does not say whose session it is, and in which folder.
    pub fn head(&self) -> Result<Option<Head>, Error> {
        self.read_head(false)
    }

    /// The same, twice as fast for a database, whose pages then count as this process's memory.
    pub fn head_in_haste(&self) -> Result<Option<Head>, Error> {
        self.read_head(true)
    }

    fn read_head(&self, may_map: bool) -> Result<Option<Head>, Error> {
        let head = match self.dialect() {
            Some(dialect) => log::head(&self.file, dialect).map_err(|it| self.file_error(it))?,
            None => opencode::head(&self.file, &self.name, may_map)
                .map_err(|it| self.database_error(it))?,
        };
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_.:-".contains(&byte);
        Ok(head.filter(|Head { session, folder, .. }| {
            (1..=LONGEST_SESSION_ID).contains(&session.len())
                && session.bytes().all(is_plain)
                && !folder.as_os_str().is_empty()
        }))
    }

    /// Gives `sink` the events from `cursor` on. Reads of any size give the same events.
    pub fn read(
        &self,
        head: &Head,
        cursor: &Cursor,
        limit: Limit,
        mut sink: impl FnMut(Event<'_>),
    ) -> Result<Reading, Error> {
        let mut emit = |event: Event<'_>| {
            if !(head.is_subagent && matches!(event.kind, EventKind::Hook { .. })) {
                sink(event);
            }
        };
        if cursor.0 == Position::Start {
            let (id, stage) = match head.is_subagent {
                true => (RecordId::of(&self.name), Lifecycle::SubagentStart),
                false => (RecordId::of("start"), Lifecycle::Start),
            };
            emit(Event::new(id, head.started_at, EventKind::Lifecycle(stage)));
        }
        let mut read_log = |dialect, from| {
            let reading = log::read(&self.file, dialect, head, from, limit, &mut emit);
            reading.map_err(|cause| self.file_error(cause))
        };
        let from = match (self.dialect(), &cursor.0) {
            (Some(dialect), Position::Start) => return read_log(dialect, LogPosition::default()),
            (Some(dialect), Position::Log(from)) => return read_log(dialect, from.clone()),
            (None, Position::Start) => RowPosition::default(),
            (None, Position::Rows(from)) => *from,
            _ => {
                let cursor = self.cursor_after(self.mark);
                return Ok(Reading { cursor, bytes: 0, stop: Stop::Rewritten });
            }
        };
        // A copy's session is dated after the turns that it was given.
        let carried = head.started_at.filter(|_| head.is_copy).map_or(0, |it| it.as_millisecond());
        let from = RowPosition { floor: from.floor.max(carried), ..from };
        let reading = opencode::read(&self.file, &self.name, from, limit, &mut emit);
        reading.map_err(|cause| self.database_error(cause))
    }

    /// All of it, carried turns included.
    pub fn conversation(&self, detail: Detail) -> Result<Conversation, Error> {
        match self.dialect() {
            Some(it) => replay::whole(&self.file, it, detail).map_err(|it| self.file_error(it)),
            None => opencode::replay::whole(&self.file, &self.name, detail)
                .map_err(|cause| self.database_error(cause)),
        }
    }

    /// Its first words, its title and how it ended, at a cost that its size does not change.
    pub fn glance(&self) -> Result<Conversation, Error> {
        match self.dialect() {
            Some(it) => replay::ends(&self.file, it).map_err(|it| self.file_error(it)),
            None => opencode::replay::ends(&self.file, &self.name)
                .map_err(|cause| self.database_error(cause)),
        }
    }

    /// For one without a head: whether it holds messages all the same.
    pub fn holds_messages(&self) -> bool {
        self.dialect().is_some() && replay::holds_messages(&self.file).unwrap_or(false)
    }

    /// Whether its name allows that its session's id holds `part`.
    pub fn may_have_in_id(&self, part: &str) -> bool {
        self.agent == AgentProgram::Gemini || self.name.contains(part)
    }

    /// None for a database.
    fn dialect(&self) -> Option<&'static dyn Dialect> {
        match self.agent {
            AgentProgram::ClaudeCode => Some(&claude::Claude),
            AgentProgram::Codex => Some(&codex::Codex),
            AgentProgram::Gemini => Some(&gemini::Gemini),
            AgentProgram::Opencode => None,
        }
    }

    fn file_error(&self, cause: std::io::Error) -> Error {
        Error::File { path: self.file.clone(), cause }
    }

    fn database_error(&self, cause: rusqlite::Error) -> Error {
        Error::Database { path: self.file.clone(), cause }
    }
}
