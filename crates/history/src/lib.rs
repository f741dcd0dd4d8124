//! Readers of the coding agents' histories, and the typed facts in them.
//!
//! [`Stores`] lists transcripts, a [`Transcript`] is read into [`Event`]s that are alike for every
//! agent, and a [`Harvest`] keeps of those only what may leave the machine. For a handoff, the
//! same records are read into a whole [`Conversation`].
//!
//! Nothing here writes to a history, uses the network or decides what may be read.

mod agents;
mod conversation;
mod cursor;
mod event;
mod facts;
mod json;
mod log;
mod speech;
pub mod stamp;
mod store;
#[cfg(test)]
mod tests;
mod transcript;

use std::path::PathBuf;

pub use agents::gemini::places as gemini_places;
pub use agents::patch::PATCH_HEADINGS;
pub use conversation::{Conversation, Detail, Step, Tool};
pub use cursor::Cursor;
pub use event::{Call, Ending, Event, EventKind, RecordId, ToolUse};
pub use facts::{Gathered, Harvest, Locate};
pub use json::Text;
pub use speech::{Speech, Spoken};
pub use store::Stores;
pub use transcript::{Head, Limit, Mark, Reading, Stop, Transcript};

/// A longer record is skipped, and leaves a gap.
pub const LONGEST_RECORD: usize = 512 << 10;
/// The largest transcript that is handed off.
pub const LARGEST_CONVERSATION: u64 = 64 << 20;
/// The most that a read passes its limit by, in order to end on a whole record.
pub const OVERSHOOT: u64 = 2 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{}` cannot be read: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error("`{}` cannot be read as OpenCode's database: {cause}", path.display())]
    Database { path: PathBuf, cause: rusqlite::Error },
}

impl Error {
    /// Whether the database lacks a table or a column that this release reads.
    pub fn is_other_format(&self) -> bool {
        matches!(self, Self::Database { cause, .. } if cause.to_string().contains("no such "))
    }
}
