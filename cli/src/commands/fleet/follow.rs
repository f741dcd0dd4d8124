//! Waiting for jobs.

use std::time::Duration;

use hangar_api::jobs::{Job, JobProgress, JobResult, JobState, NewJob};
use hangar_client::{Client, Error};

use crate::failure::{Exit, Failure};
use crate::terminal::progress::Progress;
use crate::views::jobs::{stage_name, title};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Enough to sit out a restart of the server.
pub const MOST_FAILED_POLLS: u32 = 100;

/// Waits until the job has finished, or is put off, or is left waiting for a machine that is offline.
pub async fn follow(client: &Client, mut job: Job) -> Result<Job, Failure> {
    let progress = Progress::start("Waiting");
    progress.detail(&title(&job));
    let mut failed_polls = 0;
    while job.state == JobState::Running
        || (job.state == JobState::Queued && job.machine_online && job.waits_until.is_none())
    {
        if let Some(JobProgress { stage: Some(stage), done, total }) = job.progress {
            progress.count(stage_name(stage), done as usize, total.unwrap_or(1) as usize);
        } else if let Some((done, total)) =
            job.progress.and_then(|so_far| Some((so_far.done, so_far.total?)))
        {
            progress.count("Reading", done as usize, total as usize);
        }
        tokio::time::sleep(POLL_INTERVAL).await;
        match client.job(job.id).await {
            Ok(now) => (job, failed_polls) = (now, 0),
            Err(Error::Refused(refusal)) if !refusal.retryable => return Err(refusal.into()),
            Err(error) if failed_polls == MOST_FAILED_POLLS => return Err(error.into()),
            Err(_) => failed_polls += 1,
        }
    }
    Ok(job)
}

/// Queues a job, and waits for what it gives.
pub async fn result(client: &Client, wanted: &NewJob) -> Result<JobResult, Failure> {
    result_of(client, client.create_job(wanted).await?).await
}

pub async fn result_of(client: &Client, job: Job) -> Result<JobResult, Failure> {
    let job = follow(client, job).await?;
    match (job.result, job.failure) {
        (Some(result), _) => Ok(result),
        _ if !job.state.is_finished() => Err(Failure::new(
            Exit::Failed,
            format!("`{}` is offline", job.machine),
            "Wake it, or start its worker with `hangar watch`",
        )),
        (None, Some(failure)) => Err(failure.into()),
        (None, None) => {
            Err(Failure::new(Exit::Failed, "It was cancelled", "Ask again if you want it"))
        }
    }
}

pub fn no_answer() -> Failure {
    Failure::new(
        Exit::Failed,
        "The machine gave no answer",
        "`hangar jobs` shows what became of it",
    )
}

pub fn exit<'a>(jobs: impl IntoIterator<Item = &'a Job>) -> Exit {
    let has_failed = |job: &Job| matches!(job.state, JobState::Failed | JobState::Cancelled);
    if jobs.into_iter().any(has_failed) { Exit::Failed } else { Exit::Success }
}
