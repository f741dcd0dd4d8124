//! Update proposals and build checks: a project's own commands, run on a copy of its last commit.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::{IntoParams, ToSchema};

use crate::dependencies::Ecosystem;
use crate::jobs::Job;

pub const MAX_LOG_CHARS: usize = 16_000;
pub const MAX_PATCH_CHARS: usize = 200_000;
pub const EXCERPT_CHARS: usize = 700;
/// A younger version is not tried, unless it fixes an advisory or the run is forced.
pub const QUARANTINE_DAYS: i64 = 3;

words! {
    /// Least protection first.
    #[derive(Default)]
    pub enum Isolation {
        /// None.
        Local,
        /// Few variables and a throwaway home, in the system's sandbox. The network stays open.
        Hardened,
        /// Only the copy is mounted, and the network is cut for tests and builds.
        #[default]
        Container,
    }

    /// Why a level could not be had.
    pub enum DowngradeCause {
        /// No container engine is installed, or none answers.
        NoEngine,
        /// The toolchain's image is not there, and could not be pulled.
        NoImage,
        /// The engine could not start a container as it is needed.
        ContainerFailed,
        /// The system has no sandbox program.
        NoSandbox,
        SandboxFailed,
    }

    /// What a container is checked for from the inside.
    pub enum Protection {
        NetworkCut,
        ReadOnlyRoot,
        NoCapabilities,
        MemoryLimit,
        ProcessLimit,
    }

    /// Why a run ended as it did.
    pub enum RunVerdict {
        /// Tests existed, and passed.
        Verified,
        /// It installs, and no test was run with it.
        Unverified,
        /// It fails with the upgrade, and not without.
        BrokenByUpgrade,
        /// It fails without the upgrade too.
        BrokenBefore,
        /// The project has that version, or a later one.
        UpToDate,
        /// Another package, or an override, keeps the old version in place.
        HeldBack,
        /// The version is under three days old.
        TooFresh,
        /// The same upgrade has broken the project already.
        FailedEarlier,
        /// No version to go to is known.
        NoTarget,
        /// The last commit does not use the package.
        NotUsed,
        /// Hangar cannot make this change. `detail` says why.
        Unsupported,
        /// It is not in a repository with a commit.
        NoGit,
        /// `detail` names the program.
        NoToolchain,
        /// The level that was insisted on cannot be had.
        NoIsolation,
        Builds,
        BuildFailed,
        NoBuild,
        /// The machine failed, as with a full disk. `detail` has the cause.
        Fault,
        #[serde(other)]
        Other,
    }

    pub enum RunWarning {
        /// The checkout has uncommitted changes, which were not part of it.
        Dirty,
        /// The version is under three days old.
        Fresh,
        /// The package manager chose another version than was asked for.
        OtherVersion,
        /// Another manifest or lockfile of the project keeps the old version.
        OldElsewhere,
        /// The tests run without the package, as with an optional one.
        NotExercised,
        /// Installing changed the lockfile.
        StaleLock,
        #[serde(other)]
        Other,
    }

    pub enum StepKind {
        /// Copies the last commit.
        Copy,
        /// Gets an image, or a package manager that it lacks.
        Provide,
        /// Locks the new version.
        Resolve,
        Install,
        /// The project's own install scripts, and those of the packages that it allows.
        Prepare,
        Test,
        Build,
        #[serde(other)]
        Other,
    }

    pub enum StepState {
        Running,
        Passed,
        Failed,
        TimedOut,
        /// The run was cancelled, or its worker lost.
        Stopped,
    }

    /// What has become of a proposal.
    pub enum ProposalState {
        Waiting,
        /// The checkout no longer has the version that it started from.
        Applied,
        /// A later one is for the same package.
        Superseded,
        Discarded,
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RunOutcome {
    /// An upgrade left a branch.
    Proposed,
    Failed,
    NoChanges,
    /// This and the rest are a build check's.
    Ok,
    NoGit,
    NoToolchain,
    NoBuild,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Upgrade {
    pub ecosystem: Ecosystem,
    pub name: String,
    /// Null if the project gives only a range.
    pub from: Option<String>,
    pub to: String,
    /// The ids of those that it is meant to clear.
    #[serde(default)]
    pub advisories: Vec<String>,
    /// Whether `to` is under three days old.
    #[serde(default)]
    pub is_fresh: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct IsolationWish {
    pub level: Isolation,
    /// Whether to fail where the level cannot be had, and not go on at a lower one.
    pub strict: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Downgrade {
    pub from: Isolation,
    pub cause: DowngradeCause,
    /// The program's own words, or an image's name.
    pub detail: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RunStep {
    pub kind: StepKind,
    /// Whether it ran on the untouched commit, to see if that fails too.
    pub is_baseline: bool,
    pub command: String,
    pub state: StepState,
    pub exit_code: Option<i32>,
    pub seconds: f64,
    /// Its start and its end, 16,000 characters at most, with keys masked. Empty in a list.
    pub log: String,
}

/// How far a run has come or, once it has an `outcome`, how it ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct RunReport {
    pub outcome: Option<RunOutcome>,
    /// Whether tests existed, and passed.
    pub verified: bool,
    pub verdict: Option<RunVerdict>,
    /// In English.
    pub detail: Option<String>,
    /// The level that it really had. Null if nothing was run.
    pub isolation: Option<Isolation>,
    pub isolation_asked: Isolation,
    /// Such as `docker` or `bwrap`.
    pub isolated_by: Option<String>,
    pub downgrades: Vec<Downgrade>,
    pub failed_protections: Vec<Protection>,
    /// Null in a build check. Its `to` is what was really installed.
    pub upgrade: Option<Upgrade>,
    /// The commit that it started from.
    pub base: Option<String>,
    pub branch: Option<String>,
    /// The branch's.
    pub commit: Option<String>,
    /// Merges the branch, in its machine's shell.
    pub merge: Option<String>,
    /// The manifests' changes, then the lockfile's; 200,000 characters at most. Null in a list.
    pub patch: Option<String>,
    pub patch_is_cut: bool,
    /// The last 700 characters of the step that failed.
    pub excerpt: Option<String>,
    pub warnings: Vec<RunWarning>,
    pub steps: Vec<RunStep>,
    pub started_at: Option<Timestamp>,
    pub seconds: f64,
}

impl RunReport {
    /// Ends it. The outcome follows from the verdict, and from whether a branch was left.
    pub fn conclude(&mut self, verdict: RunVerdict, detail: Option<String>, is_build: bool) {
        use RunVerdict as Why;
        self.outcome = Some(match verdict {
            _ if self.branch.is_some() => RunOutcome::Proposed,
            Why::UpToDate | Why::HeldBack | Why::TooFresh | Why::FailedEarlier => {
                RunOutcome::NoChanges
            }
            Why::Builds => RunOutcome::Ok,
            Why::NoBuild => RunOutcome::NoBuild,
            Why::NoGit if is_build => RunOutcome::NoGit,
            Why::NoToolchain if is_build => RunOutcome::NoToolchain,
            _ => RunOutcome::Failed,
        });
        (self.verdict, self.detail, self.verified) =
            (Some(verdict), detail, verdict == Why::Verified);
    }
}

/// A run in the catalog. Its id is its job's, by which it is cancelled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Run {
    pub id: i64,
    /// It names the project and the machine, and says why a run ended without an outcome.
    pub job: Job,
    /// Null unless it left a branch.
    pub proposal: Option<ProposalState>,
    #[serde(flatten)]
    pub report: RunReport,
}

/// Give a `project`, or else `all`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewRuns {
    /// A slug.
    pub project: Option<String>,
    /// Every project that uses the package, and is neither hidden nor a copy.
    pub all: bool,
    /// Without one, the project's build is checked.
    pub package: Option<String>,
    /// Needed only if two have a package of that name.
    pub ecosystem: Option<Ecosystem>,
    /// A version, or `latest`. By default the fix for the worst advisory, or else the latest.
    pub to: Option<String>,
    /// Tries it even if it is very new, or has failed before.
    pub force: bool,
    pub isolation: IsolationWish,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct QueuedRuns {
    pub items: Vec<Run>,
    pub skipped: Vec<SkippedRun>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SkippedRun {
    /// A slug.
    pub project: String,
    /// `fault` if its machine cannot take it.
    pub verdict: RunVerdict,
    /// In English.
    pub detail: Option<String>,
    pub upgrade: Option<Upgrade>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct RunQuery {
    /// Only those of the project with this slug.
    pub project: Option<String>,
    /// With true, only build checks; with false, only upgrades.
    pub builds: Option<bool>,
    /// Without a `project`, this leaves out hidden projects.
    pub proposal: Option<ProposalState>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// From the worker that holds its job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RunUpdate {
    pub attempt: u32,
    pub report: RunReport,
}

/// A waiting proposal, as the daily brief names it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WaitingUpdate {
    pub id: i64,
    pub slug: String,
    /// Its project's.
    pub name: String,
    pub upgrade: Upgrade,
    pub verdict: RunVerdict,
    pub branch: String,
    pub machine: String,
}
