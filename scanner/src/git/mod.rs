//! What a repository says. Nothing here writes to it or runs what its configuration names.
//!
//! [`Refs`] and [`Status`] look at the disk as it is now. [`History`] depends on the refs alone.

mod attribution;
pub mod blobs;
mod commit;
mod commits;
mod content;
pub mod dot_git;
pub mod edits;
mod graph;
mod hidden;
mod history;
mod index;
pub mod mainline;
mod objects;
mod packs;
mod pushing;
mod refs;
mod reftable;
mod remotes;
mod repository;
mod staged;
mod status;
mod submodules;
mod tracked;
mod unpushed;
mod user;
mod versions;

use std::path::PathBuf;

use hangar_api::git::{GitFacts, Upstream};
use hangar_api::scan::ProblemCode;
use hangar_catalog::text;

pub use self::commits::Commits;
pub use self::hidden::may_hide_work;
pub use self::history::History;
pub use self::index::Index;
pub use self::objects::ObjectFiles;
pub use self::refs::Refs;
use self::remotes::Remotes;
use self::repository::Objects;
pub use self::repository::Repository;
pub use self::status::Status;
pub use self::user::User;
pub use self::versions::{Holdings, Version, Versions};
use crate::files::encoding;
use crate::path_text;
use crate::problems::{Problems, problem};

/// Joins the stages' findings with what the configuration says.
pub fn facts(
    repository: &Repository,
    refs: &Refs,
    status: Status,
    history: History,
    problems: &mut Problems,
) -> GitFacts {
    let head = refs.head.as_ref();
    let branch = head.and_then(|head| head.branch.as_ref());
    let remotes = Remotes::read(repository, branch);
    let (remote_name, remote) = remotes.main.map(|main| (main.name, main.address)).unzip();
    let email = repository.git.config_snapshot().string("user.email");
    let (unpushed, unpushed_branches) =
        history.unpushed.map(|unpushed| (unpushed.commits, unpushed.branches)).unzip();
    let (commits, agent_commits) =
        history.log.as_ref().map(|log| (log.commits, log.agent_commits)).unzip();
    let log = history.log.unwrap_or_default();
    let main_folder = repository.main_folder();
    let mut unpushed_branches = unpushed_branches.unwrap_or_default();
    pushing::describe(repository, refs, &mut unpushed_branches);
    let single_branch =
        remote_name.as_ref().is_some_and(|name| pushing::follows_few_branches(repository, name));
    let remote_missing =
        remotes.count == 1 && remote.as_deref().is_some_and(remotes::is_missing_folder);
    if remote_missing {
        let message =
            "The only remote is a folder that is not there now, so this may be the last copy";
        problems.add(problem(ProblemCode::UnreadableRepository, ".git", message));
    }
    GitFacts {
        commits,
        unpushed,
        uncommitted: status.uncommitted,
        untracked: status.untracked,
        stashes: refs.stashes,
        remote,
        remote_name,
        remotes: Some(remotes.count),
        branch: branch.map(|name| path_text::of_bytes(name)),
        head: head.and_then(|head| head.commit).map(|id| id.to_string()),
        upstream: refs.upstream.as_ref().map(|upstream| Upstream {
            name: upstream.name.clone(),
            ahead: history.ahead,
            behind: history.behind,
        }),
        unpushed_branches,
        branch_tips: unpushed::branch_tips(refs),
        newest_stash: (refs.stashes > Some(0)).then(|| pushing::newest_stash(repository)).flatten(),
        submodules: submodules::with_work(repository, problems),
        mid_operation: status.uncommitted != Some(0) && pushing::is_mid_operation(repository),
        single_branch,
        remote_missing,
        root_commit: log.root_commit,
        inner_path: path_text::of_bytes(&repository.inner_path()),
        has_main_worktree: main_folder.is_some() && !repository.flag("core.bare"),
        worktree_of: main_folder.as_deref().map(path_text::of_path),
        shallow: !refs.shallow.is_empty(),
        email: (email.map(|email| text::one_line(&encoding::utf8_or_latin1(&email))))
            .filter(|email| !email.is_empty()),
        last_commit_at: history.last_commit_at,
        recent_commits: log.recent_commits,
        authors: log.authors,
        agents: log.agents,
        agent_commits,
        activity: log.activity,
    }
}

/// As [`facts`] gives them, without reading any ref but `HEAD`.
pub fn main_folder_and_remote(repository: &Repository) -> (Option<PathBuf>, Option<String>) {
    let head = repository.git.head_name().ok().flatten();
    let remotes = Remotes::read(repository, head.map(|name| name.shorten().to_owned()).as_ref());
    (repository.main_folder(), remotes.main.map(|main| main.address))
}

fn count(items: usize) -> u32 {
    items.try_into().unwrap_or(u32::MAX)
}
