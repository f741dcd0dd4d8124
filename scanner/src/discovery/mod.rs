//! The search for projects. It stops at a repository, whose own walk looks for nested ones.

pub mod markers;
mod nesting;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use hangar_api::scan::{Problem, Root};
use hangar_catalog::{folders, paths};
use rayon::prelude::*;

use self::markers::Contents;
use crate::git::dot_git;
use crate::{Options, Progress, path_text, problems, walk};

/// A project's folder.
#[derive(Debug)]
pub struct Found {
    pub folder: PathBuf,
    pub is_repository: bool,
    /// Projects without a repository inside this one, whose files are not this one's.
    pub apart: Vec<PathBuf>,
    /// Whether only a deploy marker made it a project.
    pub lacks_manifest: bool,
}

/// Where the walk of a project says that other repositories are, or may be.
#[derive(Debug, Default)]
pub struct Leads {
    pub repositories: Vec<PathBuf>,
    /// Folders that the walk did not enter.
    pub unlisted: Vec<PathBuf>,
}

impl Leads {
    pub fn everything_in(folder: &Path) -> Self {
        Self { unlisted: vec![folder.to_owned()], ..Self::default() }
    }
}

#[derive(Debug, Default)]
pub struct Findings {
    pub projects: Vec<Found>,
    problems: Vec<Problem>,
    /// Whether source code was seen outside `projects`.
    has_loose_source: bool,
}

impl Findings {
    pub fn append(&mut self, mut other: Self) {
        self.projects.append(&mut other.projects);
        self.problems.append(&mut other.problems);
        self.has_loose_source |= other.has_loose_source;
    }

    fn repository(folder: &Path) -> Self {
        let folder = folder.to_owned();
        let found = Found { folder, is_repository: true, apart: Vec::new(), lacks_manifest: false };
        Self { projects: vec![found], ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Projects,
    Repositories,
}

pub struct Search<'a> {
    roots: Vec<PathBuf>,
    depth: u32,
    home: Option<PathBuf>,
    repositories_found: AtomicUsize,
    progress: &'a (dyn Fn(Progress<'_>) + Sync),
}

