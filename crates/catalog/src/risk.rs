//! Which of a checkout's work exists nowhere else.

use hangar_api::git::{GitFacts, SubmoduleWork, UnpushedBranch};
use hangar_api::risk::{Backup, Remedy, Risk, RiskKind, RiskLevel};
use hangar_api::scan::{Checkout, Os};

use crate::remedy;
use crate::shell::Shell;

/// Fills in a checkout's `risks` and `backup` from its other facts.
pub fn assess(checkout: &mut Checkout, os: Os) {
    let shell = Shell::from(os);
    let git = checkout.git.as_ref().map(answered_for);
    let found = match &git {
        Some(git) => repository_risks(git),
        None if checkout.git_skipped => Vec::new(),
        None => vec![(RiskKind::NoRepository, checkout.files.map(|files| files.count))],
    };
    let git = git.unwrap_or_default();
    checkout.risks = found
        .into_iter()
        .map(|(kind, count)| {
            let steps = remedy::steps(kind, &git, shell);
            let command = shell.in_folder(&checkout.path, &steps);
            Risk { kind, level: level(kind), count, remedy: Remedy { steps, command } }
        })
        .collect();
    // Being behind is worth knowing, but loses nothing.
    checkout.backup = if checkout.risks.iter().any(|risk| risk.kind != RiskKind::Behind) {
        Backup::Unbacked
    } else if is_all_pushed(&git) {
        Backup::Pushed
    } else {
        Backup::Unknown
    };
}

/// The facts, less what came from a remote and what another checkout answers for.
///
/// Linked worktrees share their repository's branches and stashes. Each answers for its own branch
/// and leaves the rest to the main one, or one stash would put every agent's worktree at risk.
pub fn answered_for(git: &GitFacts) -> GitFacts {
    let mut own = git.clone();
    let is_checked_out = |branch: &UnpushedBranch| {
        branch.name == git.branch && Some(&branch.tip) == git.head.as_ref()
    };
    own.unpushed_branches
        .retain(|branch| !branch.fetched && (is_checked_out(branch) || !git.has_main_worktree));
    if git.has_main_worktree {
        own.stashes = Some(0);
    }
    if git.has_main_worktree
        || (own.unpushed_branches.is_empty() && !git.unpushed_branches.is_empty())
    {
        own.unpushed =
            git.unpushed.map(|_| own.unpushed_branches.first().map_or(0, |branch| branch.commits));
    }
    own
}

fn level(kind: RiskKind) -> RiskLevel {
    match kind {
        RiskKind::NoRepository | RiskKind::NoCommits | RiskKind::NoRemote | RiskKind::Unpushed => {
            RiskLevel::High
        }
        RiskKind::Uncommitted | RiskKind::Untracked => RiskLevel::Medium,
        RiskKind::Stashes | RiskKind::Behind => RiskLevel::Low,
    }
}

fn is_all_pushed(git: &GitFacts) -> bool {
    let counts = [git.unpushed, git.uncommitted, git.untracked, git.stashes];
    counts.iter().all(|count| *count == Some(0)) && git.submodules.is_empty() && !git.remote_missing
}

fn repository_risks(git: &GitFacts) -> Vec<(RiskKind, Option<u32>)> {
    let is_root_project = git.inner_path.is_empty();
    let has_no_remote = git.remotes == Some(0);
    // An orphan branch has no commits either, but its repository does.
    let has_no_commits = git.commits == Some(0) && git.unpushed.unwrap_or(0) == 0;
    let with_submodules = |own: Option<u32>, theirs: fn(&SubmoduleWork) -> Option<u32>| {
        let counts = own
            .filter(|_| is_root_project)
            .into_iter()
            .chain(git.submodules.iter().filter_map(theirs));
        Some(counts.fold(0, u32::saturating_add))
    };
    let mut risks = Vec::new();
    if has_no_commits {
        let files = git
            .uncommitted
            .zip(git.untracked)
            .map(|(staged, untracked)| staged.saturating_add(untracked));
        risks.push((RiskKind::NoCommits, files));
    } else if is_root_project && has_no_remote {
        risks.push((RiskKind::NoRemote, git.unpushed));
    }
    let counted = [
        (
            RiskKind::Unpushed,
            with_submodules(git.unpushed.filter(|_| !has_no_remote), |work| work.unpushed),
        ),
        (RiskKind::Uncommitted, git.uncommitted.filter(|_| !has_no_commits)),
        (RiskKind::Untracked, git.untracked.filter(|_| !has_no_commits)),
        (RiskKind::Stashes, with_submodules(git.stashes, |work| work.stashes)),
        (
            RiskKind::Behind,
            git.upstream.as_ref().and_then(|upstream| upstream.behind).filter(|_| is_root_project),
        ),
    ];
    risks.extend(counted.into_iter().filter(|(_, count)| *count > Some(0)));
    risks
}

