//! Work that the server asks of a machine.

mod outcome;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

pub use self::outcome::{JobFailure, JobFailureCode, JobResult};
use crate::apps::AppAction;
use crate::capture::BackfillRange;
use crate::descriptions::WritingLanguage;
use crate::hooks::HookAction;
use crate::instructions::InstructionAction;
use crate::programs::AgentProgram;
use crate::runs::{IsolationWish, Upgrade};
use crate::studies::StudyPurpose;
use crate::videos::{VideoOrder, VideoStage};

words! {
    /// What a job may do. Each machine says which classes it allows, and the server cannot add one.
    pub enum JobClass {
        /// Read files inside its roots.
        Read,
        /// Change files.
        Write,
        /// Call a model.
        Model,
        /// Start programs.
        Run,
    }
}

impl JobClass {
    /// What to run on a machine so that it takes these jobs.
    pub fn allow_command(self) -> String {
        format!("hangar machine allow {self}")
    }
}

/// What to do. It never holds a path or a command.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Task {
    /// Read a checkout again or, without one, all the machine's roots.
    Rescan,
    /// Show a checkout on its machine's screen.
    Open {
        #[serde(default)]
        with: Opener,
    },
    /// Search the text of checkouts. Only an inquiry can ask for it.
    Search,
    /// Look for committed keys, in tracked files or in every commit.
    Secrets {
        #[serde(default)]
        history: bool,
    },
    /// Measure sizes, and find regenerable folders.
    Disk,
    /// Find unused assets.
    Assets,
    /// Delete those of a checkout's regenerable folders that have these ids.
    Clean { folders: Vec<String> },
    /// Save a checkout's work into the rescue folder that its machine has chosen.
    Rescue,
    /// Find commits that only a tag holds, and edits that git was told to overlook.
    HiddenWork,
    /// Check AGENTS.md and CLAUDE.md, and preview what could be done to them.
    Instructions,
    /// Do what a checkout's plan with this id previewed, unless its files have changed since.
    EditInstructions { action: InstructionAction, plan: String },
    /// Install or remove one agent's hooks or, without one, those of each agent that is found.
    Hooks {
        action: HookAction,
        #[serde(default)]
        agent: Option<AgentProgram>,
    },
    /// Install or remove a checkout's `post-commit` hook.
    CommitHook { action: HookAction },
    /// Preview a reading of older history or, with that preview's id, do it.
    Backfill {
        range: BackfillRange,
        #[serde(default)]
        plan: Option<String>,
    },
    /// Try a check on a checkout. Only `/api/checks/trials` can ask for it.
    TryCheck,
    /// List or search the agents' conversations. Only `/api/handoff-requests` can ask for it.
    Conversations,
    /// Preview or make a handoff. Only `/api/handoff-requests` can ask for it.
    Handoff,
    /// Try an upgrade or, without one, the build. Only `/api/runs` can ask for it.
    Run { upgrade: Option<Upgrade>, isolation: IsolationWish },
    /// Delete a proposal's branch, unless it has moved on from this commit. Only discarding its
    /// run can ask for it.
    DropBranch { branch: String, commit: String },
    /// Have the machine's model describe the project with this slug. Only that project's
    /// `descriptions` route can ask for it.
    Describe { project: String, language: WritingLanguage, force: bool },
    /// Have the machine's model review a checkout's AGENTS.md and CLAUDE.md.
    Review {
        #[serde(default)]
        language: WritingLanguage,
    },
    /// Have the machine's model read turns or journal entries of the project with this slug. Only
    /// `/api/studies` can ask for it.
    Study { purpose: StudyPurpose, project: Option<String> },
    /// Propose the rules that stand in the instruction files of a checkout or, without one, of the
    /// owner's own projects on the machine.
    Adopt {
        /// Also read the agents' own memory files, in the home folder.
        #[serde(default)]
        agent_files: bool,
    },
    /// Change the app with this id.
    App { app: String, action: AppAction },
    /// Film a checkout. Only its project's `videos` route can ask for it.
    Video { order: VideoOrder },
    /// Send a piece of a production's file. Only `/api/videos` can ask for it.
    Fetch { production: String, file: String, offset: u64, length: u32 },
    /// A kind from a newer release.
    #[serde(other)]
    Other,
}

