//! Notes: short rules for coding agents, which only the owner can approve.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::agent_keys::Agent;
use crate::deliveries::UnitDelivery;
use crate::incidents::Incident;
use crate::predicates::Predicates;
use crate::provenance::Provenance;

pub const MAX_NOTE_CHARS: usize = 500;
pub const MAX_WHERE_CHARS: usize = 120;

words! {
    pub enum NoteState {
        /// It waits for the owner, and no agent sees it.
        Proposed,
        Approved,
        /// One of its grounds failed. No agent gets it until the owner approves it again.
        Challenged,
        /// Another note took its place.
        Superseded,
        Discarded,
        Withdrawn,
        /// Its text is gone.
        Purged,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    /// Whose word it is.
    pub enum Authority {
        /// The owner wrote it.
        OwnerInstruction,
        /// The owner approved words that were proposed.
        OwnerConfirmation,
        AgentReport,
        /// Hangar found it, and the owner has not approved it.
        Inference,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }
}

/// A project, as notes, tasks and the journal name it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ProjectName {
    pub slug: String,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Note {
    pub id: String,
    /// Every change raises it.
    pub revision: u32,
    pub state: NoteState,
    pub text: String,
    /// Where it was proposed or written; null for one that the owner wrote for all projects.
    pub project: Option<ProjectName>,
    /// Whether it is for all projects.
    pub everywhere: bool,
    /// A path or `dir/**`. A note with one sleeps until an agent works there.
    #[serde(rename = "where")]
    pub place: Option<String>,
    /// The last day, in UTC, on which agents get it.
    pub valid_until: Option<Date>,
    pub expired: bool,
    /// Whether it is marked approved without a matching row in the audit log. No agent gets it.
    pub unverified: bool,
    pub authority: Authority,
    /// Null if the owner wrote it, or Hangar found it.
    pub proposed_by: Option<Agent>,
    /// The token that made the last decision on it.
    pub decided_by: Option<String>,
    /// The id of the note that took its place.
    pub successor: Option<String>,
    pub created_at: Timestamp,
    pub changed_at: Timestamp,
    /// Given in the list of one project.
    #[serde(default)]
    pub last_delivery: Option<UnitDelivery>,
    #[serde(default)]
    pub predicates: Predicates,
    /// How many checks it has.
    #[serde(default)]
    pub checks: u32,
    /// Why it is challenged. Given in lists and histories.
    #[serde(default)]
    pub challenge: Option<Box<Incident>>,
    /// Set if Hangar found it. Given in lists and histories.
    #[serde(default)]
    pub provenance: Option<Box<Provenance>>,
}

/// How much of their room the approved notes of one project, or those for all projects, take.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Room {
    /// Of the notes without a `where`.
    pub characters: u32,
    pub most_characters: u32,
    /// Notes with a `where`.
    pub sleeping: u32,
    pub most_sleeping: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Proposal {
    #[serde(flatten)]
    pub note: Note,
    /// Up to three approved notes that share words with it, the most alike first.
    pub similar: Vec<Note>,
    /// Of the notes that it would join.
    pub room: Room,
    /// Whether it could be approved as it is.
    pub fits: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ProposalQuery {
    /// A slug.
    pub project: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProposalTotals {
    /// Proposals and challenged notes.
    pub waiting: u32,
    /// Decisions that a model found.
    #[serde(default)]
    pub decisions: u32,
    /// The Twin's that are not served.
    #[serde(default)]
    pub criteria: u32,
    /// Incidents without a verdict.
    #[serde(default)]
    pub incidents: u32,
    #[serde(default)]
    pub quarantined: bool,
    /// The worst of the catalog's and the projects', as last measured.
    #[serde(default)]
    pub quota: Option<crate::quota::QuotaLevel>,
}

/// What the owner changes while approving a note, or afterwards. An absent field stays.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NoteChange {
    /// The revision that the owner saw. If the note has another, nothing changes.
    pub revision: Option<u32>,
    /// Other words make a new note, with a new id, which takes this one's place.
    pub text: Option<String>,
    /// Empty for none.
    #[serde(rename = "where")]
    pub place: Option<String>,
    /// A date such as `2027-03-31`; empty for none.
    pub valid_until: Option<String>,
    pub everywhere: Option<bool>,
    /// The id of an approved note that this one supersedes.
    pub replaces: Option<String>,
    /// They take the place of both that it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicates: Option<Predicates>,
}

/// The owner's own note, which starts approved.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewNote {
    pub text: String,
    /// A slug. Give this or `everywhere`.
    #[serde(default)]
    pub project: Option<String>,
    #[serde(default)]
    pub everywhere: bool,
    #[serde(default, rename = "where")]
    pub place: Option<String>,
    /// A date such as `2027-03-31`.
    #[serde(default)]
    pub valid_until: Option<String>,
    /// The id of an approved note that this one supersedes.
    #[serde(default)]
    pub replaces: Option<String>,
    #[serde(default, skip_serializing_if = "Predicates::is_empty")]
    pub predicates: Predicates,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Seen {
    /// The revision that the owner saw. If there is another by now, nothing changes.
    pub revision: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct NoteQuery {
    /// A slug: that project's notes, and those for all projects.
    pub project: Option<String>,
    /// With true, only those for all projects; with false, only the rest.
    pub everywhere: Option<bool>,
    /// With true, the superseded, discarded, withdrawn and purged, in place of the approved.
    pub past: Option<bool>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct RoomQuery {
    /// A slug. Without it, the room of the notes for all projects.
    pub project: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NoteHistory {
    #[serde(flatten)]
    pub note: Note,
    /// Newest first.
    pub revisions: Vec<NoteRevision>,
    /// The notes whose place it took.
    pub predecessors: Vec<Note>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NoteRevision {
    pub revision: u32,
    pub state: NoteState,
    pub everywhere: bool,
    #[serde(rename = "where")]
    pub place: Option<String>,
    pub valid_until: Option<Date>,
    /// Null for an agent's proposal.
    pub decided_by: Option<String>,
    pub at: Timestamp,
}

/// The notes that a decision had changed, as they are after it was undone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Undone {
    pub items: Vec<Note>,
}
