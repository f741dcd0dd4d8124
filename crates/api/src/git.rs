//! What a checkout's repository says.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Facts about a repository. A count that could not be read is null, never zero.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct GitFacts {
    /// Commits reachable from HEAD.
    pub commits: Option<u32>,
    /// Commits on any local branch or worktree's HEAD, and on no remote branch.
    pub unpushed: Option<u32>,
    /// Tracked paths that differ from HEAD, staged or not.
    pub uncommitted: Option<u32>,
    /// Files neither tracked nor ignored.
    pub untracked: Option<u32>,
    pub stashes: Option<u32>,
    /// The main remote's address, without credentials; an SSH address is shown as https.
    pub remote: Option<String>,
    /// What the repository calls that remote, such as `origin`.
    pub remote_name: Option<String>,
    /// How many remotes are configured.
    pub remotes: Option<u32>,
    /// Null when HEAD is detached.
    pub branch: Option<String>,
    /// The id of HEAD's commit.
    pub head: Option<String>,
    pub upstream: Option<Upstream>,
    /// Where the unpushed commits are: the current branch, then by count; 20 at most.
    pub unpushed_branches: Vec<UnpushedBranch>,
    /// The commits that branches point at, less HEAD's; 100 at most, local branches first.
    pub branch_tips: Vec<String>,
    /// The id of the newest stash.
    pub newest_stash: Option<String>,
    /// Submodules with unpushed commits or stashes, or that could not be read. The counts above leave them out.
    pub submodules: Vec<SubmoduleWork>,
    /// Whether a merge, a rebase or the like is under way, or has left conflicts.
    pub mid_operation: bool,
    /// Whether only named branches of the main remote are fetched, as after `git clone --depth`.
    pub single_branch: bool,
    /// Whether the only remote is a folder on this machine that is not there now.
    pub remote_missing: bool,
    /// The oldest commit without parents. Null in a shallow clone.
    pub root_commit: Option<Commit>,
    /// The project's folder inside the repository, with `/`; empty at its root.
    pub inner_path: String,
    /// For a linked worktree, the folder of the repository that it belongs to.
    pub worktree_of: Option<String>,
    /// Whether `worktree_of` is a checkout too, and not a bare repository.
    pub has_main_worktree: bool,
    /// Whether history is cut short, so that counts cover only what was fetched.
    pub shallow: bool,
    /// The configured `user.email`.
    pub email: Option<String>,
    /// When the project's own folder last got a commit.
    pub last_commit_at: Option<Timestamp>,
    /// The last 20 commits, newest first.
    pub recent_commits: Vec<Commit>,
    /// Authors by email over the last 2,000 commits, most commits first; 50 at most.
    pub authors: Vec<Author>,
    /// Commits that each agent signed or is credited with, over all of HEAD's history, most first.
    pub agents: Vec<AgentCommits>,
    /// Commits that at least one agent signed or is credited with.
    pub agent_commits: Option<u32>,
    pub activity: Option<Activity>,
}

/// The remote branch that the current branch follows, as last fetched.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Upstream {
    /// Such as `origin/main`.
    pub name: String,
    pub ahead: Option<u32>,
    pub behind: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct UnpushedBranch {
    /// Null for a detached HEAD whose commits no branch holds.
    pub name: Option<String>,
    /// The id of its newest commit.
    pub tip: String,
    /// Its commits that no remote branch has. Branches may share them.
    pub commits: u32,
    /// The ids of the newest of those; 50 at most.
    #[serde(default)]
    pub ids: Vec<String>,
    /// When the oldest of those was made.
    pub oldest_at: Timestamp,
    /// The remote that git is set up to push it to, if any.
    #[serde(default)]
    pub remote: Option<String>,
    /// Whether the remote branch of its name has commits that it lacks.
    #[serde(default)]
    pub diverged: bool,
    /// Whether it is a detached HEAD that came from a remote as it is, and so no work of the owner's.
    #[serde(default)]
    pub fetched: bool,
}

/// Counted as for the project itself. A count that could not be read is null.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct SubmoduleWork {
    /// Relative to the project.
    pub path: String,
    pub unpushed: Option<u32>,
    pub unpushed_branches: Vec<UnpushedBranch>,
    pub stashes: Option<u32>,
    pub remote_name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Commit {
    pub id: String,
    /// The message's first line, cut at 200 characters.
    pub subject: String,
    pub author: String,
    pub email: String,
    /// The committer's date.
    pub at: Timestamp,
    /// The agents that signed it. None means unsigned, not human.
    #[serde(default)]
    pub agents: Vec<String>,
    /// Whether `agents` comes from an agent's history, which shows that it made this unsigned commit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub credited: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Author {
    pub name: String,
    /// In lower case.
    pub email: String,
    pub commits: u32,
    /// The agent that this address belongs to, if any.
    #[serde(default)]
    pub agent: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AgentCommits {
    /// Such as `claude`, `codex` or `copilot`.
    pub id: String,
    pub commits: u32,
}

/// Commits per week, for up to a year.
///
/// In a scan it ends with the newest commit's week, so that time passing is no change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Activity {
    /// The Monday (UTC) of the last week counted.
    pub last_week: Date,
    /// One count a week, oldest first.
    pub commits: Vec<u32>,
}
