//! What was offered to agents, and whether their own records show that it arrived.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::contract::{ContractStatus, Coverage, Omission, Road, Snapshot, UnitRef};
use crate::hooks::{HookEvent, HookStatus};
use crate::notes::ProjectName;
use crate::programs::AgentProgram;

words! {
    /// Whether the server answered.
    pub enum Attempt {
        Sent,
        /// The asker had gone.
        Failed,
        #[serde(other)]
        Unknown,
    }

    /// From the least evidence to the most. None says that the agent obeyed.
    pub enum Reception {
        /// Its record cannot tell, or has not been read.
        Unknown,
        /// Its record was read, and does not hold it.
        NotObserved,
        /// Some units, or only the marker lines.
        Partial,
        Full,
    }

    /// Why a reception is unknown.
    pub enum Doubt {
        /// The agent's history may not be read.
        NotAllowed,
        /// That part of its history has not been read.
        NotRead,
        /// Its record does not tell this from what someone typed: MCP, or Gemini CLI.
        NoSite,
        /// It went to a subagent, or the hook named no session.
        NoSession,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }
}

/// One offer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = MemoryDelivery)]
pub struct Delivery {
    /// The contract's.
    pub id: String,
    pub project: ProjectName,
    pub road: Road,
    /// Null over MCP.
    pub event: Option<HookEvent>,
    /// The name of the program or, over MCP, of the key's agent.
    pub agent: String,
    pub machine: Option<String>,
    pub status: ContractStatus,
    pub units: u32,
    pub bytes: u32,
    pub attempt: Attempt,
    pub latency_ms: Option<u32>,
    pub reception: Reception,
    /// Set if the reception is unknown.
    pub doubt: Option<Doubt>,
    pub at: Timestamp,
}

/// An offer, as it concerns one unit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct UnitDelivery {
    #[serde(flatten)]
    pub unit: UnitRef,
    /// Never `partial`: a unit arrives whole or not at all.
    pub reception: Reception,
    pub delivery: Delivery,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DeliveryDetail {
    #[serde(flatten)]
    pub delivery: Delivery,
    /// Exactly what was offered. Null after 30 days, or a purge.
    pub text: Option<String>,
    pub content_hash: String,
    pub rendered_hash: String,
    pub items: Vec<OfferedUnit>,
    pub account: Account,
}

/// What an offer's contract said beside its units.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Account {
    pub coverage: Coverage,
    pub omissions: Vec<Omission>,
    pub manifest: Vec<UnitRef>,
    pub snapshot: Snapshot,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OfferedUnit {
    #[serde(flatten)]
    pub unit: UnitRef,
    pub reception: Reception,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct DeliveryQuery {
    /// A slug.
    pub project: Option<String>,
    /// Only the offers that held the note or decision with this id.
    pub unit: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ReceiptCounts {
    pub full: u32,
    pub partial: u32,
    pub not_observed: u32,
    pub unknown: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MemoryStatus {
    pub receipts: ReceiptCounts,
    pub facts: u32,
    /// Each program that a machine has, or whose hook has called from it. Whatever the project.
    pub agents: Vec<AgentStanding>,
}

/// What is known to work for one program on one machine. Each of the three is found out by itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AgentStanding {
    pub machine: String,
    pub agent: AgentProgram,
    /// As the machine last reported them; null if it has not.
    pub hooks: Option<HookStatus>,
    /// When a hook last asked for memory.
    pub invoked_at: Option<Timestamp>,
    /// The releases that its history names, the latest seen first.
    pub versions: Vec<AgentVersion>,
    /// The size of its history; null if the machine has not measured it.
    pub history: Option<crate::capture::HistorySize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AgentVersion {
    /// Null for the sessions whose history is unread, or names none.
    pub version: Option<String>,
    pub invoked_at: Option<Timestamp>,
    /// When an offer was last found whole in its record.
    pub verified_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct StatusQuery {
    /// A slug. Only its receipts and facts are counted.
    pub project: Option<String>,
}
