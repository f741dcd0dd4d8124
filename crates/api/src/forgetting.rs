//! Withdrawing and purging, and the quarantine that holds while past deletions are in doubt.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::programs::AgentProgram;

words! {
    pub enum DeletionAction {
        /// No agent or export gets it again. Its bytes stay.
        Withdraw,
        /// The same, and its text goes from the database. Its id stays.
        Purge,
    }

    pub enum ItemKind {
        Note,
        Decision,
        Commitment,
        Entry,
        Task,
        Session,
        Criterion,
        Observation,
        Question,
        Critique,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    /// Why something related is left as it is.
    pub enum Retention {
        /// It took the target's place, or the target took its.
        OtherVersion,
        /// It was written apart from the target, and holds the same words.
        SameWords,
        /// It came from the project, and now holds for all projects.
        AllProjects,
        /// It was found in the target, and the owner has approved it or another source backs it.
        OtherSupport,
        /// One from a newer server.
        #[serde(other)]
        Other,
    }

    /// What is wrong with the deletion journal.
    pub enum JournalFault {
        /// It is not there, as on a new machine.
        Missing,
        /// A line is damaged, or was taken out.
        Corrupt,
        /// It is another catalog's.
        Foreign,
        /// It lacks a deletion that the database knows of.
        Lagging,
        #[serde(other)]
        Unreadable,
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum DeletionTarget {
    /// Anything that has an id, from a note to a session.
    Item {
        id: String,
        /// Also the notes or decisions that it took the place of, and those that took its.
        #[serde(default)]
        all_versions: bool,
    },
    /// All of a project's memory. The project stays in the catalog.
    Project { slug: String },
    /// All that was read from one agent program's histories.
    Source { agent: AgentProgram },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DeletionRequest {
    pub action: DeletionAction,
    pub target: DeletionTarget,
    /// To confirm: the `plan` of this very request's preview.
    #[serde(default)]
    pub plan: Option<String>,
}

/// How much of each store it covers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct DeletionCounts {
    pub notes: u32,
    pub decisions: u32,
    pub commitments: u32,
    pub criteria: u32,
    pub observations: u32,
    /// And judged screenshots.
    pub questions: u32,
    pub entries: u32,
    pub tasks: u32,
    pub sessions: u32,
    pub facts: u32,
    pub checks: u32,
    pub incidents: u32,
    /// Stored copies of what was delivered. Only a purge takes their text.
    pub deliveries: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NamedItem {
    pub kind: ItemKind,
    pub id: String,
    /// Its first words.
    pub excerpt: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RetainedItem {
    #[serde(flatten)]
    pub item: NamedItem,
    pub because: Retention,
}

/// Copies that Hangar cannot take back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Unreachable {
    /// Deliveries, which may be in an agent's context and in its history.
    pub delivered: u32,
    /// Sessions whose history is still in their agent's own files.
    pub transcripts: u32,
    /// The server's backups. Restoring one repeats the deletion, but the file holds the text.
    pub backups: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DeletionPreview {
    /// Confirms this request, and no other. Null if there is nothing left to delete.
    pub plan: Option<String>,
    pub expires_at: Timestamp,
    pub counts: DeletionCounts,
    /// The first 20 of what it covers.
    pub items: Vec<NamedItem>,
    /// 50 at most.
    pub retained: Vec<RetainedItem>,
    pub unreachable: Unreachable,
    /// Machines whose hooks may keep an offline copy. Each clears it at its next contact.
    pub cached_on: Vec<String>,
}

/// The receipt of a deletion that is done.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Deletion {
    pub id: String,
    pub action: DeletionAction,
    pub target: DeletionTarget,
    pub counts: DeletionCounts,
    pub actor: String,
    pub at: Timestamp,
    /// Whether it was done from the journal, after a crash or a restore.
    pub replayed: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct DeletionQuery {
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JournalStatus {
    /// While there is one, agents get no memory, and export, capture and the patrol stop.
    pub quarantine: Option<Quarantine>,
    /// Where the server looks for it; null if it has no folder for that, or to a viewer.
    pub file: Option<String>,
    /// What is wrong with it now. Without a fault, reconciling leaves nothing unknown.
    pub fault: Option<JournalFault>,
    /// How many deletions the database has applied.
    pub deletions: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Quarantine {
    pub cause: JournalFault,
    pub since: Timestamp,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Reconciliation {
    /// Needed while the journal has a fault: deletions that only it knew of stay unknown.
    pub accept_unknown: bool,
}
