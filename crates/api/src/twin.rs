//! How far the Twin has come, and its settings.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::notes::ProjectName;
use crate::programs::AgentProgram;

words! {
    /// The one thing to do next.
    pub enum TwinAction {
        /// Allow the grant `twin`.
        Allow,
        /// Talk to an agent, or read older history.
        Talk,
        /// Have the unread turns read.
        Observe,
        /// Have the new observations summed up.
        Synthesise,
        /// A study is under way.
        Wait,
        /// Sign or veto.
        Review,
        /// A TASTE.md has a problem.
        MendFile,
        /// Grade the drafts.
        Grade,
        #[serde(other)]
        Rest,
    }

    /// What would keep that from being done.
    pub enum TwinBlock {
        NoModel,
        CapReached,
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Twin {
    pub next: TwinAction,
    pub blocked_by: Option<TwinBlock>,
    /// The agents whose turns it may read, in some project at least.
    pub agents: Vec<AgentProgram>,
    /// Found under its grant, in the last 90 days.
    pub turns: u32,
    pub unread_turns: u32,
    pub observations: u32,
    /// Those that no synthesis has seen, and that one may.
    pub new_observations: u32,
    /// Criteria that wait for the owner, and those that agents get.
    pub waiting: u32,
    pub served: u32,
    /// How many projects get at least one.
    pub projects_reached: u32,
    pub characters: u32,
    pub most_characters: u32,
    /// The standing permission: an inference with enough support is served unsigned.
    pub auto_publish: bool,
    /// One for each machine in service.
    pub files: Vec<TasteFile>,
    /// The projects whose managed block holds the digest.
    pub digests: Vec<ProjectName>,
    pub ask: AskFigures,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TasteFile {
    pub machine: String,
    /// Whether an edit there is the owner's word. If not, it is a proposal.
    pub personal: bool,
    /// Whether the machine allows `write` jobs. If not, it has no file.
    pub writable: bool,
    pub path: Option<String>,
    /// Whether it was last read back holding just what is served.
    pub current: bool,
    /// In English.
    pub problem: Option<String>,
    pub synced_at: Option<Timestamp>,
}

/// Of agents' questions. The Lab's do not count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AskFigures {
    pub waiting: u32,
    pub drafted: u32,
    pub abstained: u32,
    pub graded: u32,
    pub agreed: u32,
    /// Drafted ÷ (drafted + abstained). Null while there is neither.
    pub coverage: Option<f64>,
    /// Agreed ÷ graded.
    pub fidelity: Option<f64>,
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TwinChange {
    pub auto_publish: Option<bool>,
    /// By slug.
    pub digests: BTreeMap<String, bool>,
    /// By the machine's name.
    pub personal: BTreeMap<String, bool>,
}
