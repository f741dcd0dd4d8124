//! `hangar clean`: measure, preview, ask, delete.

use hangar_api::disk::{Cleaned, Kept};
use hangar_api::jobs::{Job, JobClass, JobResult, NewJob, Task};
use hangar_client::{Client, Error};
use hangar_scanner::Options;
use serde::Serialize;

use super::age::Age;
use super::clean_view;
use super::disk_view::sum;
use super::measure::{self, Measured, Project};
use crate::commands::fleet::follow;
use crate::commands::portfolio::inquiry::Place;
use crate::commands::scan::folder_of;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone, printable};
use crate::views::words::bytes;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Show what would be deleted, and delete nothing
    #[arg(long)]
    dry_run: bool,
    /// Only projects that nobody has worked on for this long, such as 30d, 6w, 3m or 1y
    #[arg(long, value_name = "AGE")]
    older_than: Option<Age>,
}

#[derive(Serialize)]
pub struct Report {
    /// Only the projects that have something to delete.
    #[serde(flatten)]
    pub measured: Measured,
    pub dry_run: bool,
    pub freed_bytes: u64,
    /// Projects that `--older-than` left out.
    pub too_recent: usize,
    pub blocked: Vec<Blocked>,
}

/// A machine that has something to delete, and cannot be asked to.
#[derive(Serialize)]
pub struct Blocked {
    machine: String,
    bytes: u64,
    error: &'static str,
    hint: &'static str,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let (mut measured, client) = measure::run(&args.place, context).await?;
    measured.warn(context);
    let projects = &mut measured.projects;
    projects.retain(|it| !it.disk.regenerable.is_empty());
    let before = projects.len();
    projects
        .retain(|it| args.older_than.is_none_or(|age| age.has_passed_since(it.disk.touched_at)));
    let too_recent = before - projects.len();
    let blocked = match &client {
        Some(client) => set_aside_blocked(client, projects).await?,
        None => Vec::new(),
    };
    for Blocked { machine, bytes: size, error, hint } in &blocked {
        let heading = Tone::Warning.paint(&format!("{} stays on {machine}:", bytes(*size)));
        terminal::note(&format!("{heading} {error}. {}", printable(hint)));
    }
    let mut report =
        Report { measured, dry_run: args.dry_run, freed_bytes: 0, too_recent, blocked };
    if args.dry_run || report.measured.projects.is_empty() {
        context.report(&report, clean_view::preview)?;
        return Ok(report.exit());
    }

    match (context.json, context.yes) {
        (false, _) => terminal::print(&clean_view::preview(&report))?,
        (true, false) => terminal::note(&clean_view::preview(&report)),
        (true, true) => {}
    }
    let projects = &mut report.measured.projects;
    context.require(&format!("Delete {}?", clean_view::amount(projects)))?;
    match &client {
        Some(client) => delete_by_jobs(client, projects).await?,
        None => delete_here(projects),
    }
    report.freed_bytes = sum(projects.iter().flat_map(|it| &it.cleaned).map(|it| it.freed_bytes));
    context.report(&report, clean_view::outcome)?;
    Ok(report.exit())
}

impl Report {
    fn exit(&self) -> Exit {
        let mut cleaned = self.measured.projects.iter().flat_map(|it| &it.cleaned);
        let is_whole = self.blocked.is_empty() && cleaned.all(|it| it.kept.is_empty());
        if is_whole || self.dry_run { Exit::Success } else { Exit::Failed }
    }
}

fn ids(project: &Project) -> Vec<String> {
    project.disk.regenerable.iter().map(|folder| folder.id.clone()).collect()
}

fn delete_here(projects: &mut [Project]) {
    let (progress, total, options) =
        (Progress::start("Deleting"), projects.len(), Options::default());
    for (done, project) in projects.iter_mut().enumerate() {
        progress.count("Deleting", done, total);
        progress.detail(&project.name());
        let folder = folder_of(&project.disk.path);
        project.cleaned = Some(hangar_actions::clean::remove(&folder, &ids(project), &options));
    }
}

/// No job is left for an offline machine: it would delete days later, by a preview long outdated.
async fn set_aside_blocked(
    client: &Client,
    projects: &mut Vec<Project>,
) -> Result<Vec<Blocked>, Failure> {
    let mut blocked = Vec::new();
    for machine in client.machines().await?.items {
        let worker = machine.worker.as_ref().filter(|worker| worker.online);
        let (error, hint, only_stale) = match worker {
            None => {
                ("It is offline", "Start its worker with `hangar watch`, and clean again", false)
            }
            Some(worker) if !worker.classes.contains(&JobClass::Write) => (
                "It does not allow `write` jobs",
                "Run `hangar machine allow write` there, or `hangar clean FOLDER`",
                false,
            ),
            Some(_) => ("It was not measured just now", "Run `hangar clean FOLDER` there", true),
        };
        let set_aside = projects.extract_if(.., |project| {
            let remote = project.remote.as_ref();
            remote.is_some_and(|it| it.machine == machine.name && (it.stale || !only_stale))
        });
        let sizes: Vec<_> = set_aside.map(|it| it.disk.regenerable_bytes()).collect();
        if !sizes.is_empty() {
            let bytes = sum(sizes.into_iter());
            blocked.push(Blocked { machine: machine.name, bytes, error, hint });
        }
    }
    Ok(blocked)
}

/// Every job is queued first, so that the machines work side by side.
async fn delete_by_jobs(client: &Client, projects: &mut [Project]) -> Result<(), Failure> {
    let mut queued = Vec::new();
    for project in projects {
        let checkout = project.remote.as_ref().map(|remote| remote.checkout);
        let task = Task::Clean { folders: ids(project) };
        match client.create_job(&NewJob { task, machine: None, checkout }).await {
            Ok(job) => queued.push((project, job)),
            Err(Error::Refused(refusal)) => {
                project.cleaned = Some(all_kept(project, &refusal.error, &refusal.hint));
            }
            Err(other) => return Err(other.into()),
        }
    }
    for (project, job) in queued {
        project.cleaned = Some(match follow::follow(client, job).await? {
            Job { result: Some(JobResult::Clean { cleaned }), .. } => cleaned,
            Job { state, id, .. } if !state.is_finished() => {
                client.cancel_job(id).await?;
                all_kept(project, "Its machine went offline", "Clean again when it is back")
            }
            Job { failure: Some(failure), .. } => all_kept(project, &failure.error, &failure.hint),
            Job { state, .. } => all_kept(project, &format!("Its job was {state}"), "Clean again"),
        });
    }
    Ok(())
}

fn all_kept(project: &Project, error: &str, hint: &str) -> Cleaned {
    let kept = Kept { path: project.disk.path.clone(), cause: format!("{error}. {hint}") };
    Cleaned { kept: vec![kept], ..Cleaned::default() }
}
