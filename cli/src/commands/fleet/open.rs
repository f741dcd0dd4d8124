use std::collections::BTreeSet;
use std::path::Path;

use hangar_api::jobs::{Job, JobResult, NewJob, Opener, Task};
use hangar_api::projects::ProjectCheckout;
use hangar_local::TokenFile;
use serde::Serialize;

use super::follow;
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::printable;
use crate::views;
use crate::views::words::{listed, local_path};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArg,
    /// In the file manager, not the editor
    #[arg(long, conflicts_with = "terminal")]
    folder: bool,
    /// In a terminal, not the editor
    #[arg(long)]
    terminal: bool,
    /// On that machine's screen, through its worker [default: the machine that you type on]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

#[derive(Serialize)]
struct Opened {
    machine: String,
    path: String,
    /// Null if it did not start.
    program: Option<String>,
    /// Null on the machine that you type on.
    job: Option<Job>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let with = match (args.folder, args.terminal) {
        (true, _) => Opener::Folder,
        (_, true) => Opener::Terminal,
        _ => Opener::Editor,
    };
    let client = context.client(TokenFile::Operator)?;
    let project = client.project(&args.project.slug(&client).await?).await?;
    let here = context.machine_in_catalog().await.unwrap_or_else(hangar_local::machine_name);
    let machine = args.machine.unwrap_or_else(|| here.clone());
    let present = || project.checkouts.iter().filter(|checkout| checkout.missing_since.is_none());
    let Some(checkout) = present().find(|checkout| checkout.machine == machine) else {
        return Err(not_there(&project.name, &machine, present()));
    };
    let path = checkout.path.clone();

    if machine == here {
        let program = hangar_worker::open(Path::new(&path), with, &context.home()?.policy()?)?;
        let text = printable(&format!("Opened {} with {program}.", local_path(&path)));
        return context
            .report(&Opened { machine, path, program: Some(program), job: None }, |_| text);
    }
    let wanted = NewJob { task: Task::Open { with }, machine: None, checkout: Some(checkout.id) };
    let job = follow::follow(&client, client.create_job(&wanted).await?).await?;
    let (text, exit) = (views::jobs::summary(&job), follow::exit([&job]));
    let program = match &job.result {
        Some(JobResult::Open { program }) => Some(program.clone()),
        _ => None,
    };
    context.report(&Opened { machine, path, program, job: Some(job) }, |_| text)?;
    Ok(exit)
}

fn not_there<'a>(
    project: &str,
    machine: &str,
    present: impl Iterator<Item = &'a ProjectCheckout>,
) -> Failure {
    let holders = BTreeSet::from_iter(present.map(|checkout| checkout.machine.clone()));
    let hint = match Vec::from_iter(holders) {
        none if none.is_empty() => {
            "Every checkout of it is missing; `hangar rescan` looks again".to_owned()
        }
        holders => format!("It is on {}. Name one with --machine", listed(&holders)),
    };
    Failure::new(Exit::Refused, format!("`{machine}` has no checkout of {project}"), hint)
}
