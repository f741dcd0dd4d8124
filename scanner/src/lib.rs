//! Turns folders into facts about the projects in them.
//!
//! The scanner uses no network, writes to no project and runs no project's code. An unchanged
//! project gives the same facts however threads are scheduled and, but for its health, on any date.

pub mod assets;
mod cache;
pub mod checks;
mod cloud;
mod dependencies;
mod discovery;
pub mod disk;
mod facts;
mod files;
mod git;
pub mod outline;
mod path_text;
mod problems;
mod project;
mod relative;
mod rounds;
mod scope;
pub mod search;
pub mod secrets;
pub mod signs;
pub mod survey;
mod walk;
mod whereabouts;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use hangar_api::scan::{Os, SCAN_FORMAT, ScanDocument};
use hangar_catalog::derived;
use hangar_catalog::folders::DEFAULT_DEPTH;
use jiff::Timestamp;

pub use crate::cloud::is_placeholder;
use crate::discovery::{Found, Search};
pub use crate::facts::icon::encode_icon;
pub use crate::git::may_hide_work;
pub use crate::path_text::of_path as path_text;
use crate::rounds::Reader;
pub use crate::scope::Scope;
pub use crate::whereabouts::Whereabouts;

#[derive(Debug, Clone)]
pub struct Options {
    /// How many levels below each root are searched.
    pub depth: u32,
    pub read_git: bool,
    /// The user's home folder, which is never a project, and holds their tools' settings.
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
    let reader = Reader::new(options);
    let (projects, done) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
    // The largest go first, so that no core is left alone with one at the end.
    let order = |found: &Found| Reverse(git::dot_git::weight(&found.folder));
    let findings = rounds::on_deep_stacks(|| {
        rounds::visit_all(&search, search.run(), order, |found, total| {
            let (checkout, leads) = reader.read(found);
            projects.lock().unwrap_or_else(PoisonError::into_inner).extend(checkout);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            progress(Progress::Reading { done, total, path: &found.folder });
            Some(leads)
        })
    });
    reader.finish();
    let mut projects = projects.into_inner().unwrap_or_else(PoisonError::into_inner);
    projects.sort_by(|a, b| a.path.cmp(&b.path));
    let mut scan =
        ScanDocument { roots: search.into_roots(&findings), ..document(scanned_at, projects) };
    derived::complete_scan(&mut scan, scanned_at);
    scan
}

/// A document from this machine that holds `projects`, and says nothing of any others.
pub fn document<P>(scanned_at: Timestamp, projects: Vec<P>) -> ScanDocument<P> {
    ScanDocument {
        format: SCAN_FORMAT,
        scanned_at: Some(scanned_at),
        machine: None,
        account: ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok()),
        os: Os::current(),
        roots: Vec::new(),
        projects,
        families: Vec::new(),
        sent_earlier: Vec::new(),
    }
}
