//! The one walk of a project's folder. It lists the files, and on the way gathers what git's
//! status needs and where other repositories are nested.

mod ignore_rules;
pub mod ignored;
mod on_disk;
pub mod skim;

use std::ffi::OsString;
use std::fs::{DirEntry, FileType};
use std::io;
use std::path::{Path, PathBuf};

use hangar_api::scan::{FileCount, Problem, ProblemCode};
use hangar_api::skipped::SkipReason;
use hangar_catalog::folders;

pub use self::ignore_rules::IgnoreRules;
pub use self::on_disk::{Kind, OnDisk, is_loop};
use self::skim::Skim;
use crate::cache::Fingerprint;
use crate::discovery::Leads;
use crate::files::File;
use crate::git::{Index, Repository, dot_git};
use crate::problems::{self, Problems, problem};
use crate::{cloud, path_text};

const MOST_FILES: usize = 500_000;

pub struct Listing {
    pub files: Vec<File>,
    /// None when the project's own folder could not be listed.
    pub count: Option<FileCount>,
    pub leads: Leads,
    /// Of `files`, to tell whether any has changed since an earlier scan.
    pub fingerprint: Fingerprint,
}

/// What the walk saw of a work tree.
#[derive(Debug)]
pub struct Sightings {
    /// By position in the index.
    pub tracked: Vec<Option<OnDisk>>,
    /// None when part of the tree could not be seen.
    pub untracked: Option<u32>,
}

/// Lists a folder that has no index, leaving out what is ignored, installed or built.
pub fn plain(folder: &Path, apart: &[PathBuf], problems: &mut Problems) -> Listing {
    let mut walk = Walk::new(None, IgnoreRules::default(), apart, problems);
    walk.run(folder, Place::default());
    walk.listing
}

/// Lists what git tracks or would track in the project's folder of a repository.
pub fn work_tree(
    repository: &Repository,
    index: &Index,
    rules: IgnoreRules,
    apart: &[PathBuf],
    problems: &mut Problems,
) -> (Listing, Sightings) {
    let mut walk = Walk::new(Some((repository, index)), rules, apart, problems);
    let (folder, place) = walk.descend(repository);
    walk.run(&folder, place);
    (walk.listing, walk.sightings)
}

/// What a folder passes on to everything in it.
#[derive(Clone, Copy, Default)]
struct Place {
    is_ignored: bool,
    is_installed: bool,
    is_output: bool,
}

struct Walk<'a> {
    git: Option<(&'a Repository, &'a Index)>,
    rules: IgnoreRules,
    apart: &'a [PathBuf],
    problems: &'a mut Problems,
    /// The entry in hand, from the top of the work tree, as the index would write it.
    path: Vec<u8>,
    /// How much of `path` leads to the project.
    inner_length: usize,
    is_truncated: bool,
    listing: Listing,
    sightings: Sightings,
    /// Takes the files in place of `listing`, when only their names are wanted.
    skim: Option<Skim>,
}

impl<'a> Walk<'a> {
    fn new(
        git: Option<(&'a Repository, &'a Index)>,
        rules: IgnoreRules,
        apart: &'a [PathBuf],
        problems: &'a mut Problems,
    ) -> Self {
        let tracked = vec![None; git.map_or(0, |(_, index)| index.entries().len())];
        Self {
            git,
            rules,
            apart,
            problems,
            path: Vec::new(),
            inner_length: 0,
            is_truncated: false,
            listing: Listing {
                files: Vec::new(),
                count: None,
                leads: Leads::default(),
                fingerprint: Fingerprint::begin(),
            },
            sightings: Sightings { tracked, untracked: Some(0) },
            skim: None,
        }
    }

    /// Goes from the top of the work tree to the project's folder, gathering the rules on the way.
    fn descend(&mut self, repository: &Repository) -> (PathBuf, Place) {
        let mut place = Place::default();
        let mut folder = repository.work_tree.clone();
        for name in &repository.inner {
            self.load_ignore_file(&folder, true);
            folder.push(name);
            self.path.extend_from_slice(name.as_encoded_bytes());
            place.is_ignored |= self.rules.ignore(&self.path, true);
            self.path.push(b'/');
        }
        self.inner_length = self.path.len();
        (folder, place)
    }

