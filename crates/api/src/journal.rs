//! What agents say they did.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::agent_keys::Agent;
use crate::notes::ProjectName;

words! {
    pub enum EntryKind {
        Change,
        Decision,
        Note,
        Blocker,
    }
}

/// An agent's own words, with any key in them masked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JournalEntry {
    pub id: String,
    pub project: ProjectName,
    pub agent: Agent,
    /// The same for all entries of one stretch of work.
    pub session: i64,
    pub kind: EntryKind,
    pub summary: String,
    pub details: Option<String>,
    pub files: Vec<String>,
    pub at: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct JournalQuery {
    /// A slug.
    pub project: Option<String>,
    /// Whole words and quoted phrases, all of which must occur. Case and accents do not matter.
    pub q: Option<String>,
    pub kind: Option<EntryKind>,
    /// An agent's name.
    pub agent: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