impl Task {
    /// None for a kind that this release does not know.
    pub fn kind(&self) -> Option<JobKind> {
        match self {
            Self::Rescan => Some(JobKind::Rescan),
            Self::Open { .. } => Some(JobKind::Open),
            Self::Search => Some(JobKind::Search),
            Self::Secrets { .. } => Some(JobKind::Secrets),
            Self::Disk => Some(JobKind::Disk),
            Self::Assets => Some(JobKind::Assets),
            Self::Clean { .. } => Some(JobKind::Clean),
            Self::Rescue => Some(JobKind::Rescue),
            Self::HiddenWork => Some(JobKind::HiddenWork),
            Self::Instructions => Some(JobKind::Instructions),
            Self::EditInstructions { .. } => Some(JobKind::EditInstructions),
            Self::Hooks { .. } => Some(JobKind::Hooks),
            Self::CommitHook { .. } => Some(JobKind::CommitHook),
            Self::Backfill { .. } => Some(JobKind::Backfill),
            Self::TryCheck => Some(JobKind::TryCheck),
            Self::Conversations => Some(JobKind::Conversations),
            Self::Handoff => Some(JobKind::Handoff),
            Self::Run { .. } => Some(JobKind::Run),
            Self::DropBranch { .. } => Some(JobKind::DropBranch),
            Self::Describe { .. } => Some(JobKind::Describe),
            Self::Review { .. } => Some(JobKind::Review),
            Self::Study { .. } => Some(JobKind::Study),
            Self::Adopt { .. } => Some(JobKind::Adopt),
            Self::App { .. } => Some(JobKind::App),
            Self::Video { .. } => Some(JobKind::Video),
            Self::Fetch { .. } => Some(JobKind::Fetch),
            Self::Other => None,
        }
    }
}

words! {
    pub enum JobKind {
        Rescan,
        Open,
        Search,
        Secrets,
        Disk,
        Assets,
        Clean,
        Rescue,
        HiddenWork,
        Instructions,
        EditInstructions,
        Hooks,
        CommitHook,
        Backfill,
        TryCheck,
        Conversations,
        Handoff,
        Run,
        DropBranch,
        Describe,
        Review,
        Study,
        Adopt,
        App,
        Video,
        Fetch,
    }
}

impl JobKind {
    pub fn class(self) -> JobClass {
        match self {
            Self::Rescan
            | Self::Search
            | Self::Secrets
            | Self::Disk
            | Self::Assets
            | Self::Instructions
            | Self::Backfill
            | Self::TryCheck
            | Self::Adopt
            | Self::Fetch
            | Self::HiddenWork => JobClass::Read,
            Self::Clean
            | Self::Rescue
            | Self::EditInstructions
            | Self::Hooks
            // It only reads, but outside the roots, and what it reads is private.
            | Self::Conversations
            | Self::Handoff
            | Self::CommitHook => JobClass::Write,
            Self::Open | Self::Run | Self::DropBranch | Self::App | Self::Video => JobClass::Run,
            Self::Describe | Self::Review | Self::Study => JobClass::Model,
        }
    }
}

words! {
    #[derive(Default)]
    pub enum Opener {
        #[default]
        Editor,
        /// The file manager.
        Folder,
        Terminal,
    }
}

/// Give a `checkout`, or else a `machine`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewJob {
    pub task: Task,
    /// A machine's name.
    #[serde(default)]
    pub machine: Option<String>,
    /// A checkout's id.
    #[serde(default)]
    pub checkout: Option<i64>,
}

words! {
    pub enum JobState {
        /// Waiting for its machine, or for a retry.
        Queued,
        Running,
        Succeeded,
        Failed,
        Cancelled,
    }
}

impl JobState {
    pub fn is_finished(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Job {
    pub id: i64,
    pub task: Task,
    pub machine: String,
    /// Whether that machine's worker is in touch now.
    pub machine_online: bool,
    pub checkout: Option<JobCheckout>,
    pub state: JobState,
    /// Whether it is running and has been told to stop.
    pub cancelling: bool,
    /// How many times a worker has taken it.
    pub attempts: u32,
    pub progress: Option<JobProgress>,
    /// Set once it has succeeded.
    pub result: Option<JobResult>,
    /// Why it failed or, while it waits for a retry, why the last attempt did.
    pub failure: Option<JobFailure>,
    /// Set while it is put off for a minute or more. `failure` says why.
    #[serde(default)]
    pub waits_until: Option<Timestamp>,
    /// Whether it can be tried again, or at once if it is put off.
    #[serde(default)]
    pub retryable: bool,
    pub created_at: Timestamp,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JobCheckout {
    pub id: i64,
    pub path: String,
    /// Its project's.
    pub slug: String,
    pub name: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JobProgress {
    /// Checkouts dealt with so far.
    pub done: u32,
    /// Null while they are still being looked for.
    pub total: Option<u32>,
    /// Of a video, whose `done` and `total` then count within that stage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<VideoStage>,
}

impl JobProgress {
    pub fn new(done: u32, total: Option<u32>) -> Self {
        Self { done, total, stage: None }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct JobQuery {
    /// Only this machine's jobs.
    pub machine: Option<String>,
    /// Only jobs on checkouts of the project with this slug.
    pub project: Option<String>,
    pub state: Option<JobState>,
    pub kind: Option<JobKind>,
    /// With true, only queued and running jobs; with false, the rest.
    pub unfinished: Option<bool>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
