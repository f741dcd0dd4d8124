//! How a job ended: what it gives, or why it failed.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::adoption::{Adopted, FoundRule};
use crate::apps::App;
use crate::capture::{BackfillPlan, Backfilled};
use crate::checks::CheckFinding;
use crate::descriptions::NewDescription;
use crate::disk::Cleaned;
use crate::handoff::HandoffAnswer;
use crate::hooks::{CommitHookStatus, HookStatus};
use crate::ingest::IngestReport;
use crate::instructions::Plan;
use crate::rescue::Rescued;
use crate::reviews::Review;
use crate::runs::RunOutcome;
use crate::studies::{Findings, StudyOutcome};
use crate::videos::Production;
use crate::worker::AssignedCheckout;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum JobResult {
    Rescan {
        saved: IngestReport,
    },
    /// Of a search, or a check for secrets, disk use, assets or instructions.
    Examined {
        checkouts: u32,
        /// The paths of those that are not there, or lie outside the machine's roots; 20 at most.
        unreached: Vec<String>,
        unreached_total: u32,
    },
    Clean {
        cleaned: Cleaned,
    },
    Rescue {
        saved: Rescued,
    },
    HiddenWork {
        /// Those that have some, or could not be read.
        checkouts: Vec<AssignedCheckout>,
    },
    EditInstructions {
        done: Plan,
    },
    /// As they stand afterwards.
    Hooks {
        items: Vec<HookStatus>,
    },
    CommitHook {
        status: CommitHookStatus,
    },
    BackfillPreview {
        plan: BackfillPlan,
    },
    Backfill {
        read: Backfilled,
    },
    TryCheck {
        finding: CheckFinding,
        branch: Option<String>,
        head: Option<String>,
    },
    /// Of a handoff or a list of conversations. The server relays `answer`, and keeps none of it.
    Relayed {
        #[serde(default)]
        answer: Option<HandoffAnswer>,
    },
    /// `/api/runs/{id}` has the rest.
    Run {
        outcome: RunOutcome,
    },
    DropBranch,
    Describe {
        /// Null if the stored one still fits, and no call was made.
        written: Option<NewDescription>,
    },
    Review {
        review: Review,
    },
    /// A worker sends `findings`. The server keeps only the `outcome`.
    Study {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        findings: Option<Findings>,
        #[serde(default)]
        outcome: StudyOutcome,
    },
    /// A worker sends `rules`. The server keeps only those that it proposes.
    Adopt {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        rules: Vec<FoundRule>,
        #[serde(default)]
        adopted: Adopted,
    },
    /// As it stands afterwards.
    App {
        app: App,
    },
    Video {
        production: Production,
    },
    /// The server relays the bytes, and keeps none.
    Chunk {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        base64: Option<String>,
    },
    /// `program` is the name of what was started, such as `code`.
    Open {
        program: String,
    },
    /// A kind from a newer release.
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JobFailure {
    pub code: JobFailureCode,
    /// The cause, in English.
    pub error: String,
    /// The next step, in English.
    pub hint: String,
}

words! {
    pub enum JobFailureCode {
        /// The machine does not allow the job's class.
        ClassBlocked,
        /// The checkout lies outside the machine's roots.
        OutsideRoots,
        /// The machine's Hangar is too old to know this kind of job.
        UnknownKind,
        /// The folder is not there, or cannot be read.
        FolderUnavailable,
        /// No editor, file manager or terminal could be started.
        NoProgram,
        /// The machine has not chosen a folder for rescues.
        NoRescueFolder,
        /// No conversation fits, or more than one does.
        NoConversation,
        /// The conversation is larger than a handoff takes.
        TooLarge,
        /// An agent's store is in a format that the machine's Hangar does not know.
        FormatTooNew,
        /// The machine has no model, or no key for it.
        NoModel,
        /// Today's calls of that family are used up, switched off or paused.
        CapReached,
        /// The model could not be reached, refused, or gave no answer of use.
        ModelFailed,
        /// As many proposals wait in its project as may.
        QueueFull,
        /// Memory is in quarantine, or has no room left.
        MemoryPaused,
        /// The app is not installed, is disabled or busy, or lacks a requirement.
        AppNotReady,
        /// The app, or what it was to film, failed.
        AppFailed,
        /// The worker stopped answering, or was stopped, in the middle of it.
        WorkerLost,
        /// No worker took it while it was still of use.
        Expired,
        #[serde(other)]
        Other,
    }
}
