//! Takes jobs from the server and runs them under their leases.
//!
//! A new kind needs a module beside these and an arm in [`perform`].

mod adopt;
mod apps;
mod backfill;
mod describe;
mod examine;
pub mod guard;
mod handoff;
mod hooks;
mod lease;
pub mod open;
mod rescan;
mod review;
mod runs;
mod study;
mod trial;

use std::cell::Cell;
use std::fmt::Display;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hangar_api::jobs::{JobFailure, JobFailureCode, JobProgress, JobResult, Task};
use hangar_api::worker::{Assignment, Claim, JobOutcome, MAX_WAIT_SECONDS};
use hangar_local::Policy;
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use crate::Worker;
use crate::backoff::Backoff;
use crate::link::State;
use crate::reader::wire::Work;

/// Most of these wait for a turn at the disk, which a quick job does not need.
const MOST_HELD: usize = 16;
const MOST_AT_THE_DISK: usize = 2;
/// A claim that takes this long went out on a connection that has died, as in a laptop's sleep.
const CLAIM_PATIENCE: Duration = Duration::from_secs(MAX_WAIT_SECONDS as u64 + 10);
/// Between claims that find nothing, in case a proxy does not let them wait.
const SHORTEST_CLAIM: Duration = Duration::from_secs(1);

/// What a job that has passed the guard is given.
struct Job<'a> {
    worker: &'a Worker<'a>,
    assignment: &'a Assignment,
    policy: Policy,
    /// Its checkout's folder, with links resolved and inside a root.
    folder: Option<PathBuf>,
    progress: &'a Cell<Option<JobProgress>>,
    /// A job that reads much holds a permit while it does.
    disk: &'a Semaphore,
}

impl Job<'_> {
    /// For a kind that cannot do without one.
    fn required_folder(&self) -> Result<PathBuf, JobFailure> {
        let missing = || failure(JobFailureCode::Other, "It names no checkout", "Name one");
        self.folder.clone().ok_or_else(missing)
    }
}

struct Setback {
    failure: JobFailure,
    retry: bool,
}

impl From<JobFailure> for Setback {
    fn from(failure: JobFailure) -> Self {
        Self { failure, retry: false }
    }
}

impl From<hangar_models::Error> for Setback {
    fn from(error: hangar_models::Error) -> Self {
        Self { failure: failure(error.code(), &error, error.hint()), retry: error.may_pass() }
    }
}

fn failure(code: JobFailureCode, error: impl Display, hint: impl Display) -> JobFailure {
    JobFailure { code, error: error.to_string(), hint: hint.to_string() }
}

/// Dropping this is how a job is cancelled.
async fn perform(task: &Task, job: Job<'_>) -> Result<JobResult, Setback> {
    match task {
        Task::Rescan => rescan::run(job).await,
        Task::Open { with } => open::run(job, *with).await,
        Task::Backfill { range, plan } => backfill::run(job, range, plan.as_deref()).await,
        Task::Search => examine::search(job).await,
        Task::Secrets { history } => examine::secrets(job, *history).await,
        Task::Disk => examine::in_turn(job, Work::Disk).await,
        Task::Assets => examine::in_turn(job, Work::Assets).await,
        Task::Clean { folders } => {
            examine::in_turn(job, Work::Clean { ids: folders.clone() }).await
        }
        Task::Rescue => examine::rescue(job).await,
        Task::HiddenWork => examine::in_turn(job, Work::Hidden).await,
        Task::Instructions => examine::in_turn(job, Work::Instructions).await,
        Task::EditInstructions { action, plan } => {
            examine::in_turn(job, Work::EditInstructions { action: *action, plan: plan.clone() })
                .await
        }
        Task::Hooks { action, agent } => hooks::for_agents(job, *action, *agent).await,
        Task::CommitHook { action } => hooks::for_commits(job, *action).await,
        Task::TryCheck => trial::run(job).await,
        Task::Conversations | Task::Handoff => handoff::run(job).await,
        Task::Run { upgrade, isolation } => runs::run(job, upgrade.clone(), *isolation).await,
        Task::DropBranch { branch, commit } => {
            runs::drop_branch(job, branch.clone(), commit.clone()).await
        }
        Task::Describe { language, force, .. } => describe::run(job, *language, *force).await,
        Task::Review { language } => review::run(job, *language).await,
        Task::Study { purpose, .. } => study::run(job, *purpose).await,
        Task::Adopt { agent_files } => adopt::run(job, *agent_files).await,
        Task::App { app, action } => apps::change(job, app, action).await,
        Task::Video { order } => apps::film(job, order).await,
        Task::Fetch { production, file, offset, length } => {
            apps::fetch(&job, production, file, (*offset, *length))
        }
        Task::Other => Err(guard::unknown_kind().into()),
    }
}

