use hangar_api::jobs::{Job, NewJob, Task};
use hangar_api::refusal::Refusal;
use hangar_client::{Client, Error};
use hangar_local::TokenFile;
use serde::Serialize;

use super::follow;
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{Tone, printable};
use crate::views;

#[derive(clap::Args)]
#[command(mut_arg("project", |project| project.required(false)))]
pub struct Args {
    #[command(flatten)]
    project: Option<ProjectArg>,
    /// Only on this machine [default: every machine]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Return once the jobs are queued
    #[arg(long)]
    no_wait: bool,
}

#[derive(Default, Serialize)]
struct Report {
    jobs: Vec<Job>,
    /// Why no job was queued for some machine.
    refused: Vec<Refusal>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let mut report = Report::default();
    for wanted in wanted(&args, &client).await? {
        match client.create_job(&wanted).await {
            Ok(job) => report.jobs.push(job),
            Err(Error::Refused(refusal)) => report.refused.push(refusal),
            Err(other) => return Err(other.into()),
        }
    }
    if report.jobs.is_empty() {
        let nowhere = || {
            Failure::new(
                Exit::Refused,
                "No machine has it to rescan",
                "`hangar machines` lists the machines, and `hangar show PROJECT` a project's checkouts",
            )
        };
        return Err(report.refused.into_iter().next().map_or_else(nowhere, Failure::from));
    }
    if !args.no_wait {
        for job in &mut report.jobs {
            *job = follow::follow(&client, job.clone()).await?;
        }
    }
    context.report(&report, |report| {
        let refused = report.refused.iter().map(|refusal| {
            format!("{}\n  {}", Tone::Warning.paint(&refusal.error), printable(&refusal.hint))
        });
        report.jobs.iter().map(views::jobs::summary).chain(refused).collect::<Vec<_>>().join("\n")
    })?;
    Ok(follow::exit(&report.jobs))
}

async fn wanted(args: &Args, client: &Client) -> Result<Vec<NewJob>, Failure> {
    let job = |machine, checkout| NewJob { task: Task::Rescan, machine, checkout };
    Ok(match (&args.project, &args.machine) {
        (Some(project), machine) => {
            let mut checkouts = client.project(&project.slug(client).await?).await?.checkouts;
            checkouts
                .retain(|checkout| machine.as_ref().is_none_or(|name| *name == checkout.machine));
            // Missing ones are looked for only when there is no other.
            if checkouts.iter().any(|checkout| checkout.missing_since.is_none()) {
                checkouts.retain(|checkout| checkout.missing_since.is_none());
            }
            checkouts.iter().map(|checkout| job(None, Some(checkout.id))).collect()
        }
        (None, Some(name)) => vec![job(Some(name.clone()), None)],
        (None, None) => {
            let machines = client.machines().await?.items.into_iter();
            machines
                .filter(|machine| machine.retired_at.is_none())
                .map(|machine| job(Some(machine.name), None))
                .collect()
        }
    })
}
