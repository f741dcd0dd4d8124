//! What a machine and the server say to each other about TASTE.md.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub const MAX_TASTE_BYTES: u64 = 1 << 20;
pub const MAX_TASTE_LINES: usize = 1000;
/// Of the criteria for all projects, and those of the project that has most.
pub const TASTE_CHARS: u32 = 3000;

/// One bullet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct TasteLine {
    /// The heading above it.
    pub topic: Option<String>,
    /// What follows `only in`.
    pub project: Option<String>,
    pub text: String,
    /// From its comment.
    pub id: Option<String>,
}

/// The file as it stands. Its other text stays on the machine.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct TasteReport {
    pub path: String,
    /// The SHA-256 of its bytes. Null if it is missing or empty, which vetoes nothing.
    pub hash: Option<String>,
    /// That of the write which it descends from.
    pub edition: Option<i64>,
    pub lines: Vec<TasteLine>,
    /// Why it could not be read or written, in English. Nothing changes then.
    pub fault: Option<String>,
}

/// What would bring that very file in line with the catalog.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct TasteOrders {
    pub edition: i64,
    /// By their places in the report.
    pub replaced: Vec<Replaced>,
    pub added: Vec<TasteLine>,
    /// What of the file was not taken, in English. Those lines stay in it.
    pub problem: Option<String>,
    pub digests: Vec<Digest>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Replaced {
    pub index: u32,
    /// Null to remove it.
    pub by: Option<TasteLine>,
}

/// What a checkout's managed block says of taste.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Digest {
    pub path: String,
    /// Empty once its project has opted out.
    pub lines: Vec<String>,
}
