//! Runs an upgrade or a build on a thread of its own, and tells the server how it goes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hangar_api::jobs::{JobFailureCode, JobResult};
use hangar_api::runs::{IsolationWish, RunReport, RunUpdate, Upgrade};
use hangar_local::Home;
use hangar_runner::Request;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::lease::is_final;
use super::{Job, Setback, failure};
use crate::apart;

const REPORT_EVERY: Duration = Duration::from_secs(1);
const REQUEST_PATIENCE: Duration = Duration::from_secs(10);
const STUCK_AFTER: Duration = Duration::from_mins(20);

/// A job is cancelled by being dropped.
#[derive(Default)]
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Clears, in the background, what a worker that was killed has left.
pub fn sweep(home: &Home) {
    if let Some(base) = home.runs() {
        tokio::task::spawn_blocking(move || hangar_runner::sweep(&base));
    }
}

pub async fn run(
    job: Job<'_>,
    upgrade: Option<Upgrade>,
    isolation: IsolationWish,
) -> Result<JobResult, Setback> {
    let failed = |error: &str| {
        failure(JobFailureCode::Other, error, "Run `hangar doctor` on it, and try again")
    };
    let base = job
        .worker
        .home
        .runs()
        .ok_or_else(|| failed("The machine's Hangar home cannot be written to"))?;
    let request = Request {
        folder: job.required_folder()?,
        upgrade,
        isolation,
        base,
        roots: job.policy.roots.clone(),
    };
    let (cancel, (news, mut latest)) =
        (CancelOnDrop::default(), watch::channel(RunReport::default()));
    let flag = cancel.0.clone();
    let work = apart(move || {
        hangar_runner::run(&request, &flag, &mut |report| drop(news.send_replace(report.clone())))
    });
    let send = async |report| {
        let (client, update) =
            (job.worker.link.client(), RunUpdate { attempt: job.assignment.attempt, report });
        timeout(REQUEST_PATIENCE, client.update_run(job.assignment.id, &update)).await
    };
    let until_stuck = async {
        while timeout(STUCK_AFTER, latest.changed()).await.is_ok() {
            let report = latest.borrow_and_update().clone();
            send(report).await.ok();
            sleep(REPORT_EVERY).await;
        }
    };
    let report = tokio::select! {
        biased;
        report = work => report,
        () = until_stuck => return Err(failed("The run made no progress for 20 minutes").into()),
    };
    // For as long as the lease lasts.
    loop {
        match send(report.clone()).await {
            Ok(Ok(())) => break,
            Ok(Err(error)) if is_final(&error) => {
                return Err(failed(&error.to_string()).into());
            }
            _ => sleep(REPORT_EVERY).await,
        }
    }
    Ok(JobResult::Run { outcome: report.outcome.ok_or_else(|| failed("The run was stopped"))? })
}

pub async fn drop_branch(
    job: Job<'_>,
    branch: String,
    commit: String,
) -> Result<JobResult, Setback> {
    let (folder, hint) =
        (job.required_folder()?, "If you do not need it, delete it with `git branch -D`");
    let dropped = apart(move || hangar_runner::drop_branch(&folder, &branch, &commit)).await;
    dropped
        .map(|()| JobResult::DropBranch)
        .map_err(|error| failure(JobFailureCode::Other, error, hint).into())
}
