//! Whether a work tree shows its project's default branch, and which paths that has had.

use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};
use gix::refs::TargetRef;

use super::refs::REMOTE_BRANCHES;
use super::{Refs, Repository, pushing};
use crate::path_text;
use crate::problems::Problems;

const CUSTOMARY: [&str; 4] = ["main", "master", "trunk", "develop"];
/// How far back a missing path is looked for, along first parents.
const MOST_COMMITS: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Position {
    pub branch: Option<String>,
    pub head: Option<ObjectId>,
    pub is_mainline: bool,
    /// The default branch's commit, if another is checked out.
    pub mainline: Option<ObjectId>,
}

impl Position {
    pub fn read(repository: &Repository) -> Self {
        let refs = Refs::read(repository, &mut Problems::default());
        let branch = refs.head.as_ref().and_then(|head| head.branch.as_ref());
        // While git switches branches, the files are already the other's and HEAD is not.
        let is_switching = repository.git.git_dir().join("index.lock").exists();
        let others = refs.branches.iter().flatten().filter(|(name, _)| Some(*name) != branch);
        let mut defaults = others.filter(|(name, _)| is_default(repository, &refs, name));
        Self {
            mainline: defaults.next().map(|(_, tip)| *tip),
            branch: branch.map(|name| path_text::of_bytes(name)),
            head: refs.head.as_ref().and_then(|head| head.commit),
            is_mainline: branch.is_some_and(|branch| is_default(repository, &refs, branch))
                && (repository.main_folder().is_none() || repository.flag("core.bare"))
                && !is_switching
                && !pushing::is_mid_operation(repository),
        }
    }
}

/// The remote's own word, else the first customary name that is a branch here or there.
fn is_default(repository: &Repository, refs: &Refs, branch: &BString) -> bool {
    if let Some(named) = named_by_origin(repository) {
        return named == *branch;
    }
    let (Some(local), Some(remote)) = (&refs.branches, &refs.remote_branches) else { return false };
    let exists = |name: &&str| {
        local.contains_key(name.as_bytes().as_bstr())
            || remote.contains_key(format!("origin/{name}").as_bytes().as_bstr())
    };
    match CUSTOMARY.into_iter().find(exists) {
        Some(name) => branch == name,
        None => local.keys().all(|other| other == branch),
    }
}

fn named_by_origin(repository: &Repository) -> Option<BString> {
    let origin = format!("{REMOTE_BRANCHES}origin/");
    let head = repository.git.try_find_reference(format!("{origin}HEAD").as_str()).ok()??;
    let TargetRef::Symbolic(target) = head.target() else { return None };
    // After a rename on the remote, it may point to a branch that is gone.
    repository.git.try_find_reference(target).ok()??;
    Some(target.as_bstr().strip_prefix(origin.as_bytes())?.into())
}

impl Repository {
    /// `path` is written from the project's top.
    pub fn has_at(&self, commit: ObjectId, path: &str) -> bool {
        let path = [&self.inner_prefix(), path.as_bytes()].concat();
        let entry = || {
            let tree = self.git.find_commit(commit).ok()?.tree().ok()?;
            tree.lookup_entry(path.split_str("/")).ok()?.map(drop)
        };
        entry().is_some()
    }

    pub fn once_had(&self, head: ObjectId, path: &str) -> bool {
        let parent =
            |id: &ObjectId| Some(self.git.find_commit(*id).ok()?.parent_ids().next()?.detach());
        let mut commits = std::iter::successors(Some(head), parent).take(MOST_COMMITS);
        commits.any(|commit| self.has_at(commit, path))
    }

    /// Whether the index has it, or all below it, and a sparse checkout keeps it off the disk, or
    /// it lies in a submodule that is not checked out.
    pub fn is_left_off_disk(&self, path: &str) -> bool {
        use gix::index::entry::Flags;
        let path = [&self.inner_prefix(), path.as_bytes()].concat();
        let Ok(index) = self.index() else { return false };
        let is_above = |entry: &[u8]| entry.ends_with(b"/") && path.starts_with(entry);
        let is_skipped = |at: usize| index.entry(at).flags.contains(Flags::SKIP_WORKTREE);
        let is_absent_submodule = |folder: &[u8]| {
            let place = self.git.workdir().zip(folder.to_path().ok());
            index.is_gitlink(folder)
                && place.is_some_and(|(top, it)| !top.join(it).join(".git").exists())
        };
        index.position(&path).into_iter().chain(index.below(&path)).any(is_skipped)
            || path.find_iter("/").any(|end| is_absent_submodule(&path[..end]))
            || index.entries().iter().any(|entry| is_above(entry.path(index)))
    }
}
