//! The backups that the server keeps, and the restoring of one.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::forgetting::JournalFault;

words! {
    /// Why a backup was kept.
    pub enum BackupKind {
        Nightly,
        /// Taken before the schema was migrated.
        Upgrade,
        /// What a restore replaced.
        Replaced,
        Uploaded,
        #[serde(other)]
        Manual,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct KeptBackup {
    /// Its file's.
    pub name: String,
    pub kind: BackupKind,
    /// When it was put here.
    pub kept_at: Timestamp,
    pub bytes: u64,
    /// Whether it is of another catalog than the one that is served now.
    pub foreign: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BackupList {
    /// Newest first.
    pub items: Vec<KeptBackup>,
    /// On the server; null if it has none for this.
    pub folder: Option<String>,
    /// How many of each kind stay. With 0 the server takes none by itself.
    pub kept: u32,
}

/// What a backup says of itself, once its checksum has been found right.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BackupContents {
    pub taken_at: Timestamp,
    /// The release that took it.
    pub release: String,
    pub schema: i32,
    /// Tells one catalog from another.
    pub catalog: String,
    pub projects: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Restored {
    pub backup: BackupContents,
    /// The backup of what was there before.
    pub replaced: KeptBackup,
    /// How many later withdrawals and purges were done again.
    pub replayed: u32,
    /// Why memory is in quarantine now, if it is.
    pub quarantine: Option<JournalFault>,
}
