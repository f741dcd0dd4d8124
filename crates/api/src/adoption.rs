//! Proposing the rules that already stand in instruction files. It needs no model.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Of one machine.
pub const MAX_FOUND_RULES: usize = 2000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FoundRule {
    pub text: String,
    /// Null for an agent's own file that holds in all projects.
    pub checkout: Option<i64>,
    /// From its project's top, or from the home folder.
    pub file: String,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Adopted {
    /// One that stands in several projects counts once.
    pub found: u32,
    pub proposed: u32,
    /// Already held, waiting or rejected.
    pub repeats: u32,
    /// Held back to keep the Inbox short. Asking again brings the next.
    pub left: u32,
}