    fn run(&mut self, folder: &Path, place: Place) {
        match entries(folder) {
            Ok(entries) => {
                self.enter(folder, entries, place);
                let count = self.listing.files.len() as u32;
                self.listing.count = Some(FileCount { count, truncated: self.is_truncated });
            }
            Err(error) => self.missed(problems::unreadable_folder(".", error)),
        }
        if self.is_truncated {
            let message = format!("Only the first {MOST_FILES} files were listed");
            self.problems.add(problem(ProblemCode::OverLimit, ".", &message));
        }
    }

    fn enter(&mut self, folder: &Path, entries: Vec<Entry>, place: Place) {
        let rules_before = self.rules.depth();
        if !place.is_ignored {
            let has_file = entries.iter().any(|it| it.name == ".gitignore" && it.kind.is_file());
            self.load_ignore_file(folder, has_file);
        }
        let folder_length = self.path.len();
        for entry in entries.iter().filter(|entry| entry.name != ".git") {
            // Git's counts must cover the whole tree; a mere listing may stop.
            if self.is_truncated && (self.git.is_none() || self.skim.is_some()) {
                break;
            }
            self.push_name(&entry.name);
            if entry.kind.is_dir() {
                self.folder(entry, place);
            } else if entry.kind.is_file() || entry.kind.is_symlink() || self.skim.is_some() {
                self.file(entry, place);
            }
            self.path.truncate(folder_length);
        }
        self.rules.unwind(rules_before);
    }

    fn push_name(&mut self, name: &OsString) {
        if self.git.is_some_and(|(repository, _)| repository.disk.precompose_unicode) {
            let composed = gix::utils::str::precompose_os_string(name.into());
            self.path.extend_from_slice(composed.as_encoded_bytes());
        } else {
            self.path.extend_from_slice(name.as_encoded_bytes());
        }
    }

    fn file(&mut self, entry: &Entry, place: Place) {
        let position = self.git.and_then(|(_, index)| index.position(&self.path));
        let mut is_tracked = position.is_some();
        if !is_tracked {
            if let Some(name) = entry.name.to_str().and_then(cloud::stub_of) {
                return self.stub(name, place);
            }
            if place.is_ignored || self.rules.ignore(&self.path, false) {
                return;
            }
            is_tracked = self.is_tracked_in_any_case();
            self.count_untracked(!is_tracked);
        }
        if self.skim.is_some() {
            return self.skim_file(entry);
        }
        let metadata = match entry.entry.metadata() {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            Err(error) => {
                return self.problems.add(problems::unreadable_file(&self.shown(), error));
            }
        };
        let on_disk = OnDisk::from(&metadata);
        if let Some(position) = position {
            self.sightings.tracked[position] = Some(on_disk);
        }
        if on_disk.kind == Kind::Link && !place.is_installed && is_loop(&entry.entry.path()) {
            self.problems.add(problems::symlink_loop(&self.shown()));
        }
        if self.listing.files.len() == MOST_FILES {
            self.is_truncated = true;
            return;
        }
        let path = self.shown();
        let is_respelled = !self.path.is_ascii();
        let is_own = !place.is_installed && (is_tracked || !place.is_output);
        self.listing.fingerprint.add(&(&self.path, is_own));
        self.listing.fingerprint.add_metadata(&metadata);
        if on_disk.kind == Kind::Link {
            // The way to its file may lead through links that are not listed.
            self.listing.fingerprint.add(&dunce::canonicalize(entry.entry.path()).ok());
        }
        self.listing.files.push(File {
            location: is_respelled.then(|| entry.entry.path().into()),
            path,
            size: on_disk.size,
            modified: on_disk.stat.mtime.secs,
            is_link: on_disk.kind == Kind::Link,
            is_own,
        });
    }

