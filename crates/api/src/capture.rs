//! What a worker is allowed to read of agents' histories, and what it sends of them.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::consent::Grant;
use crate::facts::Fact;
use crate::programs::AgentProgram;
use crate::studies::TurnMark;

pub const MAX_BATCH_FACTS: usize = 1000;
pub const MAX_BATCH_SIGHTINGS: usize = 200;
pub const MAX_BATCH_TURNS: usize = 200;

/// Empty while no source is allowed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CapturePlan {
    /// The server's clock, by which every time here is told.
    pub now: Timestamp,
    /// All the machine's checkouts, so that a session is given to the nearest.
    pub checkouts: Vec<PlannedCheckout>,
    /// Only these may be opened.
    pub sources: Vec<SourcePlan>,
    /// Checkouts in which nothing is read for now, for the quota or a quarantine. Cursors stay.
    #[serde(default)]
    pub paused: Vec<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PlannedCheckout {
    pub id: i64,
    pub path: String,
    /// A slug.
    pub project: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SourcePlan {
    pub agent: AgentProgram,
    pub everywhere: Periods,
    /// The checkouts for which `everywhere` does not hold.
    pub exceptions: Vec<CheckoutPeriods>,
}

impl SourcePlan {
    pub fn periods(&self, checkout: i64) -> Periods {
        let own = self.exceptions.iter().find(|own| own.checkout == checkout);
        own.map_or(self.everywhere, |own| own.periods)
    }
}

/// Since when each purpose has been allowed without a break; null while it is not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Periods {
    /// Sightings, and the facts that are about receipts.
    pub receipts: Option<Timestamp>,
    /// All other facts.
    pub facts: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extract: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin: Option<Timestamp>,
}

impl Periods {
    pub fn of_turns(mut self, grant: Grant) -> Option<Timestamp> {
        *self.of_turns_mut(grant)?
    }

    /// None for a grant that reads no turns.
    pub fn of_turns_mut(&mut self, grant: Grant) -> Option<&mut Option<Timestamp>> {
        match grant {
            Grant::Extract => Some(&mut self.extract),
            Grant::Twin => Some(&mut self.twin),
            Grant::Source | Grant::Capture => None,
        }
    }

    /// The start of each that runs.
    pub fn beginnings(self) -> impl Iterator<Item = Timestamp> + Clone {
        let turns = Grant::OF_TURNS.map(|grant| self.of_turns(grant));
        [self.receipts, self.facts].into_iter().chain(turns).flatten()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CheckoutPeriods {
    pub checkout: i64,
    pub periods: Periods,
}

/// What was read of one session. Sending any of it again adds nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CaptureBatch {
    pub agent: AgentProgram,
    /// The agent's own id of the session, as its hooks give it: 1 to 128 of letters, digits and `_.:-`.
    pub session: String,
    /// The agent's release, as its history names it.
    #[serde(default)]
    pub version: Option<String>,
    pub checkout: i64,
    /// What it was read under. If the checkout's are others by now, it is `consent_required`.
    pub periods: Periods,
    /// The id of the running backfill job that read it.
    #[serde(default)]
    pub backfill: Option<i64>,
    #[serde(default)]
    pub facts: Vec<Fact>,
    /// Never from a subagent's history, or from turns that a handoff carried.
    #[serde(default)]
    pub sightings: Vec<Sighting>,
    /// Nor are these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<TurnMark>,
    /// Set if the history has been read for receipts to its end, with no record skipped.
    #[serde(default)]
    pub covered: Option<Covered>,
}

/// An offer of this time that has not been sighted is not in the history. By the server's clock.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Covered {
    pub from: Timestamp,
    pub until: Timestamp,
}

words! {
    /// Which hook's text a record says that it holds.
    pub enum Site {
        Start,
        Edit,
        /// The record names no event.
        AnyHook,
    }
}

/// An offer's markers at the place where an agent records what hooks add. Only hashes of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Sighting {
    pub contract: String,
    pub site: Site,
    /// The SHA-256 from the first marker to the last; null if one of them is missing.
    pub whole: Option<String>,
    /// The SHA-256 of each run of lines that has the shape of a unit.
    pub units: Vec<String>,
}

/// Measured without opening a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HistorySize {
    pub files: u32,
    pub bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SourcesReport {
    pub items: Vec<SourceSize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SourceSize {
    pub agent: AgentProgram,
    pub size: HistorySize,
}

/// History from before a grant. It is read for the purposes that are allowed now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BackfillRange {
    pub agent: AgentProgram,
    /// A slug. Without it, every project in which capture is allowed.
    #[serde(default)]
    pub project: Option<String>,
    /// The first and the last day, in UTC.
    pub from: Date,
    pub until: Date,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BackfillPlan {
    /// Confirms this preview, and no other.
    pub id: String,
    pub sessions: u32,
    pub bytes: u64,
    /// An estimate: one for each session and each grant that sends its turns to a model.
    pub model_calls: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Backfilled {
    pub sessions: u32,
    pub bytes: u64,
    /// Those that were stored already count too.
    pub facts: u32,
}
