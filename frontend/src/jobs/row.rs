//! A job, with its progress or its outcome.

use hangar_api::ingest::IngestReport;
use hangar_api::jobs::{Job, JobFailure, JobFailureCode, JobResult, JobState, Opener, Task};
use yew::prelude::*;

use super::{Obstacle, outcome};
use crate::i18n::{format, t};
use crate::route::project_address;
use crate::runs::{self, RunLink};
use crate::ui::{self, ActionButton, Command, Icon};
use crate::{api, finding, hooks};

pub fn task_name(task: &Task) -> String {
    match task {
        Task::Rescan => t!("rescan"),
        Task::Open { with: Opener::Editor } => t!("open-editor"),
        Task::Open { with: Opener::Folder } => t!("open-folder"),
        Task::Open { with: Opener::Terminal } => t!("open-terminal"),
        Task::Search => t!("task-search"),
        Task::Secrets { history: false } => t!("task-secrets"),
        Task::Secrets { history: true } => t!("task-secrets-history"),
        Task::Disk => t!("task-disk"),
        Task::Assets => t!("task-assets"),
        Task::Clean { .. } => t!("clean"),
        Task::Rescue => t!("rescue"),
        Task::HiddenWork => t!("task-hidden-work"),
        Task::Instructions => t!("task-instructions"),
        Task::EditInstructions { action, .. } => crate::instructions::action_name(*action),
        Task::Hooks { action, agent } => hooks::task_name(*action, *agent),
        Task::CommitHook { action } => hooks::commit_task_name(*action),
        Task::Backfill { range, plan: None } => {
            t!("task-backfill-preview", agent = range.agent.name())
        }
        Task::Backfill { range, .. } => t!("task-backfill", agent = range.agent.name()),
        Task::App { .. } => t!("task-app"),
        Task::Video { .. } | Task::Fetch { .. } => t!("video-title"),
        Task::TryCheck => t!("task-try-check"),
        Task::Conversations => t!("task-conversations"),
        Task::Handoff => t!("task-handoff"),
        Task::Run { upgrade: Some(it), .. } => {
            t!("task-upgrade", package = it.name.as_str(), version = it.to.as_str())
        }
        Task::Run { upgrade: None, .. } => t!("task-build"),
        Task::DropBranch { branch, .. } => t!("task-drop-branch", branch = branch.as_str()),
        Task::Describe { .. } => t!("task-describe"),
        Task::Review { .. } => t!("review"),
        Task::Study { purpose, .. } => finding::study_name(*purpose),
        Task::Adopt { .. } => t!("adopt"),
        Task::Other => t!("job-other"),
    }
}

pub fn emblem(state: JobState) -> Html {
    let (tone, icon) = match state {
        JobState::Queued => (None, Icon::Clock),
        JobState::Running => (Some("turning"), Icon::Refresh),
        JobState::Succeeded => (Some("good"), Icon::Check),
        JobState::Failed => (Some("bad"), Icon::Warning),
        JobState::Cancelled => (None, Icon::Cross),
    };
    html! { <span class={classes!("emblem", tone)}>{icon.view()}</span> }
}

/// An item of a `<ul class="entries">`. With `dismiss`, a finished job can be put away.
pub fn row(job: &Job, can_cancel: bool, dismiss: Option<&Callback<i64>>) -> Html {
    let id = job.id;
    html! {
        <li key={id} class={classes!("job", job.state.to_string())}>
            {emblem(job.state)}
            <div class="grow">
                <p class="named">
                    if matches!(job.task, Task::Run { .. }) {
                        <RunLink {id} class="link"><strong>{task_name(&job.task)}</strong></RunLink>
                    } else {
                        <strong>{task_name(&job.task)}</strong>
                    }
                    <span class="note facts">
                        if let Some(checkout) = &job.checkout {
                            <a
                                class="link"
                                href={project_address(&checkout.slug)}
                                title={checkout.path.clone()}
                            >
                                <bdi>{&checkout.name}</bdi>
                            </a>
                        }
                        if let Task::Study { project: Some(slug), .. } = &job.task {
                            <a class="link" href={project_address(slug)}><bdi>{slug}</bdi></a>
                        }
                        <bdi>{&job.machine}</bdi>
                        {ui::time(job.finished_at.unwrap_or(job.created_at))}
                    </span>
                </p>
                {state(job, dismiss.is_some())}
                if can_cancel && job.retryable {
                    <ActionButton class="button small retry" change={ui::change(id, api::retry_job)}>
                        {if job.state.is_finished() { t!("study-retry") } else { t!("study-hasten") }}
                    </ActionButton>
                }
            </div>
            if job.state.is_finished() {
                if let Some(dismiss) = dismiss {
                    <button
                        type="button"
                        class="icon-button"
                        aria-label={t!("job-dismiss")}
                        onclick={dismiss.reform(move |_| id)}
                    >
                        {Icon::Cross.view()}
                    </button>
                }
            } else if can_cancel && !job.cancelling {
                <ActionButton class="button small" change={ui::change(id, api::cancel_job)}>
                    {t!("cancel")}
                </ActionButton>
            }
        </li>
    }
}

