//! A model's reading of a project's instruction files.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

words! {
    pub enum RemarkKind {
        Contradiction,
        Vague,
        /// At odds with the project's stack or commands.
        Outdated,
        Redundant,
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Review {
    pub model: String,
    pub files: Vec<String>,
    /// Whether only their start was sent.
    pub is_cut: bool,
    pub remarks: Vec<Remark>,
    /// Those that quoted what the files do not say.
    pub dropped: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Remark {
    pub kind: RemarkKind,
    pub file: String,
    pub line: u32,
    pub quote: String,
    pub advice: String,
}
