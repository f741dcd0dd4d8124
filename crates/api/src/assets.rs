//! Images, sounds, fonts and the like that no source refers to.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scan::Problem;
use crate::skipped::Skipped;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct ProjectAssets {
    pub path: String,
    /// Largest first.
    pub unused: Vec<Asset>,
    /// Assets that were looked for.
    pub checked: u32,
    /// Folders whose files are named by a pattern or loaded whole, and so all count as used.
    pub exempt_folders: Vec<String>,
    /// Assets that were not judged, and sources that were not read.
    pub skipped: Vec<Skipped>,
    pub problems: Vec<Problem>,
}

impl ProjectAssets {
    pub fn unused_bytes(&self) -> u64 {
        self.unused.iter().fold(0, |sum, asset| sum.saturating_add(asset.bytes))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Asset {
    /// Relative to the project, with `/`.
    pub file: String,
    pub kind: AssetKind,
    pub bytes: u64,
}

words! {
    pub enum AssetKind {
        Image,
        Audio,
        Video,
        Font,
        Animation,
        Model,
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AssetTotals {
    pub checkouts: u32,
    /// Those that have been checked.
    pub checked: u32,
    pub unused: u32,
    pub unused_bytes: u64,
}
