//! The way from an empty catalog to working memory.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::deliveries::AgentStanding;
use crate::programs::AgentProgram;
use crate::spend::ModelMachine;

words! {
    /// In order.
    pub enum BridgeStep {
        /// A project is in the catalog.
        Project,
        /// A machine has a model, with its key.
        Model,
        /// An agent's key has been used.
        Agent,
        /// Each agent that a machine has found has its hooks.
        Hooks,
        /// An agent's history is read for receipts and activity.
        Sessions,
    }

    pub enum StepState {
        Done,
        /// The first that is not done.
        Next,
        Waiting,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Bridge {
    pub steps: Vec<StepStanding>,
    pub projects: u32,
    pub models: Vec<ModelMachine>,
    /// Keys of agents that are not revoked, and those of them that have been used.
    pub keys: u32,
    pub used_keys: u32,
    /// Those that are found, on each machine.
    pub agents: Vec<AgentStanding>,
    /// Those of them whose history is not yet read for activity in all projects.
    pub unread: Vec<AgentProgram>,
    pub journal_entries: u32,
    /// Approved notes and active decisions.
    pub rules: u32,
    /// In the Inbox.
    pub waiting: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StepStanding {
    pub step: BridgeStep,
    pub state: StepState,
}
