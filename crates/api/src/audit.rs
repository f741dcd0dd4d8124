//! The audit log: a chain of hashes over the owner's decisions.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AuditRow {
    /// From 1, without gaps.
    pub sequence: i64,
    pub at: Timestamp,
    /// A token's label and id or, for an unknown token, the address that it came from.
    pub actor: String,
    /// Such as `note.approve`.
    pub operation: String,
    /// A note's id, or a route.
    pub target: String,
    /// JSON, as it was hashed. It never holds a note's text.
    pub details: String,
    pub previous_hash: String,
    pub hash: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct AuditQuery {
    /// Only the rows about this.
    pub target: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

words! {
    pub enum AuditFaultKind {
        /// The row does not match its hash, or the hash that was kept of it.
        Altered,
        Missing,
        /// It is sound, but belongs at another place.
        Reordered,
        /// It and all rows after it are gone.
        CutOff,
        /// A note is marked approved, and no row says so.
        UnverifiedNote,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AuditFault {
    pub kind: AuditFaultKind,
    /// The row at fault; null for a note.
    pub sequence: Option<i64>,
    /// The id of the note at fault.
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Verification {
    /// The rows that are sound, up to the first that is not.
    pub rows: i64,
    /// The chain's first fault, then each note at fault.
    pub findings: Vec<AuditFault>,
    /// The last row whose hash is also kept outside the database. The loss of later ones would not show.
    pub anchored: Option<i64>,
    /// Why no hash can be kept or read there, in English.
    pub anchor_problem: Option<String>,
}
