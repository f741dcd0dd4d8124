//! What a job does, and how it stands.

use hangar_api::hooks::HookAction;
use hangar_api::jobs::{Job, JobResult, JobState, Task};
use hangar_api::studies::{StudyOutcome, StudyPurpose};
use hangar_api::videos::VideoStage;

use super::words::{bytes, count, number};
use crate::terminal::{Tone, printable};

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

pub fn title(job: &Job) -> String {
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

pub fn stage_name(stage: VideoStage) -> &'static str {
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