fn counted(job: &Job) -> Option<(u32, u32)> {
    job.progress.and_then(|progress| Some((progress.done, progress.total?)))
}

/// How far it is, or that it was cancelled. None once it has succeeded or failed.
pub fn progress(job: &Job) -> Option<String> {
    Some(match job.state {
        JobState::Queued if !job.machine_online => t!("job-waits-offline", machine = &job.machine),
        JobState::Queued if job.failure.is_some() => t!("job-waits-retry"),
        JobState::Queued => t!("job-waits"),
        JobState::Running if job.cancelling => t!("job-cancelling"),
        JobState::Running => match counted(job) {
            Some((done, total)) => t!("job-progress", done = done, total = total),
            None => t!("job-running"),
        },
        JobState::Cancelled => t!("job-cancelled"),
        JobState::Succeeded | JobState::Failed => return None,
    })
}

/// Its progress or its outcome, which is folded unless `is_open`.
pub fn state(job: &Job, is_open: bool) -> Html {
    let machine = job.machine.as_str();
    let text = match (job.state, &job.result, &job.failure) {
        (JobState::Failed, _, Some(failed)) => return failure(job, failed),
        (JobState::Queued, _, Some(cause)) if job.waits_until.is_some() => {
            let until = job.waits_until.map(format::relative).unwrap_or_default();
            return html! { <>{failure(job, cause)}{ui::note(t!("study-put-off", when = until))}</> };
        }
        (JobState::Succeeded, Some(JobResult::Study { outcome, .. }), _) => {
            return finding::studied(&job.task, *outcome);
        }
        (JobState::Succeeded, Some(JobResult::Adopt { adopted, .. }), _) => {
            return finding::adopted(*adopted);
        }
        (JobState::Succeeded, Some(JobResult::Review { review }), _) => {
            return crate::instructions::reviewed(review, is_open);
        }
        (JobState::Failed, ..) => t!("job-failed"),
        (JobState::Queued | JobState::Running | JobState::Cancelled, ..) => {
            progress(job).unwrap_or_default()
        }
        (JobState::Succeeded, Some(JobResult::Rescan { saved }), _) => rescanned(saved),
        (JobState::Succeeded, Some(JobResult::Open { program }), _) => {
            t!("job-opened", program = program, machine = machine)
        }
        (
            JobState::Succeeded,
            Some(JobResult::Examined { checkouts, unreached, unreached_total }),
            _,
        ) => {
            return outcome::examined(*checkouts, unreached, *unreached_total);
        }
        (JobState::Succeeded, Some(JobResult::Clean { cleaned }), _) => {
            return outcome::cleaned(cleaned);
        }
        (JobState::Succeeded, Some(JobResult::Rescue { saved }), _) => {
            return outcome::rescued(saved, machine, is_open);
        }
        (JobState::Succeeded, Some(JobResult::EditInstructions { done }), _) => {
            crate::instructions::written(done)
        }
        (JobState::Succeeded, Some(JobResult::Hooks { items }), _) => {
            return hooks::outcomes(items);
        }
        (JobState::Succeeded, Some(JobResult::CommitHook { status }), _) => {
            return hooks::outcome("post-commit", status.state, status.problem.as_deref());
        }
        (JobState::Succeeded, Some(JobResult::BackfillPreview { plan }), _) => {
            match plan.sessions {
                0 => t!("backfill-nothing"),
                count => t!(
                    "backfill-planned",
                    count = count,
                    size = format::bytes(plan.bytes),
                    calls = plan.model_calls
                ),
            }
        }
        (JobState::Succeeded, Some(JobResult::Run { outcome }), _) => {
            runs::words::outcome(*outcome)
        }
        (JobState::Succeeded, Some(JobResult::Describe { written: None }), _) => {
            t!("describe-unchanged")
        }
        (JobState::Succeeded, Some(JobResult::TryCheck { finding, .. }), _) => {
            crate::checks::finding(finding)
        }
        (JobState::Succeeded, Some(JobResult::Backfill { read }), _) => {
            t!(
                "backfill-done",
                count = read.sessions,
                size = format::bytes(read.bytes),
                facts = read.facts
            )
        }
        (
            JobState::Succeeded,
            Some(
                JobResult::HiddenWork { .. }
                | JobResult::Relayed { .. }
                | JobResult::DropBranch
                | JobResult::Describe { .. }
                | JobResult::App { .. }
                | JobResult::Video { .. }
                | JobResult::Chunk { .. }
                | JobResult::Other,
            )
            | None,
            _,
        ) => {
            t!("job-done")
        }
    };
    html! {
        <>
            {ui::note(text)}
            if let Some((done, total)) = counted(job).filter(|_| job.state == JobState::Running) {
                <progress
                    value={done.to_string()}
                    max={total.max(1).to_string()}
                    aria-label={task_name(&job.task)}
                />
            }
        </>
    }
}

