//! Unbacked work, saved to a file that git or tar can restore.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A file that was written and then verified.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rescued {
    /// The project's folder.
    pub project: String,
    /// Absolute.
    pub file: String,
    pub format: RescueFormat,
    pub bytes: u64,
    pub holds: RescueContents,
    pub left_out: Vec<LeftOut>,
    /// Commands for that machine's shell, in order, that make the project again in a new folder.
    pub restore: Vec<String>,
}

words! {
    pub enum RescueFormat {
        /// A git bundle.
        Bundle,
        /// A gzipped tar archive.
        Archive,
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct RescueContents {
    pub branches: u32,
    pub tags: u32,
    pub stashes: u32,
    /// Files with uncommitted changes.
    pub uncommitted: u32,
    /// Untracked files or, in an archive, all files.
    pub files: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LeftOut {
    /// Relative to the project, with `/`.
    pub path: String,
    pub reason: LeftOutReason,
}

words! {
    pub enum LeftOutReason {
        /// Git ignores it.
        Ignored,
        Regenerable,
        /// Another repository, which needs a rescue of its own.
        Repository,
        /// History that a shallow or partial clone never fetched.
        NotFetched,
        /// Content that Git LFS keeps outside the repository's objects.
        LargeFileStorage,
        /// A socket, a device or the like.
        Special,
        /// Its content is in the cloud.
        Placeholder,
        Unreadable,
        #[serde(other)]
        Other,
    }
}
