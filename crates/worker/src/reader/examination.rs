//! The reader's side of a search, a check, a clean or a rescue.

use std::fmt::Display;
use std::path::PathBuf;
use std::{io, process};

use hangar_actions::{clean, rescue};
use hangar_api::inquiries::Found;
use hangar_api::jobs::{JobFailure, JobFailureCode, JobResult};
use hangar_api::search::{MAX_RELAYED_HITS, ProjectHits};
use hangar_scanner::secrets::Mode;
use hangar_scanner::{Options, Scope, assets, disk, may_hide_work, path_text, search, secrets};

use super::child::say;
use super::wire::{Examination, Finding, Folder, Work};

pub fn run(examination: Examination) -> io::Result<()> {
    let paths = |folders: Vec<Folder>| folders.into_iter().map(|it| it.0).collect::<Vec<_>>();
    let (roots, projects) = (paths(examination.roots), paths(examination.projects));
    let options = Options { cache: examination.cache.map(|it| it.0), ..Options::default() };
    let scope = Scope { roots: &roots, only: Some(&projects), options: &options };
    say(&Finding::Ended(work(examination.work, &scope, &projects)))
}

fn work(
    work: Work,
    scope: &Scope<'_>,
    projects: &[PathBuf],
) -> Result<Option<JobResult>, JobFailure> {
    let measure = || disk::run(scope, &|disk| report(disk.path.clone(), Found::Disk(disk)));
    let check_instructions = || {
        for project in projects {
            let found = hangar_instructions::check(project, scope.options);
            report(found.path.clone(), Found::Instructions(found));
        }
    };
    let only = || projects.first().ok_or_else(|| failed("The job names no checkout", "Ask again"));
    match work {
        Work::Search(query) => {
            let relay = |mut found: ProjectHits| {
                found.hits.truncate(MAX_RELAYED_HITS as usize);
                report(found.path.clone(), Found::Search(found));
            };
            // A failure is stored, so it must not repeat what was searched for.
            search::run(scope, &query, &relay).map_err(|fault| {
                let fault = fault.to_string().replace(&query.text, "…");
                failed(fault.lines().next().unwrap_or_default(), "Correct the search")
            })?;
        }
        Work::Secrets { history } => {
            let mode = if history { Mode::History } else { Mode::Tracked };
            secrets::run(scope, mode, &|it| {
                report(it.secrets.path.clone(), Found::Secrets(it.secrets))
            });
        }
        Work::Disk => _ = measure(),
        Work::Assets => _ = assets::run(scope, &|it| report(it.path.clone(), Found::Assets(it))),
        Work::Hidden => {
            for project in projects {
                let work = may_hide_work(project, scope.options);
                tell(&Finding::Hides { path: path_text(project), work });
            }
        }
        Work::Clean { ids } => {
            let cleaned = clean::remove(only()?, &ids, scope.options);
            measure();
            return Ok(Some(JobResult::Clean { cleaned }));
        }
        Work::Instructions => check_instructions(),
        Work::EditInstructions { action, plan } => {
            let done = hangar_instructions::apply(only()?, action, Some(&plan), scope.options);
            // After a refusal too, so that the next preview is of the files as they are.
            check_instructions();
            let done = done.map_err(|error| failed(&error, error.hint()))?;
            return Ok(Some(JobResult::EditInstructions { done }));
        }
        Work::Rescue { to } => {
            let saved = rescue::save(only()?, &to.0, scope.options)
                .map_err(|error| failed(&error, error.hint()))?;
            return Ok(Some(JobResult::Rescue { saved }));
        }
    }
    Ok(None)
}

fn report(path: String, found: Found) {
    tell(&Finding::Found { path, found });
}

fn tell(finding: &Finding) {
    if say(finding).is_err() {
        process::exit(1);
    }
}

fn failed(error: impl Display, hint: impl Display) -> JobFailure {
    JobFailure { code: JobFailureCode::Other, error: error.to_string(), hint: hint.to_string() }
}
