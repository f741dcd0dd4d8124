//! Hooks: how they stand on a machine, and what one asks of the server.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::programs::AgentProgram;

/// What a start offer leaves free of its limit, in bytes, for the line that dates a kept copy.
pub const DATE_LINE_BYTES: usize = 200;

words! {
    pub enum HookEvent {
        Start,
        Resume,
        Clear,
        Compact,
        Edit,
    }

    /// How a hook's folder was recognised.
    pub enum Recognition {
        /// It is in one of the machine's checkouts.
        Checkout,
        /// The catalog does not have the folder, but has a project with its remote.
        Remote,
        /// The owner has excluded its project.
        Excluded,
        #[serde(other)]
        Unknown,
    }

    pub enum HookState {
        NotInstalled,
        Installed,
        /// Some are missing, or they start a program that is no longer there.
        Broken,
        /// Codex skips them until the owner trusts them.
        AwaitingTrust,
        /// The agent's own settings switch hooks off.
        Disabled,
        /// Its settings cannot be read, or another program's hook is in the place.
        Blocked,
        /// One from a newer release.
        #[serde(other)]
        Other,
    }

    pub enum HookAction {
        Install,
        Remove,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HookRequest {
    pub agent: AgentProgram,
    pub event: HookEvent,
    /// The agent's own id of the session. Without it, no receipt can be found.
    #[serde(default)]
    pub session: Option<String>,
    /// The agent's own id of the subagent that the answer goes to.
    #[serde(default)]
    pub subagent: Option<String>,
    /// The agent's working folder: absolute, with links resolved.
    pub folder: String,
    /// The repository that holds `folder`.
    #[serde(default)]
    pub repository: Option<HookRepository>,
    /// What an edit touches: absolute, with links resolved. Those outside the project are ignored.
    #[serde(default)]
    pub files: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HookRepository {
    /// Its top folder.
    pub top: String,
    /// For a linked worktree, the top folder of the main one.
    #[serde(default)]
    pub main: Option<String>,
    /// Never with credentials.
    #[serde(default)]
    pub remote: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HookReply {
    pub recognition: Recognition,
    /// The top folder of the project, on the asking machine.
    pub folder: Option<String>,
    /// Null outside a project, and for an edit that wakes no new note.
    pub offer: Option<HookOffer>,
    /// When it changes, every copy that the machine has kept must go.
    #[serde(default)]
    pub copies_mark: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HookOffer {
    pub id: String,
    /// To be passed on unchanged. It is within the agent's own limit.
    pub text: String,
    /// Whether a copy may be served later. One that says "unavailable" may not.
    pub may_keep: bool,
    /// What must be cut from a copy that is served later.
    #[serde(default)]
    pub expiring: Vec<Expiring>,
}

/// The UTF-8 bytes `[start, end)` of a unit that ends with `last_day`, in UTC.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Expiring {
    pub start: u32,
    pub end: u32,
    pub last_day: Date,
}

/// One program's hooks on one machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HookStatus {
    pub agent: AgentProgram,
    /// Whether the program seems to be on the machine.
    pub found: bool,
    pub state: HookState,
    /// The file that holds them, or would.
    pub file: String,
    /// Why they do not work and what to do, in English.
    #[serde(default)]
    pub problem: Option<String>,
    /// How often a hook got no answer in the last seven days.
    #[serde(default)]
    pub misses: u32,
    #[serde(default)]
    pub last_miss_at: Option<Timestamp>,
}

/// It replaces what the machine said of these programs before.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HooksReport {
    pub items: Vec<HookStatus>,
}

/// One repository's `post-commit` hook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CommitHookStatus {
    pub state: HookState,
    pub file: String,
    /// Why it does not work and what to do, in English.
    #[serde(default)]
    pub problem: Option<String>,
}
