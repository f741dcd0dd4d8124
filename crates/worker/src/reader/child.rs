//! The reader's own side: one request from stdin, and its results to stdout.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use hangar_api::VERSION;
use hangar_api::scan::Checkout;
use hangar_catalog::folders::Standing;
use hangar_scanner::survey::{Sighting, Survey, Treatment};
use hangar_scanner::{Options, path_text, signs};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::value::RawValue;

use super::examination;
use super::wire::{Folder, Line, Order, Reading, Request, Summary};
use crate::drives;
use crate::watches::plan;

/// Does the work of the child process that reads projects for a worker.
pub fn serve_reader() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let (version, order): (String, &RawValue) = serde_json::from_str(&line)?;
    if version != VERSION {
        return Err(io::Error::other("Hangar has been updated since the worker started"));
    }
    // A worker that was killed closes this pipe, and leaves nobody to read for.
    thread::spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        process::exit(1)
    });
    match serde_json::from_str(order.get())? {
        Order::Read(request) => read(request),
        Order::Examine(examination) => examination::run(examination),
    }
}

fn read(request: Request) -> io::Result<()> {
    let started = Instant::now();
    let paths = |folders: Vec<Folder>| folders.into_iter().map(|it| it.0).collect::<Vec<_>>();
    let (roots, only) = (paths(request.roots), request.only.map(paths));
    let mut known: HashSet<PathBuf> = paths(request.known).into_iter().collect();
    only.iter().flatten().for_each(|folder| _ = known.remove(folder));
    let excluded: HashSet<String> = request.excluded.into_iter().collect();
    let treatment = |folder: &Path| match folder {
        _ if excluded.contains(&path_text(folder)) => Treatment::LookThrough,
        _ if known.contains(folder) => Treatment::Pass,
        _ => Treatment::Read,
    };

    let found = Mutex::new(HashSet::new());
    let options = Options { cache: request.cache.map(|it| it.0), ..Options::default() };
    let refreshing = request.refreshes_blocks.then_some(&options);
    let announce = |folder: &Path| _ = say(&Line::Begun(Folder(folder.to_owned())));
    let survey =
        Survey { roots: &roots, only: only.as_deref(), treatment: &treatment, announce: &announce };
    let searched = survey.run(&options, &|sighting| {
        found.lock().unwrap_or_else(PoisonError::into_inner).insert(sighting.folder.to_owned());
        if describe(sighting, &roots, refreshing).and_then(|line| say(&line)).is_err() {
            process::exit(1);
        }
    });

    let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    let mut shelves = Vec::new();
    if only.is_none() {
        // The search does not enter a project that it passes, so it misses those nested there.
        for folder in known {
            if !found.contains(&folder) && !folder.is_symlink() && signs::is_repository(&folder) {
                say(&Line::Passed(Folder(folder.clone())))?;
                found.insert(folder);
            }
        }
        shelves.extend(plan::shelves(&roots, &found).into_iter().map(Folder));
    }
    let processor_time = processor_time().unwrap_or_else(|| started.elapsed());
    say(&Line::Done(Summary { roots: searched, shelves, processor_time }))
}

fn describe(
    sighting: Sighting<'_>,
    roots: &[PathBuf],
    refreshing: Option<&Options>,
) -> io::Result<Line> {
    let Sighting { folder, checkout, began, total } = sighting;
    let Some(checkout) = checkout else { return Ok(Line::Passed(Folder(folder.to_owned()))) };
    let moved_at = signs::last_moved(folder).and_then(|at| Timestamp::try_from(at).ok());
    let plan = plan::for_checkout(folder, &checkout);
    let refreshed =
        refreshing.map(|options| hangar_instructions::refresh(folder, &checkout, options));
    Ok(Line::Read(Reading {
        folder: Folder(folder.to_owned()),
        facts: serde_json::value::to_raw_value(&checkout)?,
        standing: standing(&checkout),
        began,
        active_at: moved_at.max(checkout.modified_at).unwrap_or_default(),
        plan: plan.into_iter().map(|(folder, role)| (Folder(folder), role)).collect(),
        drive: drives::mount_point(folder, roots).map(Folder),
        total: total.try_into().unwrap_or(u32::MAX),
        refreshed: refreshed.unwrap_or(Ok(Vec::new())).map_err(|it| format!("{it}. {}", it.hint())),
    }))
}

fn standing(checkout: &Checkout) -> Standing {
    match &checkout.git {
        Some(git) if git.inner_path.is_empty() => Standing::Repository,
        Some(_) => Standing::Member,
        None => Standing::Plain,
    }
}

pub fn say(line: &impl Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(line)?;
    bytes.push(b'\n');
    io::stdout().lock().write_all(&bytes)
}

#[cfg(unix)]
fn processor_time() -> Option<Duration> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let mut micros = 0;
    for who in [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN] {
        let usage = getrusage(who).ok()?;
        micros += (usage.user_time() + usage.system_time()).num_microseconds();
    }
    Some(Duration::from_micros(micros.try_into().ok()?))
}

/// The time on the clock stands in, which is no less for a sweep's one thread.
#[cfg(not(unix))]
fn processor_time() -> Option<Duration> {
    None
}