impl<'a> Search<'a> {
    pub fn new(
        given: &[PathBuf],
        options: &Options,
        progress: &'a (dyn Fn(Progress<'_>) + Sync),
    ) -> Self {
        let mut roots = Vec::new();
        for root in given.iter().map(|root| resolved(root)) {
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
        let home = options.home.as_deref().map(resolved);
        Self { roots, depth: options.depth, home, repositories_found: 0.into(), progress }
    }

    pub fn run(&self) -> Findings {
        (self.progress)(Progress::Searching { found: 0 });
        let mut findings = Findings::default();
        for root in &self.roots {
            findings.append(if self.is_repository(root) {
                Findings::repository(root)
            } else {
                self.enter(root, self.depth, Wanted::Projects)
            });
        }
        let folders: HashSet<_> = findings.projects.iter().map(|found| &found.folder).collect();
        (self.progress)(Progress::Searching { found: folders.len() });
        findings
    }

    /// What `run` would find at and below folders in which it found a project before.
    pub fn revisit(&self, folders: &[PathBuf]) -> Findings {
        let mut findings = Findings::default();
        // One that has become a link is no longer a folder that the search would enter.
        for folder in folders.iter().filter(|folder| resolved(folder) == **folder) {
            findings.append(if self.is_repository(folder) {
                Findings::repository(folder)
            } else {
                self.enter(folder, self.levels_left(folder).unwrap_or(self.depth), Wanted::Projects)
            });
        }
        findings
    }

    /// As [`Self::run`], but a root inside a repository, or with no project, is one project.
    pub fn run_or_take_whole(&self) -> Findings {
        let mut findings = Findings::default();
        for root in &self.roots {
            let is_inside_repository = root.ancestors().skip(1).any(|it| self.is_repository(it));
            let mut found = match () {
                () if self.is_repository(root) => Findings::repository(root),
                () if is_inside_repository => Findings::default(),
                () => self.enter(root, self.depth, Wanted::Projects),
            };
            if found.projects.is_empty() && root.is_dir() && self.home.as_ref() != Some(root) {
                let folder = root.clone();
                let whole =
                    Found { folder, is_repository: false, apart: Vec::new(), lacks_manifest: true };
                found = Findings { projects: vec![whole], ..Findings::default() };
            }
            findings.append(found);
        }
        findings
    }

    /// The repositories nested in a project, and its linked worktrees under any root.
    pub fn follow(&self, project: &Found, leads: Leads) -> Findings {
        let mut findings = Findings::default();
        let levels_left = |folder: &Path| {
            let inner = folder.strip_prefix(&project.folder).ok()?;
            let mut way = inner.parent().into_iter().flatten();
            let is_hidden = way.any(|name| folders::is_passed_by(&name.to_string_lossy()));
            self.levels_left(folder).filter(|_| !is_hidden)
        };
        for folder in &leads.repositories {
            if levels_left(folder).is_some() && self.home.as_ref() != Some(folder) {
                findings.append(Findings::repository(folder));
            }
        }
        for folder in &leads.unlisted {
            match levels_left(folder) {
                Some(levels) if *folder == project.folder => {
                    findings.append(self.enter(folder, levels, Wanted::Repositories));
                }
                Some(levels) => findings.append(self.visit(folder, levels, Wanted::Repositories)),
                None => {}
            }
        }
        if project.is_repository {
            for worktree in dot_git::linked_worktrees(&project.folder) {
                let is_under_a_root = self.roots.iter().any(|root| worktree.starts_with(root));
                if is_under_a_root && self.is_repository(&worktree) {
                    findings.append(Findings::repository(&worktree));
                }
            }
        }
        findings
    }

    /// The roots, each with the problems met under it.
    pub fn into_roots(self, findings: &Findings) -> Vec<Root> {
        let describe = |root: &PathBuf| {
            let path = path_text::of_path(root);
            let is_inside = |problem: &&Problem| paths::below(&path, &problem.file).is_some();
            let mut problems: Vec<_> =
                findings.problems.iter().filter(is_inside).cloned().collect();
            problems.sort_by(|a, b| a.file.cmp(&b.file));
            problems.dedup();
            Root { path, depth: self.depth, problems }
        };
        self.roots.iter().map(describe).collect()
    }

    fn levels_left(&self, folder: &Path) -> Option<u32> {
        let below_root = |root| folder.strip_prefix(root).ok().map(|inner| inner.iter().count());
        let level = self.roots.iter().filter_map(below_root).min()?;
        self.depth.checked_sub(level.try_into().ok()?)
    }

    fn is_repository(&self, folder: &Path) -> bool {
        self.home.as_deref() != Some(folder) && dot_git::is_repository(folder)
    }

    fn visit(&self, folder: &Path, levels: u32, wanted: Wanted) -> Findings {
        if self.is_repository(folder) {
            if dot_git::is_submodule(folder) {
                return Findings::default();
            }
            if wanted == Wanted::Projects {
                let found = self.repositories_found.fetch_add(1, Ordering::Relaxed) + 1;
                (self.progress)(Progress::Searching { found });
            }
            return Findings::repository(folder);
        }
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if folders::is_passed_by(&name) || (levels == 0 && wanted == Wanted::Repositories) {
            return Findings::default();
        }
        self.enter(folder, levels, wanted)
    }

    fn enter(&self, folder: &Path, levels: u32, wanted: Wanted) -> Findings {
        let mut findings = Findings::default();
        let contents = match Contents::list(folder) {
            Ok(contents) => contents,
            Err(error) => {
                let problem = problems::unreadable_folder(&path_text::of_path(folder), error);
                findings.problems.push(problem);
                return findings;
            }
        };
        for link in contents.links.iter().filter(|link| walk::is_loop(link)) {
            findings.problems.push(problems::symlink_loop(&path_text::of_path(link)));
        }
        let mut has_source_folder = false;
        if levels > 0 {
            let visit = |child: &PathBuf| self.visit(child, levels - 1, wanted);
            let below: Vec<Findings> = contents.folders.par_iter().map(visit).collect();
            for (child, below) in contents.folders.iter().zip(below) {
                has_source_folder |= below.has_loose_source && nesting::is_source_folder(child);
                findings.append(below);
            }
        }
        findings.has_loose_source |= contents.has_source;
        let has_code = findings.has_loose_source || !findings.projects.is_empty();
        let is_marked = contents.has_manifest || (contents.has_deploy_marker && has_code);
        let is_home = self.home.as_deref() == Some(folder);
        if wanted == Wanted::Repositories || !is_marked || is_home {
            return findings;
        }

        let parent = nesting::Parent { folder, contents: &contents, has_source_folder };
        if parent.settle(&mut findings.projects) == nesting::Verdict::Project {
            let plain = findings.projects.iter().filter(|found| !found.is_repository);
            let apart = plain.map(|found| found.folder.clone()).collect();
            findings.projects.push(Found {
                folder: folder.to_owned(),
                is_repository: false,
                apart,
                lacks_manifest: !contents.has_manifest,
            });
            // The project's own walk meets these again.
            findings.problems.clear();
            findings.has_loose_source = false;
        }
        findings
    }
}

/// A folder that is missing keeps its name, so that its problem can be reported under it.
fn resolved(folder: &Path) -> PathBuf {
    dunce::canonicalize(folder)
        .or_else(|_| std::path::absolute(folder))
        .unwrap_or_else(|_| folder.to_owned())
}