#[cfg(test)]
mod tests {
    use hangar_api::git::Upstream;

    use super::*;

    fn pushed() -> GitFacts {
        GitFacts {
            commits: Some(9),
            unpushed: Some(0),
            uncommitted: Some(0),
            untracked: Some(0),
            stashes: Some(0),
            remotes: Some(1),
            remote_name: Some("origin".into()),
            ..GitFacts::default()
        }
    }

    fn assessed(git: Option<GitFacts>) -> Checkout {
        let mut checkout = Checkout { path: "/code/kestrel".into(), git, ..Checkout::default() };
        assess(&mut checkout, Os::Linux);
        checkout
    }

    fn verdict(git: Option<GitFacts>) -> (Backup, Vec<RiskKind>) {
        let checkout = assessed(git);
        (checkout.backup, checkout.risks.iter().map(|risk| risk.kind).collect())
    }

    #[test]
    fn an_unread_count_is_never_taken_for_clean() {
        assert_eq!(verdict(Some(pushed())), (Backup::Pushed, vec![]));
        assert_eq!(
            verdict(Some(GitFacts { untracked: None, ..pushed() })),
            (Backup::Unknown, vec![])
        );
        assert_eq!(verdict(Some(GitFacts::default())), (Backup::Unknown, vec![]));
    }

    #[test]
    fn the_gravest_cause_stands_for_those_that_follow_from_it() {
        assert_eq!(verdict(None).1, [RiskKind::NoRepository]);
        assert_eq!(
            verdict(Some(GitFacts { commits: Some(0), untracked: Some(4), ..pushed() })).1,
            [RiskKind::NoCommits]
        );
        assert_eq!(
            verdict(Some(GitFacts { remotes: Some(0), unpushed: Some(9), ..pushed() })).1,
            [RiskKind::NoRemote]
        );
    }

    #[test]
    fn being_behind_is_no_unbacked_work() {
        let upstream =
            Some(Upstream { name: "origin/main".into(), ahead: Some(0), behind: Some(2) });
        assert_eq!(
            verdict(Some(GitFacts { upstream, ..pushed() })),
            (Backup::Pushed, vec![RiskKind::Behind])
        );
    }

    #[test]
    fn a_folder_inside_a_repository_answers_only_for_its_files() {
        let inner =
            GitFacts { inner_path: "app".into(), unpushed: Some(2), stashes: Some(1), ..pushed() };
        assert_eq!(verdict(Some(inner.clone())), (Backup::Unknown, vec![]));
        assert_eq!(
            verdict(Some(GitFacts { uncommitted: Some(1), ..inner })).1,
            [RiskKind::Uncommitted]
        );
    }

    #[test]
    fn the_push_remedy_covers_every_branch_and_detached_head() {
        let branch = |name: Option<&str>| UnpushedBranch {
            name: name.map(str::to_owned),
            tip: "0123456789".into(),
            commits: 1,
            ..UnpushedBranch::default()
        };
        let git = GitFacts {
            unpushed: Some(2),
            unpushed_branches: vec![branch(Some("a$b")), branch(None)],
            ..pushed()
        };
        assert_eq!(
            assessed(Some(git)).risks[0].remedy.command,
            "cd '/code/kestrel' && git branch rescued-0123456 0123456789 && git push -u origin 'a$b' rescued-0123456"
        );
    }
}
