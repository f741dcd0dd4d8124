//! Where a read goes on. A cursor is stored, so it holds only numbers and hashes.

use serde::{Deserialize, Serialize};

use crate::RecordId;

/// The default is a transcript's start.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Cursor(pub(crate) Position);

impl Cursor {
    /// The same place, for a read that has no use for tool calls.
    pub fn without_calls(&self) -> Self {
        Self(match &self.0 {
            Position::Log(at) => Position::Log(LogPosition { waiting: Vec::new(), ..at.clone() }),
            other => other.clone(),
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "format")]
pub(crate) enum Position {
    #[default]
    #[serde(rename = "start")]
    Start,
    #[serde(rename = "log-1")]
    Log(LogPosition),
    #[serde(rename = "rows-1")]
    Rows(RowPosition),
    /// From a newer release. Its transcript counts as rewritten.
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LogPosition {
    pub offset: u64,
    /// Of the first bytes and those before `offset`. None at a boundary, before which nothing
    /// was read.
    pub fingerprint: Option<RecordId>,
    /// Set if `offset` is in the middle of a line that is being passed over.
    pub skipping: Option<Skip>,
    /// The calls that have no result yet. Their lines are read again.
    pub waiting: Vec<CallPlace>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Skip {
    /// It began before the boundary.
    Straddling,
    TooLong {
        start: u64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct CallPlace {
    pub id: RecordId,
    pub offset: u64,
    pub bytes: u64,
}

/// Times are in milliseconds. A row is written again as its tool runs, and so is read by the time
/// of its last change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RowPosition {
    /// The boundary: rows that were made up to this time are never read.
    pub floor: i64,
    pub changed: i64,
    /// SQLite's number of the last row that was read, among those of that time.
    pub row: i64,
}
