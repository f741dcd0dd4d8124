//! What a search or a check says of where it looked, and of what it could not read.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use hangar_api::inquiries::CheckoutRef;
use hangar_api::scan::Problem;
use hangar_api::skipped::{self, SkipReason, Skipped};
use hangar_catalog::paths::folder_name;
use hangar_scanner::{Options, Scope};
use serde::Serialize;

use crate::commands::scan::check_folders;
use crate::failure::Failure;
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone, printable};
use crate::views::words::{count, local_path, number};

const MOST_PROBLEMS_SHOWN: usize = 10;

/// Where in the catalog an answer is from. A folder's answers have none.
#[derive(Serialize)]
pub struct Origin {
    machine: String,
    slug: String,
    #[serde(skip)]
    name: String,
}

impl From<CheckoutRef> for Origin {
    fn from(CheckoutRef { machine, slug, name, .. }: CheckoutRef) -> Self {
        Self { machine, slug, name }
    }
}

/// Runs an engine over a folder, with progress, and gathers what it reports.
pub fn in_folder<T: Send>(
    folder: &Path,
    step: &str,
    engine: impl FnOnce(&Scope, &(dyn Fn(T) + Sync)) -> Result<Vec<Problem>, Failure>,
) -> Result<(Vec<T>, Vec<Problem>), Failure> {
    let roots = &[folder.to_owned()];
    check_folders(roots)?;
    let scope = Scope { roots, only: None, options: &Options::default() };
    let (projects, problems) = gather(step, |done, _: &T| done, |report| engine(&scope, report));
    Ok((projects, problems?))
}

/// The same for any engine. `detail` words the progress, from "3 projects" and the newest of them.
pub fn gather<T: Send, R>(
    step: &str,
    detail: impl Fn(String, &T) -> String + Sync,
    engine: impl FnOnce(&(dyn Fn(T) + Sync)) -> R,
) -> (Vec<T>, R) {
    let (progress, projects) = (Progress::start(step), Mutex::new(Vec::<T>::new()));
    let outcome = engine(&|project| {
        let mut projects = projects.lock().unwrap_or_else(PoisonError::into_inner);
        progress.detail(&detail(count(projects.len() + 1, "project"), &project));
        projects.push(project);
    });
    (projects.into_inner().unwrap_or_else(PoisonError::into_inner), outcome)
}

fn place(path: &str, origin: Option<&Origin>) -> String {
    origin.map_or_else(|| local_path(path), |origin| format!("{}:{path}", origin.machine))
}

/// The line above a project's rows.
pub fn heading(path: &str, origin: Option<&Origin>, amount: &str) -> String {
    let name = origin.map_or(folder_name(path), |origin| &origin.name);
    format!("{}  {}  {amount}", Tone::Strong.paint(name), Tone::Quiet.paint(&place(path, origin)))
}

pub fn sum<'a>(lists: impl Iterator<Item = &'a Vec<Skipped>>) -> Vec<Skipped> {
    let mut sum = Vec::new();
    lists.flatten().for_each(|it| skipped::add(&mut sum, it.reason, it.count));
    sum
}

/// A sentence that follows another, or nothing.
pub fn skipped_sentence(skipped: &[Skipped]) -> String {
    let part = |it: &Skipped| match it.reason {
        SkipReason::Link | SkipReason::Lockfile => count(it.count, it.reason.into()),
        SkipReason::Placeholder => format!("{} only in the cloud", number(it.count)),
        SkipReason::PlatformOwned => format!("{} that a platform reads", number(it.count)),
        reason => format!("{} {}", number(it.count), reason.to_string().replace('_', " ")),
    };
    let parts: Vec<_> = skipped.iter().map(part).collect();
    if parts.is_empty() { String::new() } else { format!(" Skipped: {}.", parts.join(", ")) }
}

/// Says on stderr what could not be read: of the folder, and of each project at its path.
pub fn warn_of<'a>(
    in_folder: &[Problem],
    projects: impl Iterator<Item = (&'a String, Option<&'a Origin>, &'a Vec<Problem>)>,
) {
    let mut all: Vec<_> = in_folder.iter().map(|it| (local_path(&it.file), &it.message)).collect();
    for (path, origin, problems) in projects {
        all.extend(problems.iter().map(|problem| match &*problem.file {
            "." => (place(path, origin), &problem.message),
            file => (format!("{}/{file}", place(path, origin)), &problem.message),
        }));
    }
    for (file, message) in all.iter().take(MOST_PROBLEMS_SHOWN) {
        let mark = Tone::Warning.paint("!");
        terminal::note(&format!("{mark} {}: {}", printable(file), printable(message)));
    }
    if let Some(more @ 1..) = all.len().checked_sub(MOST_PROBLEMS_SHOWN) {
        terminal::note(&Tone::Quiet.paint(&format!("…and {more} more; --json lists them all")));
    }
}
