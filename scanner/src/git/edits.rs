//! The commits that changed some files, as `git log -- FILES` finds them.

use std::collections::BinaryHeap;
use std::path::PathBuf;

use gix::ObjectId;
use gix::hashtable::HashSet;
use hangar_api::instructions::InstructionEdit;

use super::commit::RawCommit;
use super::{Refs, Repository, history};
use crate::problems::{Cause, Problems};

const MOST_COMMITS: usize = 100_000;

/// Ordered by date.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Revision {
    seconds: i64,
    id: ObjectId,
    parents: Vec<ObjectId>,
    /// The content of each file, if it has that file.
    blobs: Vec<Option<ObjectId>>,
}

/// Newest first. It looks no further back than a commit that has none of `files`.
pub fn latest(
    repository: &Repository,
    files: &[String],
    most: usize,
) -> Result<Vec<InstructionEdit>, Cause> {
    let refs = Refs::read(repository, &mut Problems::default());
    let head = refs.head.as_ref().ok_or_else(|| Cause("`HEAD` is damaged".to_owned()))?;
    let paths: Vec<PathBuf> = files.iter().map(|file| repository.inner.join(file)).collect();
    let read = |id| revision(repository, id, &paths);
    let mut pending = BinaryHeap::from_iter(head.commit.map(read).transpose()?);
    let (mut seen, mut edits) = (HashSet::default(), Vec::new());
    while let Some(commit) = pending.pop().filter(|_| edits.len() < most) {
        // What the oldest commit of a shallow clone changed is not known.
        if commit.blobs.iter().all(Option::is_none)
            || refs.shallow.contains(&commit.id)
            || !seen.insert(commit.id)
        {
            continue;
        }
        if seen.len() > MOST_COMMITS {
            break;
        }
        let mut parents =
            commit.parents.iter().copied().map(read).collect::<Result<Vec<_>, _>>()?;
        if let Some(same) = parents.iter().position(|parent| parent.blobs == commit.blobs) {
            pending.push(parents.swap_remove(same));
            continue;
        }
        let is_changed =
            |at: &usize| parents.first().and_then(|parent| parent.blobs[*at]) != commit.blobs[*at];
        edits.push(InstructionEdit {
            commit: history::describe(repository, commit.id)?,
            files: (0..files.len()).filter(is_changed).map(|at| files[at].clone()).collect(),
        });
        pending.extend(parents);
    }
    Ok(edits)
}

fn revision(repository: &Repository, id: ObjectId, paths: &[PathBuf]) -> Result<Revision, Cause> {
    let object = repository.git.find_commit(id)?;
    let tree = repository.git.find_tree(object.tree_id()?.detach())?;
    let mut blobs = Vec::new();
    for path in paths {
        blobs.push(tree.lookup_entry_by_path(path)?.map(|entry| entry.object_id()));
    }
    let commit = RawCommit::parse(&object.data);
    Ok(Revision {
        seconds: commit.seconds,
        id,
        parents: commit.parents().flatten().collect(),
        blobs,
    })
}
