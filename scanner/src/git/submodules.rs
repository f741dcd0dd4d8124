//! Work inside submodules, which belongs to the project and which `git status` does not show.

use gix::bstr::ByteSlice;
use gix::index::entry::Mode;
use hangar_api::git::SubmoduleWork;

use super::graph::Graph;
use super::remotes::Remotes;
use super::unpushed::Unpushed;
use super::{Refs, Repository, dot_git, pushing};
use crate::path_text;
use crate::problems::{Cause, Problems};

pub(super) const MOST_DEPTH: usize = 8;

/// The submodules, at any depth, with unpushed commits or stashes, or that could not be read.
pub fn with_work(parent: &Repository, problems: &mut Problems) -> Vec<SubmoduleWork> {
    let mut found = Vec::new();
    collect(parent, "", 0, &mut found, problems);
    found
}

fn collect(
    parent: &Repository,
    prefix: &str,
    depth: usize,
    found: &mut Vec<SubmoduleWork>,
    problems: &mut Problems,
) {
    let Ok(index) = parent.index() else { return };
    let inner = parent.inner_path();
    for entry in index
        .below(&inner)
        .map(|position| index.entry(position))
        .filter(|entry| entry.mode == Mode::COMMIT)
    {
        let path = entry.path(index).as_bytes();
        let folder = parent.work_tree.join(path.to_path_lossy());
        // One that `.gitmodules` does not name is a project of its own.
        if parent.submodule_ignore(path).is_none() || !dot_git::is_repository(&folder) {
            continue;
        }
        let relative =
            path.strip_prefix(inner.as_slice()).unwrap_or(path).trim_start_with(|c| c == '/');
        let path = format!("{prefix}{}", path_text::of_bytes(relative));
        let mut work = SubmoduleWork { path, ..SubmoduleWork::default() };
        let part = format!("The submodule `{}`", work.path);
        let submodule = problems.attempt(&part, || read(&folder, parent, &mut work));
        if let Some(submodule) = submodule.filter(|_| depth < MOST_DEPTH) {
            collect(&submodule, &format!("{}/", work.path), depth + 1, found, problems);
        }
        if (work.unpushed, work.stashes) != (Some(0), Some(0)) {
            found.push(work);
        }
    }
}

fn read(
    folder: &std::path::Path,
    parent: &Repository,
    work: &mut SubmoduleWork,
) -> Result<Repository, Cause> {
    let submodule = Repository::open(folder, &parent.user)?;
    let refs = Refs::read(&submodule, &mut Problems::default());
    work.stashes = refs.stashes;
    let unpushed = Unpushed::read(&mut Graph::new(&submodule.git, &refs.shallow), &refs)?;
    let Unpushed { commits, mut branches } =
        unpushed.ok_or_else(|| Cause("its refs are damaged".to_owned()))?;
    pushing::describe(&submodule, &refs, &mut branches);
    // A submodule is often checked out at a commit that was fetched by its id.
    branches.retain(|branch| !branch.fetched);
    work.unpushed = Some(if branches.is_empty() { 0 } else { commits });
    work.unpushed_branches = branches;
    work.remote_name = Remotes::read(&submodule, None).main.map(|main| main.name);
    Ok(submodule)
}
