//! Waiting for jobs, and saying how they went.

use std::time::Duration;

use hangar_api::hooks::HookAction;
use hangar_api::jobs::{Job, JobProgress, JobResult, JobState, NewJob, Task};
use hangar_api::studies::{StudyOutcome, StudyPurpose};
use hangar_api::videos::VideoStage;
use hangar_client::{Client, Error};

use crate::failure::{Exit, Failure};
use crate::terminal::progress::Progress;
use crate::terminal::{Tone, printable};
use crate::views::words::{bytes, count, number};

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

fn stage_name(stage: VideoStage) -> &'static str {
    match stage {
        VideoStage::Scout => "Reading",
        VideoStage::Serve => "Starting a copy",
        VideoStage::Tour => "Choosing pages",
        VideoStage::Plan => "Writing",
        VideoStage::Narrate => "Narrating",
        VideoStage::Record => "Recording",
        VideoStage::Render => "Rendering",
        VideoStage::Review => "Checking",
    }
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
        (None, Some(failure)) => Err(Failure::new(Exit::Failed, failure.error, failure.hint)),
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

/// What it does, without its machine.
pub fn action(job: &Job) -> String {
    let object = job.checkout.as_ref().map_or("every root", |checkout| &checkout.name);
    match &job.task {
        Task::Rescan => format!("Rescan {object}"),
        Task::Open { .. } => format!("Open {object}"),
        Task::Search => format!("Search {object}"),
        Task::Secrets { history: false } => format!("Look for keys in {object}"),
        Task::Secrets { history: true } => format!("Look for keys in the history of {object}"),
        Task::Disk => format!("Measure {object}"),
        Task::Assets => format!("Look for unused assets in {object}"),
        Task::Clean { .. } => format!("Clean {object}"),
        Task::Rescue => format!("Rescue {object}"),
        Task::HiddenWork => format!("Look for hidden work in {object}"),
        Task::Instructions => format!("Check the instructions of {object}"),
        Task::EditInstructions { .. } => format!("Edit the instructions of {object}"),
        Task::Hooks { action, agent } => {
            format!("{} the hooks of {}", verb(*action), agent.map_or("each agent", |it| it.name()))
        }
        Task::CommitHook { action } => format!("{} the commit hook of {object}", verb(*action)),
        Task::Backfill { range, plan } => {
            let verb = if plan.is_some() { "Read" } else { "Measure" };
            format!("{verb} the older history of {}", range.agent.name())
        }
        Task::Conversations => "List conversations".to_owned(),
        Task::Handoff => "Hand a conversation off".to_owned(),
        Task::Run { upgrade: Some(it), .. } => {
            format!("Upgrade {} to {} in {object}", it.name, it.to)
        }
        Task::Run { upgrade: None, .. } => format!("Check the build of {object}"),
        Task::DropBranch { branch, .. } => format!("Delete {branch} in {object}"),
        Task::Describe { project, .. } => format!("Describe {project}"),
        Task::Review { .. } => format!("Review the instructions of {object}"),
        Task::Study { purpose, project } => {
            let action = match purpose {
                StudyPurpose::Distil => "Distil the journal",
                StudyPurpose::Extract => "Extract rules",
                StudyPurpose::Episodes => "Find decisions",
                StudyPurpose::Observe => "Note preferences in the turns",
                StudyPurpose::Synthesise => "Infer criteria",
                StudyPurpose::Ask => "Draft an answer to a question",
                StudyPurpose::Rehearse => "Rehearse a question",
                StudyPurpose::Critique => "Judge a screenshot",
                StudyPurpose::Other => "A study",
            };
            project.as_ref().map_or(action.to_owned(), |project| format!("{action} of {project}"))
        }
        Task::Adopt { .. } => format!("Propose the written rules of {object}"),
        Task::App { app, .. } => format!("Change the app {app}"),
        Task::Video { .. } => format!("Film {object}"),
        Task::Fetch { file, .. } => format!("Send {file}"),
        Task::TryCheck => format!("Try a check in {object}"),
        Task::Other => "A job of a newer release".to_owned(),
    }
}

fn verb(action: HookAction) -> &'static str {
    match action {
        HookAction::Install => "Install",
        HookAction::Remove => "Remove",
    }
}

fn title(job: &Job) -> String {
    format!("{} on {}", action(job), job.machine)
}

