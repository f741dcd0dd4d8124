//! Calls to models: the ledger that each is reserved in, and its caps.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub const MAX_CAP: u32 = 100_000;
pub const HISTORY_DAYS: usize = 30;

words! {
    /// What a call is for. Each has its own daily cap.
    pub enum CallFamily {
        Read,
        Look,
        Memory,
        Ask,
        Rehearse,
        Episodes,
        /// A project's description, or a review of its instructions.
        Card,
        App,
        Handoff,
    }

    /// Who set a cap. The first of these that has a say decides.
    pub enum CapSource {
        Pause,
        /// `HANGAR_CAP_…`, on the server.
        Environment,
        Owner,
        Factory,
    }

    pub enum CallState {
        Reserved,
        Sent,
        /// The provider answered, or refused.
        Completed,
        /// It may have been billed.
        Uncertain,
        /// It never left its machine, and does not count.
        Released,
    }
}

impl CallFamily {
    pub fn factory_cap(self) -> u32 {
        match self {
            Self::Read => 300,
            Self::Card => 100,
            Self::Look | Self::Ask | Self::Rehearse | Self::Episodes | Self::App => 20,
            Self::Memory => 12,
            Self::Handoff => 10,
        }
    }

    pub fn variable(self) -> String {
        format!("HANGAR_CAP_{}", self.to_string().to_uppercase())
    }

    /// How many of a day's calls may go to work that no one asked for: in all, and in one project.
    pub fn automatic_share(self, cap: u32) -> Option<(u32, u32)> {
        match self {
            Self::Memory => Some((4, 2)),
            Self::Read => Some((6, 4)),
            Self::Look => Some((cap / 2, cap / 2)),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ConnectedModel {
    pub provider: String,
    pub model: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewCall {
    pub family: CallFamily,
    #[serde(flatten)]
    pub to: ConnectedModel,
    /// The machine's. It becomes the catalog's, if that has none yet.
    #[serde(default)]
    pub time_zone: Option<String>,
    /// How many more calls the same piece of work needs. Without room for them, this is refused.
    #[serde(default)]
    pub following: u32,
    /// The study that it is for.
    #[serde(default)]
    pub job: Option<HeldJob>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HeldJob {
    pub id: i64,
    pub attempt: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReservedCall {
    pub id: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CallUpdate {
    pub state: CallState,
    #[serde(flatten)]
    pub tokens: Tokens,
}

/// Null where the provider did not say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Tokens {
    pub input_tokens: Option<u32>,
    pub output_tokens: Option<u32>,
}

/// What a million tokens cost, in whichever currency the owner has in mind.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rate {
    pub input: f64,
    pub output: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Spend {
    pub paused: bool,
    /// Where a day begins and ends.
    pub time_zone: String,
    pub resets_at: Timestamp,
    pub families: Vec<FamilySpend>,
    /// The last 30, ending with today.
    pub days: Vec<DaySpend>,
    /// Over those days, most calls first.
    pub models: Vec<ModelSpend>,
    /// Those that have a model, and allow `model` jobs.
    pub machines: Vec<ModelMachine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FamilySpend {
    pub family: CallFamily,
    /// Today.
    pub used: u32,
    pub cap: u32,
    pub set_by: CapSource,
    /// The owner's setting, even while something overrules it.
    pub own_cap: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DaySpend {
    pub date: Date,
    pub calls: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ModelSpend {
    pub model: String,
    pub calls: u32,
    /// The calls whose tokens are not known, and so are in no figure below.
    pub unmetered: u32,
    /// Null if no call was metered.
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub rate: Option<Rate>,
    /// Null without a rate, or without tokens.
    pub cost: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ModelMachine {
    pub name: String,
    pub online: bool,
    #[serde(flatten)]
    pub connected: ConnectedModel,
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpendChange {
    pub paused: Option<bool>,
    pub time_zone: Option<String>,
    /// By family: 0 to 100,000 calls a day, or null for the factory's.
    pub caps: BTreeMap<String, Option<u32>>,
    /// By model: a `Rate`, or null to remove it.
    #[schema(value_type = Object)]
    pub rates: BTreeMap<String, Option<Rate>>,
}