/// Returns once `stopping` is set and the jobs in hand have been given back.
pub async fn run(worker: &Worker<'_>, stopping: watch::Receiver<bool>) {
    if let Some(folder) = worker.policy.borrow().rescue_folder.clone() {
        examine::clear_rescue_folder(folder);
    }
    runs::sweep(&worker.home);
    worker.home.drop_old_answers();
    let disk = Semaphore::new(MOST_AT_THE_DISK);
    let mut held = FuturesUnordered::new();
    let mut claim = Box::pin(next_job(worker));
    loop {
        tokio::select! {
            job = &mut claim, if held.len() < MOST_HELD => {
                held.push(attempt(worker, job, &disk, stopping.clone()));
                claim = Box::pin(next_job(worker));
            }
            Some(()) = held.next() => {}
            () = lease::until_set(stopping.clone()) => break,
        }
    }
    drop(claim);
    held.count().await;
}

async fn next_job(worker: &Worker<'_>) -> Assignment {
    let mut backoff = Backoff::default();
    loop {
        worker.link.until(|state| state == State::Up).await;
        let (client, asked_at) = (worker.link.client(), Instant::now());
        let claim = Claim { wait_seconds: MAX_WAIT_SECONDS, marks: Some(worker.patrol.marks()) };
        match timeout(CLAIM_PATIENCE, client.claim_job(&claim)).await {
            Ok(Ok(claimed)) => {
                backoff.reset();
                worker.exclude(claimed.excluded);
                let has_news = claimed.marks.is_some_and(|marks| worker.heed_marks(marks));
                match claimed.job {
                    Some(job) => return job,
                    None if has_news => {}
                    None => sleep(SHORTEST_CLAIM.saturating_sub(asked_at.elapsed())).await,
                }
            }
            Ok(Err(error)) => {
                worker.link.close(&error);
                sleep(backoff.after_failure()).await;
            }
            Err(_) => {}
        }
    }
}

async fn attempt(
    worker: &Worker<'_>,
    assignment: Assignment,
    disk: &Semaphore,
    stopping: watch::Receiver<bool>,
) {
    let progress = Cell::new(None);
    let work = async {
        let policy = worker.reload_policy().await.map_err(guard::unreadable_policy)?;
        let path = assignment.path.as_deref().map(|it| worker.checkouts.borrow().folder_of(it));
        let folder = guard::admit(&assignment.task, path.as_deref(), &policy)?;
        perform(
            &assignment.task,
            Job { worker, assignment: &assignment, policy, folder, progress: &progress, disk },
        )
        .await
    };
    let outcome = async {
        match work.await {
            Ok(result) => JobOutcome::Succeeded { result },
            Err(Setback { failure, retry }) => JobOutcome::Failed { failure, retry },
        }
    };
    let is_over = lease::hold(&worker.link, &assignment, &progress, outcome, stopping).await;
    if let Some(brief) = assignment.study.as_ref().filter(|_| is_over) {
        worker.home.drop_answer(&brief.key);
    }
}
