//! The files that tell coding agents about a project. Their text never travels, only what they claim.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::git::Commit;
use crate::scan::Problem;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct ProjectInstructions {
    pub path: String,
    /// Those at the top first.
    pub files: Vec<InstructionFile>,
    /// By file and line.
    pub findings: Vec<InstructionFinding>,
    /// Files outside the project that agents read too, nearest first. They are not checked.
    pub inherited: Vec<InheritedFile>,
    /// The last 12 commits to the files at the top, newest first; null if there is no history to read.
    pub edits: Option<Vec<InstructionEdit>>,
    /// What each action would do. One with nothing to do is left out.
    pub plans: Vec<Plan>,
    pub problems: Vec<Problem>,
}

impl ProjectInstructions {
    pub fn plan(&self, action: InstructionAction) -> Option<&Plan> {
        self.plans.iter().find(|plan| plan.action == action)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InstructionFile {
    /// Relative to the project, with `/`.
    pub file: String,
    /// The file that it is a link to.
    pub link_to: Option<String>,
    /// Characters divided by 4; null if its text is counted under another name, or could not be read.
    pub tokens: Option<u32>,
    /// Null for a file below the top, and whenever `tokens` is.
    pub block: Option<BlockState>,
    /// How many paths, scripts, versions and variables were looked up.
    pub claims: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InstructionFinding {
    pub kind: FindingKind,
    pub file: String,
    pub line: u32,
    /// The path, command, version, variable or marker, as written.
    pub claim: String,
    /// What `fix` would write in its place.
    pub fix: Option<String>,
    /// The next step, in English.
    pub hint: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InheritedFile {
    /// Absolute.
    pub path: String,
    /// Null if it could not be read.
    pub tokens: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InstructionEdit {
    pub commit: Commit,
    pub files: Vec<String>,
}

/// A preview of an action.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Plan {
    pub action: InstructionAction,
    /// Stands for the files as they are and as they would be. A job gives it back.
    pub id: String,
    pub changes: Vec<FileChange>,
    /// Why it cannot be done. There are then no changes.
    pub obstacle: Option<PlanObstacle>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PlanObstacle {
    /// The cause, in English.
    pub error: String,
    /// The next step, in English.
    pub hint: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct FileChange {
    pub file: String,
    pub is_created: bool,
    pub replacements: Vec<Replacement>,
    /// What Hangar would write: the managed block, or a new file's import.
    pub lines: Vec<PlannedLine>,
    /// How many lines would leave the block.
    pub dropped: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Replacement {
    pub line: u32,
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PlannedLine {
    pub text: String,
    pub is_new: bool,
}

words! {
    pub enum FindingKind {
        MissingPath,
        MissingScript,
        WrongVersion,
        MissingVariable,
        BrokenBlock,
        #[serde(other)]
        Other,
    }

    pub enum BlockState {
        Absent,
        Current,
        /// It differs from what Hangar would write now.
        Stale,
        /// A marker has no partner.
        Broken,
        /// There is one, and the facts to compare it with could not be read.
        #[serde(other)]
        Unknown,
    }

    pub enum InstructionAction {
        /// Correct the findings that have one clear correction.
        Fix,
        /// Add the managed block, and the files if there are none.
        Init,
        /// Bring the managed block up to date.
        Sync,
    }
}