fn rescanned(saved: &IngestReport) -> String {
    let changes: Vec<_> = [
        (saved.added, t!("rescan-added", count = saved.added)),
        (saved.updated, t!("rescan-updated", count = saved.updated)),
        (saved.missing, t!("rescan-missing", count = saved.missing)),
    ]
    .into_iter()
    .filter_map(|(count, text)| (count > 0).then_some(text))
    .collect();
    if changes.is_empty() {
        t!("rescan-unchanged")
    } else {
        t!("rescan-changed", changes = changes.join(", "))
    }
}

fn failure(job: &Job, failure: &JobFailure) -> Html {
    let machine = job.machine.as_str();
    let text = match (failure.code, job.task.kind()) {
        (JobFailureCode::ClassBlocked, Some(kind)) => {
            return Obstacle::Blocked(kind.class()).view(machine);
        }
        (JobFailureCode::OutsideRoots, _) => t!("failure-outside-roots", machine = machine),
        (JobFailureCode::UnknownKind, _) => t!("obstacle-old-worker", machine = machine),
        (JobFailureCode::FolderUnavailable, _) => t!("failure-folder-unavailable"),
        (JobFailureCode::NoProgram, _) => t!("failure-no-program", machine = machine),
        (JobFailureCode::WorkerLost, _) => t!("failure-worker-lost", machine = machine),
        (JobFailureCode::Expired, _) => t!("failure-expired", machine = machine),
        (JobFailureCode::NoConversation, _) => t!("failure-no-conversation"),
        (JobFailureCode::NoModel, _) => t!("failure-no-model", machine = machine),
        (JobFailureCode::CapReached, _) => t!("failure-cap-reached"),
        (JobFailureCode::ModelFailed, _) => t!("failure-model-failed"),
        (JobFailureCode::QueueFull, _) => t!("failure-queue-full"),
        (JobFailureCode::MemoryPaused, _) => t!("failure-memory-paused"),
        (JobFailureCode::AppNotReady, _) => t!("failure-app-not-ready", machine = machine),
        (JobFailureCode::AppFailed, _) => t!("job-failed"),
        (JobFailureCode::TooLarge, _) => t!("failure-too-large"),
        (JobFailureCode::FormatTooNew, _) => t!("failure-format-too-new", machine = machine),
        (JobFailureCode::NoRescueFolder, _) => {
            return html! {
                <div class="obstacle">
                    <p>{t!("failure-no-rescue-folder", machine = machine)}</p>
                    <Command text="hangar machine rescue-folder DIR" />
                </div>
            };
        }
        (JobFailureCode::ClassBlocked, None) | (JobFailureCode::Other, _) => t!("job-failed"),
    };
    html! {
        <>
            <p class={classes!("note", if job.state.is_finished() { "bad" } else { "warn" })}>{text}</p>
            <small class="detail facts" lang="en">
                <span>{&failure.error}</span>
                <span>{&failure.hint}</span>
            </small>
        </>
    }
}
