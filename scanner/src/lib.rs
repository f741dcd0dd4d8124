//! Turns folders into facts about the projects in them.
//!
//! The scanner uses no network, writes to no project and runs no project's code. An unchanged
//! project gives the same facts however threads are scheduled and, but for its health, on any date.

mod cache;
mod dependencies;
mod discovery;
mod facts;
mod files;
mod git;
mod path_text;
mod problems;
mod project;
mod walk;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use hangar_api::scan::{Checkout, Os, SCAN_FORMAT, ScanDocument};
use hangar_catalog::derived;
use hangar_catalog::folders::DEFAULT_DEPTH;
use jiff::Timestamp;
use rayon::prelude::*;

use crate::cache::Cache;
use crate::discovery::{Findings, Search};
pub use crate::facts::icon::encode_icon;

/// Folder walks and parsers recurse as deep as their input is nested.
const STACK_BYTES: usize = 32 << 20;

#[derive(Debug, Clone)]
pub struct Options {
    /// How many levels below each root are searched.
    pub depth: u32,
    pub read_git: bool,
    /// The user's home folder, which is never a project, and holds their git configuration.
    pub home: Option<PathBuf>,
    /// A private folder in which to keep what spares the next scan work. It changes no result.
    pub cache: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self { depth: DEFAULT_DEPTH, read_git: true, home: std::env::home_dir(), cache: None }
    }
}

/// How far a scan has come. Reports arrive from several threads.
#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    Searching {
        found: usize,
    },
    /// `path` has been read. `total` grows when projects turn out to hold others.
    Reading {
        done: usize,
        total: usize,
        path: &'a Path,
    },
}

/// Finds the projects under `roots` and reads each. What cannot be read becomes a problem.
pub fn scan(
    roots: &[PathBuf],
    options: &Options,
    progress: &(dyn Fn(Progress<'_>) + Sync),
) -> ScanDocument {
    let scanned_at = Timestamp::now();
    let search = Search::new(roots, options, progress);
    let run = || read_projects(&search, options, progress);
    let (mut projects, findings) =
        match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
            Ok(pool) => pool.install(run),
            Err(_) => run(),
        };
    projects.sort_by(|a, b| a.path.cmp(&b.path));
    let mut scan = ScanDocument {
        format: SCAN_FORMAT,
        scanned_at: Some(scanned_at),
        machine: None,
        account: ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok()),
        os: Os::current(),
        roots: search.into_roots(&findings),
        projects,
        families: Vec::new(),
        sent_earlier: Vec::new(),
    };
    derived::complete_scan(&mut scan, scanned_at);
    scan
}

/// Reads in rounds: the walk of one project's files turns up the repositories nested in it.
fn read_projects(
    search: &Search<'_>,
    options: &Options,
    progress: &(dyn Fn(Progress<'_>) + Sync),
) -> (Vec<Checkout>, Findings) {
    let user = options.read_git.then(|| git::User::new(options.home.as_deref()));
    let cache = options.cache.as_deref().and_then(Cache::open);
    let mut findings = search.run();
    let mut checkouts = Vec::new();
    let mut seen = HashSet::new();
    let done = AtomicUsize::new(0);
    while !findings.projects.is_empty() {
        let mut round = std::mem::take(&mut findings.projects);
        round.retain(|found| seen.insert(found.folder.clone()));
        // The largest go first, so that no core is left alone with one at the end.
        round.par_sort_by_cached_key(|found| Reverse(git::dot_git::weight(&found.folder)));
        let read = round.iter().par_bridge().map(|found| {
            let (checkout, leads) = project::read(found, user.as_ref(), cache.as_ref());
            let nested = search.follow(found, leads);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            progress(Progress::Reading { done, total: seen.len(), path: &found.folder });
            (checkout, nested)
        });
        for (checkout, nested) in read.collect::<Vec<_>>() {
            checkouts.extend(checkout);
            findings.append(nested);
        }
    }
    if let Some(cache) = cache {
        cache.sweep_if_due();
    }
    (checkouts, findings)
}