/// Where it stands, in a few words.
pub fn standing(job: &Job) -> (Tone, String) {
    match (job.state, &job.result, &job.failure) {
        (JobState::Queued, ..) if !job.machine_online => {
            (Tone::Warning, "waits for its machine, which is offline".to_owned())
        }
        (JobState::Queued, _, Some(cause)) if job.waits_until.is_some() => {
            (Tone::Warning, format!("put off. {}", cause.error))
        }
        (JobState::Succeeded, Some(JobResult::Study { outcome, .. }), _) => {
            let StudyOutcome { proposed, repeats, dropped } = *outcome;
            let is_proposal = matches!(job.task, Task::Study { purpose, .. } if purpose.proposes());
            let kept = (proposed, if is_proposal { "proposed" } else { "found" });
            (Tone::Good, tally(kept, [(repeats, "known already"), (dropped, "unfit")]))
        }
        (JobState::Succeeded, Some(JobResult::Adopt { adopted, .. }), _) => {
            let others = [(adopted.repeats, "known already"), (adopted.left, "left for next time")];
            (Tone::Good, tally((adopted.proposed, "proposed"), others))
        }
        (JobState::Queued, _, Some(_)) => (Tone::Warning, "waits for a retry".to_owned()),
        (JobState::Running, ..) if job.cancelling => (Tone::Warning, "stopping".to_owned()),
        (JobState::Running, ..) => {
            match job.progress.and_then(|so_far| Some((so_far.done, so_far.total?))) {
                Some((done, total)) => {
                    (Tone::Plain, format!("running, {} of {}", number(done), number(total)))
                }
                None => (Tone::Plain, "running".to_owned()),
            }
        }
        (JobState::Succeeded, Some(JobResult::Rescan { saved }), _) => {
            let read = saved.added + saved.updated + saved.unchanged + saved.outdated;
            let changes =
                [(saved.added, "new"), (saved.updated, "changed"), (saved.missing, "missing")];
            let changes = changes
                .iter()
                .filter(|(amount, _)| *amount > 0)
                .map(|(amount, word)| format!(", {} {word}", number(*amount)));
            (Tone::Good, format!("read {}{}", count(read, "checkout"), String::from_iter(changes)))
        }
        (JobState::Succeeded, Some(JobResult::Open { program }), _) => {
            (Tone::Good, format!("started {program}"))
        }
        (JobState::Succeeded, Some(JobResult::Examined { checkouts, .. }), _) => {
            (Tone::Good, format!("read {}", count(*checkouts, "checkout")))
        }
        (JobState::Succeeded, Some(JobResult::Clean { cleaned }), _) => {
            (Tone::Good, format!("freed {}", bytes(cleaned.freed_bytes)))
        }
        (JobState::Succeeded, Some(JobResult::Rescue { saved }), _) => {
            (Tone::Good, format!("saved to {}", saved.file))
        }
        (JobState::Succeeded, Some(JobResult::EditInstructions { done }), _) => {
            (Tone::Good, format!("wrote {}", count(done.changes.len(), "file")))
        }
        (JobState::Succeeded, Some(JobResult::BackfillPreview { plan }), _) => {
            (Tone::Good, format!("found {}", count(plan.sessions, "session")))
        }
        (JobState::Succeeded, Some(JobResult::Backfill { read }), _) => {
            (Tone::Good, format!("read {}", count(read.sessions, "session")))
        }
        (JobState::Succeeded, Some(JobResult::Run { outcome }), _) => {
            (Tone::Plain, outcome.to_string())
        }
        (JobState::Failed, _, Some(failure)) => (Tone::Bad, format!("failed. {}", failure.error)),
        (state, ..) => (Tone::Plain, state.to_string()),
    }
}

fn tally((kept, verb): (u32, &str), others: [(u32, &str); 2]) -> String {
    let others = others
        .iter()
        .filter(|it| it.0 > 0)
        .map(|(amount, what)| format!(", {} {what}", number(*amount)));
    format!("{} {verb}{}", number(kept), String::from_iter(others))
}

/// A line for the job, and one for the next step if there is one.
pub fn summary(job: &Job) -> String {
    let (tone, standing) = standing(job);
    let hint = match &job.failure {
        Some(failure) if job.state == JobState::Failed || job.waits_until.is_some() => {
            format!("\n  {}", printable(&failure.hint))
        }
        _ if job.state.is_finished() => String::new(),
        _ => format!(
            "\n  {}",
            Tone::Quiet.paint(&format!("`hangar jobs cancel {}` withdraws it", job.id))
        ),
    };
    format!("{}: {}{hint}", Tone::Strong.paint(&title(job)), tone.paint(&standing))
}
