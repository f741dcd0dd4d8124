//! A rescue that a machine's worker carries out.

use std::collections::BTreeMap;

use hangar_api::jobs::{Job, JobResult, JobState, NewJob, Task};
use hangar_api::projects::ProjectCheckout;
use hangar_api::rescue::LeftOutReason;
use hangar_api::risk::RiskQuery;
use hangar_api::worker::AssignedCheckout;
use hangar_catalog::paths;
use hangar_client::{Client, Error, read_pages};
use hangar_local::TokenFile;

use super::Args;
use super::report::{Failed, Report};
use crate::commands::fleet::follow;
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::{Exit, Failure};

pub async fn rescue(args: &Args, machine: &str, context: &Context) -> Result<Report, Failure> {
    let client = context.client(TokenFile::Operator)?;
    let mut report = Report { machine: Some(machine.to_owned()), ..Report::default() };
    let mut jobs = Vec::new();
    for (project, id) in wanted(args, machine, &client, &mut report).await? {
        let job = NewJob { task: Task::Rescue, machine: None, checkout: Some(id) };
        match client.create_job(&job).await {
            Ok(job) => jobs.push((project, job)),
            Err(Error::Refused(refusal)) => {
                report.failed.push(Failed { project, error: refusal.error, hint: refusal.hint });
            }
            Err(error) => return Err(error.into()),
        }
    }
    for (project, job) in jobs {
        match follow::follow(&client, job).await? {
            Job { result: Some(JobResult::Rescue { saved }), .. } => report.saved.push(saved),
            job => report.failed.push(failed(project, job)),
        }
    }
    for saved in &report.saved {
        for left in saved.left_out.iter().filter(|it| it.reason == LeftOutReason::Repository) {
            let folder = format!("{}/{}", saved.project, left.path);
            if !report.saved.iter().any(|other| other.project.replace('\\', "/") == folder) {
                report.warnings.push(format!(
                    "`{folder}` was not saved. If it has unbacked work, run `hangar rescue` on \
                     {machine} with that path"
                ));
            }
        }
    }
    Ok(report)
}

/// Checkouts' ids by path: those named, and those at risk inside them.
async fn wanted(
    args: &Args,
    machine: &str,
    client: &Client,
    report: &mut Report,
) -> Result<BTreeMap<String, i64>, Failure> {
    if !client.machines().await?.items.iter().any(|known| known.name == machine) {
        let message = format!("No machine is named `{machine}`");
        return Err(Failure::new(Exit::Refused, message, "`hangar machines` lists them"));
    }
    let mut wanted = BTreeMap::new();
    for typed in &args.projects {
        let found = checkouts(typed, machine, client).await?;
        wanted.extend(found.into_iter().map(|checkout| (checkout.path, checkout.id)));
    }
    let page = async |limit, cursor| {
        let machine = Some(machine.to_owned());
        client.risks(&RiskQuery { level: None, machine, limit: Some(limit), cursor }).await
    };
    let risks = read_pages(None, page).await?.items;
    let mut at_risk: Vec<_> = risks.into_iter().map(|it| (it.path, it.id)).collect();
    if args.all {
        match hiding_work(machine, client).await? {
            Ok(checkouts) => at_risk.extend(checkouts.into_iter().map(|it| (it.path, it.id))),
            Err(cause) => report.warnings.push(format!(
                "Pushed projects were not searched for commits that only a tag holds, or for \
                 edits that git overlooks: {cause}"
            )),
        }
    }
    for (path, id) in at_risk {
        if args.all || wanted.keys().any(|outer| paths::below(outer, &path).is_some()) {
            wanted.insert(path, id);
        }
    }
    Ok(wanted)
}

/// The checkouts with work that the catalog does not count, or why the machine did not name them.
async fn hiding_work(
    machine: &str,
    client: &Client,
) -> Result<Result<Vec<AssignedCheckout>, String>, Failure> {
    let job = NewJob { task: Task::HiddenWork, machine: Some(machine.to_owned()), checkout: None };
    let job = match client.create_job(&job).await {
        Ok(job) => follow::follow(client, job).await?,
        Err(Error::Refused(refusal)) => {
            return Ok(Err(format!("{}. {}", refusal.error, refusal.hint)));
        }
        Err(error) => return Err(error.into()),
    };
    Ok(match job {
        Job { result: Some(JobResult::HiddenWork { checkouts }), .. } => Ok(checkouts),
        job => Err(failed(String::new(), job).error),
    })
}

/// The checkouts that `machine` has of a project of the catalog; at least one.
pub async fn checkouts(
    typed: &str,
    machine: &str,
    client: &Client,
) -> Result<Vec<ProjectCheckout>, Failure> {
    let slug = ProjectArg::from(typed.to_owned()).slug(client).await?;
    let mut checkouts = client.project(&slug).await?.checkouts;
    checkouts.retain(|checkout| checkout.missing_since.is_none());
    let hint = match checkouts.first() {
        Some(other) => format!("Rescue it with `--machine {}` in place of --to", other.machine),
        None => "Its folder is missing. Plug in its drive, or give its path".to_owned(),
    };
    checkouts.retain(|checkout| checkout.machine == machine);
    if checkouts.is_empty() {
        return Err(Failure::new(Exit::Refused, format!("`{slug}` is not on {machine}"), hint));
    }
    Ok(checkouts)
}

fn failed(project: String, job: Job) -> Failed {
    let (error, hint) = match (job.state, job.failure) {
        (JobState::Failed, Some(failure)) => (failure.error, failure.hint),
        (JobState::Queued, _) => (
            format!("{} is offline", job.machine),
            format!("The job waits for it. `hangar jobs cancel {}` withdraws it", job.id),
        ),
        (state, _) => (format!("Its job was {state}"), "Run the command again".to_owned()),
    };
    Failed { project, error, hint }
}
