//! Work that `git status` and the count of unpushed commits both leave out.

use std::collections::BTreeSet;
use std::path::Path;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Mode};

use super::content::Contents;
use super::graph::Graph;
use super::refs::{Tips, is_reftable};
use super::status::{has_changed, look_up};
use super::unpushed::Unpushed;
use super::{Refs, Repository, User, dot_git, reftable, submodules};
use crate::Options;
use crate::problems::{Cause, Problems, without_panic};

const TAGS: &str = "refs/tags/";

/// Whether the project, or a submodule of it, has commits that only a tag holds, or edits to files
/// that git was told not to look at. One that cannot be read may have.
pub fn may_hide_work(project: &Path, options: &Options) -> bool {
    let user = User::new(options.home.as_deref());
    let look = || {
        let repository = Repository::of(project, dot_git::is_repository(project), &user)?;
        repository.map_or(Ok(false), |repository| hides_work(&repository, 0))
    };
    !matches!(without_panic(look), Ok(Ok(false)))
}

fn hides_work(repository: &Repository, depth: usize) -> Result<bool, Cause> {
    // Tags are shared, and the main worktree's top folder answers for them.
    let owns_tags = repository.inner.as_os_str().is_empty()
        && (repository.main_folder().is_none() || repository.flag("core.bare"));
    if owns_tags && has_commits_only_in_tags(repository)? {
        return Ok(true);
    }
    let index = repository.index()?;
    let mut contents = Contents::new(repository, index)?;
    for entry in index.below(&repository.inner_path()).map(|position| index.entry(position)) {
        let path = entry.path(index).as_bytes();
        // One that is not on the disk, as in a sparse checkout, holds nothing to lose.
        if entry.flags.intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID)
            && let Some(on_disk) = look_up(&repository.work_tree, path)?
            && has_changed(repository, &mut contents, entry, path, Some(on_disk))?
        {
            return Ok(true);
        }
        if entry.mode == Mode::COMMIT && depth < submodules::MOST_DEPTH {
            let folder = repository.work_tree.join(path.to_path_lossy());
            if dot_git::is_repository(&folder)
                && hides_work(&Repository::open(&folder, &repository.user)?, depth + 1)?
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn has_commits_only_in_tags(repository: &Repository) -> Result<bool, Cause> {
    let git = &repository.git;
    let mut tagged = BTreeSet::new();
    for id in tags(git)? {
        let object = git.find_object(id)?.peel_tags_to_end()?;
        tagged.extend(object.kind.is_commit().then_some(object.id));
    }
    if tagged.is_empty() {
        return Ok(false);
    }
    let read = Refs::read(repository, &mut Problems::default());
    let refs = Refs { branches: Some(Tips::new()), detached: Some(tagged), ..read };
    let unpushed = Unpushed::read(&mut Graph::new(git, &refs.shallow), &refs)?;
    Ok(unpushed.is_none_or(|unpushed| unpushed.commits > 0))
}

fn tags(git: &gix::Repository) -> Result<Vec<ObjectId>, Cause> {
    if is_reftable(git) {
        return reftable::tips_under(git.git_dir(), TAGS);
    }
    let mut ids = Vec::new();
    for reference in git.references()?.prefixed(TAGS)? {
        ids.extend(reference?.try_id().map(gix::Id::detach));
    }
    Ok(ids)
}
