//! What a machine's worker and the server say to each other.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::apps::App;
use crate::checks::Expectation;
use crate::descriptions::Dossier;
use crate::handoff::HandoffQuestion;
use crate::inquiries::Found;
use crate::jobs::{JobFailure, JobProgress, JobResult, Task};
use crate::scan::Os;
use crate::search::SearchQuery;
use crate::spend::ConnectedModel;
use crate::studies::StudyBrief;
use crate::watch::{WatchEvent, WatchedRoot, WatcherStatus};

/// Raised only by a change that an older worker or server could not follow.
pub const WORKER_PROTOCOL: u32 = 1;

/// The longest that the server holds a request that waits. Proxies give up at 60 seconds.
pub const MAX_WAIT_SECONDS: u32 = 25;

/// A worker's whole state. It is sent at start, on any change, and every few minutes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorkerReport {
    pub protocol: u32,
    /// Its release.
    pub version: String,
    #[serde(default)]
    pub os: Os,
    /// The job classes that the machine allows. Words that the server does not know are ignored.
    #[serde(default)]
    pub classes: Vec<String>,
    /// The kinds of job that its release knows.
    #[serde(default)]
    pub kinds: Vec<String>,
    #[serde(default)]
    pub roots: Vec<WatchedRoot>,
    #[serde(default)]
    pub watcher: WatcherStatus,
    /// Its latest events. One that is sent twice is kept once.
    #[serde(default)]
    pub events: Vec<WatchEvent>,
    #[serde(default)]
    pub model: Option<ConnectedModel>,
    #[serde(default)]
    pub apps: Vec<App>,
    /// Set in its last report, so that the machine shows as offline at once.
    #[serde(default)]
    pub stopping: bool,
}

/// The server's reply to a report.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorkerBriefing {
    pub protocol: u32,
    /// The server's release.
    pub version: String,
    /// The name that the token speaks for.
    pub machine: String,
    /// This machine's checkouts of excluded projects, which it need neither read nor send.
    #[serde(default)]
    pub excluded: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Claim {
    /// How long to wait for a job: 25 seconds at most.
    #[serde(default)]
    pub wait_seconds: u32,
    /// Those of the last reply. If they are others by now, the reply comes at once.
    #[serde(default)]
    pub marks: Option<MemoryMarks>,
}

/// Each is opaque, and changes when a worker has something to do.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct MemoryMarks {
    /// New checks are due.
    pub checks: String,
    /// The hooks' copies must go.
    pub copies: String,
    /// The catalog was restored, and lacks what was sent since its backup.
    pub restore: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Claimed {
    /// Null if none came in time.
    pub job: Option<Assignment>,
    /// As in a briefing.
    #[serde(default)]
    pub excluded: Vec<String>,
    #[serde(default)]
    pub marks: Option<MemoryMarks>,
}

/// A job, held under a lease.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Assignment {
    pub id: i64,
    pub task: Task,
    /// Where the catalog has the job's checkout. The worker checks it against its own roots.
    pub path: Option<String>,
    /// Names the lease. Progress or a result from an earlier attempt is refused.
    pub attempt: u32,
    /// The lease ends this long after the claim, or after the last progress.
    pub lease_seconds: u32,
    /// The checkouts that a search or a check covers. The worker checks each against its roots.
    #[serde(default)]
    pub checkouts: Vec<AssignedCheckout>,
    /// What a search looks for.
    #[serde(default)]
    pub search: Option<SearchQuery>,
    /// What a trial of a check expects.
    #[serde(default)]
    pub check: Option<Expectation>,
    /// What a handoff or a list of conversations is asked.
    #[serde(default)]
    pub handoff: Option<HandoffQuestion>,
    /// What the catalog knows of a project that is to be described.
    #[serde(default)]
    pub dossier: Option<Dossier>,
    #[serde(default)]
    pub study: Option<StudyBrief>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AssignedCheckout {
    pub id: i64,
    pub path: String,
}

/// Part of what a job has found. Sending a checkout's again replaces it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Answers {
    pub attempt: u32,
    pub items: Vec<CheckoutAnswer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CheckoutAnswer {
    /// The id of one of the job's checkouts.
    pub checkout: i64,
    pub found: Found,
}

/// Renews a lease.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProgressReport {
    pub attempt: u32,
    #[serde(default)]
    pub progress: Option<JobProgress>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Renewal {
    /// Whether the job should stop.
    pub cancelled: bool,
}

/// Ends an attempt. Sending it again changes nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Completion {
    pub attempt: u32,
    pub outcome: JobOutcome,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum JobOutcome {
    Succeeded {
        result: JobResult,
    },
    Failed {
        failure: JobFailure,
        /// Whether another attempt may go better. The job's kind has the last word.
        #[serde(default)]
        retry: bool,
    },
    Cancelled,
}