    /// Stands for the file called `name`, which is in the cloud.
    fn stub(&mut self, name: &str, place: Place) {
        let folder_length = self.path.iter().rposition(|byte| *byte == b'/').map_or(0, |at| at + 1);
        self.path.truncate(folder_length);
        self.push_name(&name.into());
        if self.is_tracked_in_any_case()
            || !(place.is_ignored || self.rules.ignore(&self.path, false))
        {
            self.missed(problems::unreadable_file(&self.shown(), cloud::not_downloaded()));
        }
    }

    fn folder(&mut self, entry: &Entry, outer: Place) {
        let folder = entry.entry.path();
        let name = entry.name.to_string_lossy();
        if let Some((repository, index)) = self.git
            && index.is_gitlink(&self.path)
        {
            // `git add` records any nested repository this way, whether or not it is a submodule.
            if repository.submodule_ignore(&self.path).is_none() {
                self.note_repository(&folder);
            }
            return;
        }
        let place = Place {
            is_ignored: outer.is_ignored || self.rules.ignore(&self.path, true),
            is_installed: outer.is_installed || folders::is_installed(&name),
            is_output: outer.is_output || folders::is_never_entered(&name),
        };
        let tracked = self.git.map_or(0, |(_, index)| index.below(&self.path).len());
        let holds_tracked = tracked > 0;
        if self.apart.contains(&folder) {
            return;
        }
        if let Some(skim) = self.skim.as_mut().filter(|_| skim::is_vendored(&name)) {
            skim.skip(SkipReason::Vendored, tracked);
            return self.listing.leads.unlisted.push(folder);
        }
        if !holds_tracked && (place.is_ignored || (place.is_output && self.git.is_none())) {
            return self.listing.leads.unlisted.push(folder);
        }
        let entries = match entries(&folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            Err(error) => return self.missed(problems::unreadable_folder(&self.shown(), error)),
        };
        let has_dot_git = entries.iter().any(|entry| entry.name == ".git");
        if has_dot_git && self.note_repository(&folder) && !holds_tracked {
            // Git shows a nested repository as one untracked entry.
            return self.count_untracked(!self.is_tracked_in_any_case());
        }
        self.path.push(b'/');
        self.enter(&folder, entries, place);
    }

    fn note_repository(&mut self, folder: &Path) -> bool {
        let is_repository = dot_git::is_repository(folder);
        if is_repository && !dot_git::is_submodule(folder) {
            self.listing.leads.repositories.push(folder.to_owned());
        }
        is_repository
    }

    fn load_ignore_file(&mut self, folder: &Path, may_be_on_disk: bool) {
        let folder_length = self.path.len();
        self.path.extend_from_slice(b".gitignore");
        let on_disk = may_be_on_disk.then(|| ignore_rules::read(&folder.join(".gitignore")));
        match on_disk.transpose().map(Option::flatten) {
            Ok(patterns) => {
                let left_out = || self.git.and_then(|(git, index)| index.left_out(git, &self.path));
                if let Some(patterns) = patterns.or_else(left_out) {
                    self.rules.add(&patterns, &self.path);
                }
            }
            Err(error) => self.missed(problems::unreadable_file(&self.shown(), error)),
        }
        self.path.truncate(folder_length);
    }

    fn is_tracked_in_any_case(&self) -> bool {
        self.git.is_some_and(|(repository, index)| {
            index.position(&self.path).is_some()
                || (repository.disk.ignore_case && index.has_ignoring_case(&self.path))
        })
    }

    fn count_untracked(&mut self, is_untracked: bool) {
        if let Some(count) = &mut self.sightings.untracked {
            *count = count.saturating_add(is_untracked.into());
        }
    }

    fn missed(&mut self, problem: Problem) {
        self.sightings.untracked = None;
        self.problems.add(problem);
    }

    /// The entry in hand, relative to the project.
    fn shown(&self) -> String {
        path_text::of_bytes(&self.path[self.inner_length..])
    }
}

struct Entry {
    name: OsString,
    kind: FileType,
    entry: DirEntry,
}

/// Sorted, so that a listing cut at its limit is cut at the same place each time.
fn entries(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in cloud::read_dir(folder)? {
        let entry = entry?;
        entries.push(Entry { name: entry.file_name(), kind: entry.file_type()?, entry });
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}
