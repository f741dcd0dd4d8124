//! Turns folders into facts about the projects in them.
//!
//! The scanner uses no network, writes to no project and runs no project's code.

use std::path::{Path, PathBuf};

use hangar_api::scan::{Os, Root, SCAN_FORMAT, ScanDocument};
use hangar_catalog::folders::DEFAULT_DEPTH;
use jiff::Timestamp;

#[derive(Debug, Clone)]
pub struct Options {
    /// How many levels below each root are searched.
    pub depth: u32,
    pub read_git: bool,
    /// The user's home folder, which is never a project.
    pub home: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self { depth: DEFAULT_DEPTH, read_git: true, home: std::env::home_dir() }
    }
}

/// How far a scan has come. Reports arrive from several threads.
#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    Searching { found: usize },
    Reading { done: usize, total: usize, path: &'a Path },
}

/// Finds the projects under `roots` and reads each. What cannot be read becomes a problem.
pub fn scan(
    roots: &[PathBuf],
    options: &Options,
    progress: &(dyn Fn(Progress<'_>) + Sync),
) -> ScanDocument {
    progress(Progress::Searching { found: 0 });
    let root = |path: &PathBuf| Root {
        path: path.display().to_string(),
        depth: options.depth,
        problems: Vec::new(),
    };
    ScanDocument {
        format: SCAN_FORMAT,
        scanned_at: Some(Timestamp::now()),
        machine: None,
        os: Os::current(),
        roots: roots.iter().map(root).collect(),
        projects: Vec::new(),
        sent_earlier: Vec::new(),
    }
}
