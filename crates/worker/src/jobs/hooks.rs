//! Installs or removes the agents' hooks, or a checkout's `post-commit` hook.

use hangar_agents::hooks::{CommitHook, Error};
use hangar_api::hooks::{HookAction, HooksReport};
use hangar_api::jobs::{JobFailure, JobFailureCode, JobResult};
use hangar_api::programs::AgentProgram;
use tokio::task::spawn_blocking;

use super::{Job, Setback, failure};
use crate::MachineHooks;
use crate::roots::resolved;

pub async fn for_agents(
    job: Job<'_>,
    action: HookAction,
    agent: Option<AgentProgram>,
) -> Result<JobResult, Setback> {
    let (faults, items) = with_hooks(&job, move |hooks| {
        let faults = hooks.change(action, agent).map_err(|error| failed(&error))?;
        Ok((faults, hooks.statuses()))
    })
    .await?;
    let report = HooksReport { items };
    job.worker.link.client().report_hooks(&report).await.ok();
    match faults.first() {
        Some(fault) => Err(failed(fault).into()),
        None => Ok(JobResult::Hooks { items: report.items }),
    }
}

pub async fn for_commits(job: Job<'_>, action: HookAction) -> Result<JobResult, Setback> {
    let (folder, roots) = (job.required_folder()?, job.policy.roots.clone());
    let status = with_hooks(&job, move |hooks| {
        let hook = CommitHook::of(&folder).map_err(|error| failed(&error))?;
        // `core.hooksPath`, or a link, can lead anywhere.
        let file = hook.real_file();
        if !roots.iter().any(|root| file.starts_with(resolved(root))) {
            let error = format!("`{}` is outside this machine's roots", file.display());
            let hint = format!("Run `hangar hooks --{action} --git` in that checkout");
            return Err(failure(JobFailureCode::OutsideRoots, error, hint));
        }
        hooks.change_commit_hook(action, &hook).map_err(|error| failed(&error))?;
        Ok(hooks.commit_status(&hook))
    });
    Ok(JobResult::CommitHook { status: status.await? })
}

async fn with_hooks<T: Send + 'static>(
    job: &Job<'_>,
    work: impl FnOnce(MachineHooks) -> Result<T, JobFailure> + Send + 'static,
) -> Result<T, JobFailure> {
    let hooks = job.worker.hooks.as_ref().map_err(failed)?.clone();
    let outcome = spawn_blocking(move || work(hooks)).await;
    outcome.map_err(|error| failure(JobFailureCode::Other, error, "Run `hangar hooks` on it"))?
}

fn failed(error: &Error) -> JobFailure {
    failure(JobFailureCode::Other, error, error.hint())
}
