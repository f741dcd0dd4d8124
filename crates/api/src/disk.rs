//! What projects take on disk, and what of that can be made again.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::risk::Backup;
use crate::scan::Problem;

/// Hard links count once, and a project nested in this one counts as its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct ProjectDisk {
    pub path: String,
    pub bytes: u64,
    /// The part of `bytes` that its repository takes.
    pub git_bytes: u64,
    /// Largest first.
    pub regenerable: Vec<Regenerable>,
    /// When it was last worked on.
    pub touched_at: Option<Timestamp>,
    /// Its linked worktrees, wherever they are.
    pub worktrees: Vec<Worktree>,
    /// With any, sizes are a floor.
    pub problems: Vec<Problem>,
}

impl ProjectDisk {
    pub fn regenerable_bytes(&self) -> u64 {
        self.regenerable.iter().fold(0, |sum, folder| sum.saturating_add(folder.bytes))
    }
}

/// A folder that a tool makes again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Regenerable {
    /// Stands for it in a `clean` job, which holds no path.
    pub id: String,
    /// Absolute.
    pub path: String,
    pub bytes: u64,
    /// Such as `npm` or `Cargo`; null if nothing says.
    pub tool: Option<String>,
    /// The command that makes it again, run in its parent folder; null if nothing says.
    pub restore: Option<String>,
    pub ground: Ground,
    /// The file that names its tool, such as `pnpm-lock.yaml`, relative to the project.
    pub evidence: Option<String>,
}

words! {
    /// Why a folder counts as regenerable.
    pub enum Ground {
        /// Only a tool makes a folder of this name.
        Name,
        /// It has the name of build output, and git ignores it.
        Ignored,
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Worktree {
    pub path: String,
    /// Null on a detached HEAD.
    pub branch: Option<String>,
    /// The id of the agent whose folder or branch it is named like, if any.
    pub agent: Option<String>,
    /// Null if its folder is gone.
    pub bytes: Option<u64>,
    pub touched_at: Option<Timestamp>,
    pub backup: Backup,
    /// A count that could not be read is null.
    pub unpushed: Option<u32>,
    pub uncommitted: Option<u32>,
    pub untracked: Option<u32>,
    /// The command that removes it; null unless that would lose nothing.
    pub remove: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Cleaned {
    pub freed_bytes: u64,
    pub removed: Vec<Regenerable>,
    /// Folders that were asked for and are still there, whole or in part.
    pub kept: Vec<Kept>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Kept {
    /// Absolute.
    pub path: String,
    /// In English.
    pub cause: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DiskTotals {
    pub checkouts: u32,
    /// Those that have been measured, which the sizes cover.
    pub measured: u32,
    pub bytes: u64,
    pub regenerable_bytes: u64,
    pub worktrees: u32,
}
