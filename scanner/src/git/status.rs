//! How many paths `git status` would list.

use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;
use gix::index::Entry;
use gix::index::entry::{Flags, Mode};
use gix::submodule::config::Ignore;

use super::content::Contents;
use super::refs::Head;
use super::{Index, Refs, Repository, count, dot_git, staged};
use crate::problems::{Cause, Problems};
use crate::walk::{self, Kind, Listing, OnDisk};
use crate::{cloud, files, path_text};

/// For the project's folder only. A count that could not be read is none.
#[derive(Debug, Default, Clone, Copy)]
pub struct Status {
    pub uncommitted: Option<u32>,
    pub untracked: Option<u32>,
}

impl Status {
    /// Also gives the project's files, which come from the same walk.
    pub fn read(
        repository: &Repository,
        refs: &Refs,
        apart: &[PathBuf],
        problems: &mut Problems,
    ) -> (Self, Listing) {
        let Some(index) = problems.attempt("The index", || repository.index()) else {
            return (Self::default(), walk::plain(&repository.folder(), apart, problems));
        };
        let rules = problems.attempt("The ignore rules", || repository.ignore_rules());
        let has_rules = rules.is_some();
        let (listing, seen) =
            walk::work_tree(repository, index, rules.unwrap_or_default(), apart, problems);
        let uncommitted = refs.head.as_ref().and_then(|head| {
            problems.attempt("Uncommitted changes", || {
                count_uncommitted(repository, index, head, &seen.tracked)
            })
        });
        (Self { uncommitted, untracked: seen.untracked.filter(|_| has_rules) }, listing)
    }
}

fn count_uncommitted(
    repository: &Repository,
    index: &Index,
    head: &Head,
    seen: &[Option<OnDisk>],
) -> Result<u32, Cause> {
    let staged = staged::paths(repository, index, head.commit)?;
    // In a sparse checkout, git looks at a left-out file that has come back.
    let checks_returned = repository.flag("core.sparseCheckout")
        && !repository.flag("sparse.expectFilesOutsideOfPatterns");
    let mut contents = Contents::new(repository, index)?;
    let mut unstaged = 0;
    for position in index.below(&repository.inner_path()) {
        let (entry, seen) = (index.entry(position), seen[position]);
        let path = entry.path(index).as_bytes();
        let is_skipped =
            entry.flags.contains(Flags::SKIP_WORKTREE) && !(checks_returned && seen.is_some());
        if is_skipped || entry.flags.contains(Flags::ASSUME_VALID) || staged.contains(path) {
            continue;
        }
        let has_changed = has_changed(repository, &mut contents, entry, path, seen)
            .map_err(|cause| Cause(format!("`{}`: {cause}", path_text::of_bytes(path))))?;
        unstaged += usize::from(has_changed);
    }
    Ok(count(staged.len() + unstaged))
}

pub(super) fn has_changed(
    repository: &Repository,
    contents: &mut Contents<'_>,
    entry: &Entry,
    path: &[u8],
    seen: Option<OnDisk>,
) -> Result<bool, Cause> {
    let on_disk = match seen {
        Some(on_disk) => on_disk,
        None => match look_up(&repository.work_tree, path)? {
            Some(on_disk) => on_disk,
            None => return Ok(true),
        },
    };
    let disk = &repository.disk;
    let is_same_kind = match (entry.mode, on_disk.kind) {
        (Mode::COMMIT, Kind::Folder) => return has_submodule_changed(repository, entry, path),
        (Mode::SYMLINK, Kind::Link) => true,
        (Mode::SYMLINK, Kind::File | Kind::Executable) => !disk.symlink,
        (Mode::FILE, Kind::File) | (Mode::FILE_EXECUTABLE, Kind::Executable) => true,
        (Mode::FILE, Kind::Executable) | (Mode::FILE_EXECUTABLE, Kind::File) => {
            !disk.executable_bit
        }
        _ => false,
    };
    Ok(!is_same_kind || contents.differ(entry, path, &on_disk)?)
}

/// Finds a tracked path that the walk did not see under that spelling, through no link.
pub(super) fn look_up(work_tree: &Path, path: &[u8]) -> Result<Option<OnDisk>, Cause> {
    let mut location = work_tree.to_owned();
    let mut found: Option<OnDisk> = None;
    for step in path.split_str("/") {
        if matches!(step, b"" | b"." | b"..") || found.is_some_and(|it| it.kind != Kind::Folder) {
            return Ok(None);
        }
        cloud::refuse(&location)?;
        location.push(step.to_path_lossy());
        found = match location.symlink_metadata() {
            Ok(metadata) => Some(OnDisk::from(&metadata)),
            Err(_) if cloud::has_stub(&location) => return Err(cloud::not_downloaded().into()),
            Err(error) if files::is_absent(&error) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
    }
    Ok(found)
}

fn has_submodule_changed(parent: &Repository, entry: &Entry, path: &[u8]) -> Result<bool, Cause> {
    let folder = parent.work_tree.join(path.to_path_lossy());
    let configured = parent.git.config_snapshot().string("diff.ignoreSubmodules");
    let fallback = configured.and_then(|value| Ignore::try_from(value.as_bstr()).ok());
    let declared = parent.submodule_ignore(path).filter(|ignore| *ignore != Ignore::None);
    let ignore = declared.or(fallback).unwrap_or_default();
    if ignore == Ignore::All {
        return Ok(false);
    }
    cloud::refuse(&folder)?;
    if !dot_git::is_repository(&folder) {
        return Ok(false);
    }
    let unreadable = || Cause("the submodule is damaged".to_owned());
    let submodule = Repository::open(&folder, &parent.user)?;
    let problems = &mut Problems::default();
    let refs = Refs::read(&submodule, problems);
    if refs.head.as_ref().ok_or_else(unreadable)?.commit.is_some_and(|id| id != entry.id) {
        return Ok(true);
    }
    if ignore == Ignore::Dirty {
        return Ok(false);
    }
    let (status, _) = Status::read(&submodule, &refs, &[], problems);
    let untracked = if ignore == Ignore::Untracked { Some(0) } else { status.untracked };
    match (status.uncommitted, untracked) {
        (Some(1..), _) | (_, Some(1..)) => Ok(true),
        (Some(0), Some(0)) => Ok(false),
        _ => Err(unreadable()),
    }
}
