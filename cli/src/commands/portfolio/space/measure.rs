//! Sizes from a folder or from the catalog's machines, in one shape.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::slice;

use hangar_api::disk::{Cleaned, ProjectDisk};
use hangar_api::inquiries::{Answer, AnswerQuery};
use hangar_api::jobs::Task;
use hangar_api::scan::Problem;
use hangar_client::{Client, read_pages};
use hangar_scanner::{Options, Scope};
use jiff::Timestamp;
use serde::Serialize;

use crate::commands::portfolio::coverage;
use crate::commands::portfolio::inquiry::{self, Part, Place, Unanswered};
use crate::commands::scan::check_folders;
use crate::context::Context;
use crate::failure::Failure;
use crate::terminal::{self, Tone, printable};
use crate::views::words::{count, local_path};

const MOST_PROBLEMS_SHOWN: usize = 10;

#[derive(Default, Serialize)]
pub struct Measured {
    /// Largest first.
    pub projects: Vec<Project>,
    /// Folders that could not be searched for projects.
    pub problems: Vec<Problem>,
    pub unanswered: Vec<Unanswered>,
}

#[derive(Serialize)]
pub struct Project {
    #[serde(flatten)]
    pub disk: ProjectDisk,
    #[serde(flatten)]
    pub remote: Option<Remote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cleaned: Option<Cleaned>,
}

/// Where a checkout of the catalog is.
#[derive(Serialize)]
pub struct Remote {
    pub machine: String,
    pub slug: String,
    pub checkout: i64,
    pub measured_at: Timestamp,
    /// Whether its machine gave no new answer for it.
    pub stale: bool,
}

/// Also gives the catalog's client, unless a folder was named.
pub async fn run(place: &Place, context: &Context) -> Result<(Measured, Option<Client>), Failure> {
    let (mut measured, client) = match &place.path {
        Some(folder) => (in_folder(folder)?, None),
        None => {
            let part = place.part(context).await?;
            (in_catalog(&part).await?, Some(part.client))
        }
    };
    measured.projects.sort_by_cached_key(|it| (Reverse(it.disk.bytes), it.disk.path.clone()));
    Ok((measured, client))
}

fn in_folder(folder: &PathBuf) -> Result<Measured, Failure> {
    let roots = slice::from_ref(folder);
    check_folders(roots)?;
    let scope = Scope { roots, only: None, options: &Options::default() };
    let (disks, problems) = coverage::gather(
        "Measuring",
        |done, disk: &ProjectDisk| format!("{done}: {}", disk.path),
        |report| hangar_scanner::disk::run(&scope, report),
    );
    let projects =
        disks.into_iter().map(|disk| Project { disk, remote: None, cleaned: None }).collect();
    Ok(Measured { projects, problems, unanswered: Vec::new() })
}

async fn in_catalog(part: &Part) -> Result<Measured, Failure> {
    // Only the server's own dates can show which answers are new: clocks differ.
    let newest_before = answers(part).await?.iter().map(|answer| answer.at).max();
    let unanswered = part.ask(Task::Disk).await?;
    let project = |Answer { checkout, at, found }| {
        let is_short = unanswered.iter().any(|it| it.machine == checkout.machine);
        let remote = Remote {
            machine: checkout.machine,
            slug: checkout.slug,
            checkout: checkout.id,
            measured_at: at,
            stale: is_short && Some(at) <= newest_before,
        };
        Project { disk: found, remote: Some(remote), cleaned: None }
    };
    let projects = answers(part).await?.into_iter().map(project).collect();
    Ok(Measured { projects, problems: Vec::new(), unanswered })
}

async fn answers(part: &Part) -> Result<Vec<Answer<ProjectDisk>>, Failure> {
    let answers = read_pages(None, async |limit, cursor| {
        let (project, machine) = (part.project.clone(), part.machine.clone());
        part.client.disk(&AnswerQuery { project, machine, limit: Some(limit), cursor }).await
    });
    Ok(answers.await?.items)
}

impl Measured {
    /// Says on stderr what the sizes leave out. JSON holds the problems itself.
    pub fn warn(&self, context: &Context) {
        inquiry::warn(&self.unanswered);
        if context.json {
            return;
        }
        let own = self.projects.iter().flat_map(|project| {
            let place = |file: &str| format!("{}/{file}", project.name());
            project.disk.problems.iter().map(move |it| (place(&it.file), &it.message))
        });
        let all: Vec<_> =
            self.problems.iter().map(|it| (local_path(&it.file), &it.message)).chain(own).collect();
        for (place, message) in all.iter().take(MOST_PROBLEMS_SHOWN) {
            terminal::note(&format!("{}: {}", Tone::Warning.paint(place), printable(message)));
        }
        if all.len() > MOST_PROBLEMS_SHOWN {
            terminal::note(&format!("--json lists all {}", count(all.len(), "problem")));
        }
    }
}

impl Project {
    pub fn name(&self) -> String {
        self.place(&self.disk.path)
    }

    /// A path on this project's machine, as it is shown.
    pub fn place(&self, path: &str) -> String {
        match &self.remote {
            Some(remote) => format!("{}:{path}", remote.machine),
            None => local_path(path),
        }
    }

    /// A path in this project, less the project's own.
    pub fn inner<'a>(&self, path: &'a str) -> &'a str {
        path.strip_prefix(&self.disk.path).unwrap_or(path).trim_start_matches(['/', '\\'])
    }
}
