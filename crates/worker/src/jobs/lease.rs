//! Keeps a job's lease alive while it runs, and ends it with the outcome.

use std::cell::Cell;
use std::time::Duration;

use hangar_api::jobs::{JobFailureCode, JobProgress};
use hangar_api::refusal::RefusalCode;
use hangar_api::worker::{Assignment, Completion, JobOutcome, ProgressReport};
use hangar_client::Error;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::failure;
use crate::journal;
use crate::link::{Link, refusal_code};

const RENEW_EVERY: Duration = Duration::from_secs(1);
/// Short enough to leave a lease several tries.
const REQUEST_PATIENCE: Duration = Duration::from_secs(5);
const STOP_PATIENCE: Duration = Duration::from_secs(2);

struct Lease<'a> {
    link: &'a Link<'a>,
    job: &'a Assignment,
    /// The server's own end of it comes no later.
    ends: Cell<Instant>,
}

pub async fn until_set(mut flag: watch::Receiver<bool>) {
    flag.wait_for(|is_set| *is_set).await.ok();
}

/// Returns whether the server knows that it succeeded, or was cancelled.
pub async fn hold(
    link: &Link<'_>,
    job: &Assignment,
    progress: &Cell<Option<JobProgress>>,
    work: impl Future<Output = JobOutcome>,
    stopping: watch::Receiver<bool>,
) -> bool {
    let kind = job.task.kind().map_or("unknown", Into::into);
    let name = format!("Job {} ({kind})", job.id);
    journal::info(format_args!("{name} started"));
    let lease = Lease { link, job, ends: Instant::now().into() };
    lease.extend();
    let outcome = tokio::select! {
        outcome = work => Some(outcome),
        interruption = lease.renew(progress) => interruption,
        () = until_set(stopping.clone()) => Some(JobOutcome::Failed {
            failure: failure(
                JobFailureCode::WorkerLost,
                "The worker was stopped in the middle of the job",
                "Start it again with `hangar watch`",
            ),
            retry: true,
        }),
    };
    let Some(outcome) = outcome else {
        journal::warn(format_args!("{name} lost its lease, and was stopped"));
        return false;
    };
    let is_over = !matches!(outcome, JobOutcome::Failed { .. });
    let ending = match &outcome {
        JobOutcome::Succeeded { .. } => "succeeded".to_owned(),
        JobOutcome::Failed { failure, .. } => format!("failed: {}", failure.error),
        JobOutcome::Cancelled => "was cancelled".to_owned(),
    };
    let out_of_time = async {
        until_set(stopping).await;
        sleep(STOP_PATIENCE).await;
    };
    let delivery = tokio::select! {
        delivery = lease.complete(outcome) => delivery,
        () = out_of_time => Err("the worker is stopping".to_owned()),
    };
    match &delivery {
        Ok(()) => journal::info(format_args!("{name} {ending}")),
        Err(cause) => {
            journal::warn(format_args!("{name} {ending}. That was not recorded: {cause}"))
        }
    }
    is_over && delivery.is_ok()
}

impl Lease<'_> {
    fn extend(&self) {
        self.ends.set(Instant::now() + Duration::from_secs(self.job.lease_seconds.into()));
    }

    /// Returns when the job must stop: with an outcome if it was cancelled, and none if it is lost.
    async fn renew(&self, progress: &Cell<Option<JobProgress>>) -> Option<JobOutcome> {
        loop {
            sleep(RENEW_EVERY).await;
            let report = ProgressReport { attempt: self.job.attempt, progress: progress.get() };
            let client = self.link.client();
            match timeout(REQUEST_PATIENCE, client.renew_job(self.job.id, &report)).await {
                Ok(Ok(renewal)) if renewal.cancelled => return Some(JobOutcome::Cancelled),
                Ok(Ok(_)) => self.extend(),
                Ok(Err(error)) if is_final(&error) => return None,
                _ if Instant::now() >= self.ends.get() => return None,
                _ => {}
            }
        }
    }

    async fn complete(&self, outcome: JobOutcome) -> Result<(), String> {
        let completion = Completion { attempt: self.job.attempt, outcome };
        loop {
            let (client, deadline) = (self.link.client(), Instant::now() + REQUEST_PATIENCE);
            match timeout_at(deadline, client.complete_job(self.job.id, &completion)).await {
                Ok(Ok(())) => return Ok(()),
                Ok(Err(error)) if is_final(&error) => return Err(error.to_string()),
                _ if Instant::now() >= self.ends.get() => {
                    return Err("the catalog did not answer before the lease ended".to_owned());
                }
                _ => sleep(RENEW_EVERY).await,
            }
        }
    }
}

pub fn is_final(error: &Error) -> bool {
    refusal_code(error).is_some_and(|code| {
        !matches!(code, RefusalCode::DatabaseUnavailable | RefusalCode::Internal)
    })
}
