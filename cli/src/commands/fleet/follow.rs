//! Waiting for jobs.

use std::time::Duration;

use hangar_api::jobs::{Job, JobProgress, JobResult, JobState, NewJob};
use hangar_client::{Client, Error};

use crate::failure::{Exit, Failure};
use crate::terminal::progress::Progress;
use crate::views::jobs::{stage_name, title};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Enough to sit out a restart of the server.
const MOST_FAILED_POLLS: u32 = 100;

/// Counts the polls in a row that have failed.
#[derive(Default)]
pub struct Patience(u32);

impl Patience {
    /// None for a failure that the next poll may get past.
    pub fn bear<T>(&mut self, reply: Result<T, Error>) -> Result<Option<T>, Failure> {
        self.0 = if reply.is_ok() { 0 } else { self.0 + 1 };
        match reply {
            Err(Error::Refused(refusal)) if !refusal.retryable => Err(refusal.into()),
            Err(error) if self.0 > MOST_FAILED_POLLS => Err(error.into()),
            reply => Ok(reply.ok()),
        }
    }
}

/// Waits until the job has finished, or is put off, or is left waiting for a machine that is offline.
pub async fn follow(client: &Client, mut job: Job) -> Result<Job, Failure> {
    let progress = Progress::start("Waiting");
    progress.detail(&title(&job));
    let mut patience = Patience::default();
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
        job = patience.bear(client.job(job.id).await)?.unwrap_or(job);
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
