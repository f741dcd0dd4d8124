//! Which of a checkout's work exists nowhere else, and the commands that fix it.

use std::borrow::Cow;

use hangar_api::git::GitFacts;
use hangar_api::risk::{Backup, Remedy, Risk, RiskKind, RiskLevel};
use hangar_api::scan::{Checkout, Os};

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
            let steps = remedy_steps(kind, &git, shell);
            let command = shell.in_folder(&checkout.path, &steps);
            Risk { kind, level: level(kind), count, remedy: Remedy { steps, command } }
        })
        .collect();
    // Being behind is worth knowing, but loses nothing.
    checkout.backup = if checkout.risks.iter().any(|risk| risk.kind != RiskKind::Behind) {
        Backup::Unbacked
    } else if [git.unpushed, git.uncommitted, git.untracked, git.stashes]
        .iter()
        .all(|count| *count == Some(0))
    {
        Backup::Pushed
    } else {
        Backup::Unknown
    };
}

/// The facts, less what another checkout answers for.
///
/// Linked worktrees share their repository's branches and stashes. Each answers for its own branch
/// and leaves the rest to the main one, or one stash would put every agent's worktree at risk.
pub fn answered_for(git: &GitFacts) -> Cow<'_, GitFacts> {
    if !git.has_main_worktree {
        return Cow::Borrowed(git);
    }
    let mut own = git.clone();
    own.unpushed_branches
        .retain(|branch| branch.name == git.branch && Some(&branch.tip) == git.head.as_ref());
    own.unpushed =
        git.unpushed.map(|_| own.unpushed_branches.first().map_or(0, |branch| branch.commits));
    own.stashes = Some(0);
    Cow::Owned(own)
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

fn repository_risks(git: &GitFacts) -> Vec<(RiskKind, Option<u32>)> {
    // An orphan branch has no commits either, but its repository does.
    if git.commits == Some(0) && git.unpushed.unwrap_or(0) == 0 {
        let files = git
            .uncommitted
            .zip(git.untracked)
            .map(|(staged, untracked)| staged.saturating_add(untracked));
        return vec![(RiskKind::NoCommits, files)];
    }
    let mut risks = Vec::new();
    let is_root_project = git.inner_path.is_empty();
    let has_no_remote = git.remotes == Some(0);
    if is_root_project && has_no_remote {
        risks.push((RiskKind::NoRemote, git.unpushed));
    }
    let behind = git.upstream.as_ref().and_then(|upstream| upstream.behind);
    for (kind, count, applies) in [
        (RiskKind::Unpushed, git.unpushed, is_root_project && !has_no_remote),
        (RiskKind::Uncommitted, git.uncommitted, true),
        (RiskKind::Untracked, git.untracked, true),
        (RiskKind::Stashes, git.stashes, is_root_project),
        (RiskKind::Behind, behind, is_root_project),
    ] {
        if applies && count.is_some_and(|count| count > 0) {
            risks.push((kind, count));
        }
    }
    risks
}

fn remedy_steps(kind: RiskKind, git: &GitFacts, shell: Shell) -> Vec<String> {
    const ADD_REMOTE: &str = "git remote add origin REMOTE_URL";
    const FIRST_COMMIT: &str = r#"git commit -m "First commit""#;
    const SAVE: &str = r#"git commit -m "Save work in progress""#;
    let remote = shell.argument(git.remote_name.as_deref().unwrap_or("origin"));
    let push_head = format!("git push -u {remote} HEAD");
    let unstash = format!("git stash branch stashed-{}", git.stashes.unwrap_or(1));
    let steps: &[&str] = match kind {
        RiskKind::NoRepository => &["git init", "git add .", FIRST_COMMIT, ADD_REMOTE, &push_head],
        RiskKind::NoCommits if git.remotes == Some(0) => {
            &["git add .", FIRST_COMMIT, ADD_REMOTE, &push_head]
        }
        RiskKind::NoCommits => &["git add .", FIRST_COMMIT, &push_head],
        RiskKind::NoRemote => {
            let mut steps = name_detached_heads(git, shell);
            steps.extend([ADD_REMOTE.to_owned(), "git push -u origin --all".to_owned()]);
            return steps;
        }
        RiskKind::Unpushed => return push_steps(git, &remote, shell),
        RiskKind::Uncommitted => &["git add -u .", SAVE],
        // Listed and left to the owner: an untracked file may be a key that must not be committed.
        RiskKind::Untracked => &["git status --short --untracked-files=all ."],
        // The newest becomes a branch, which then shows as unpushed.
        RiskKind::Stashes => {
            &[&unstash, "git add -u .", r#"git commit -m "Save stashed work""#, "git checkout -"]
        }
        RiskKind::Behind
            if git.upstream.as_ref().is_some_and(|upstream| upstream.ahead == Some(0)) =>
        {
            &["git pull --ff-only"]
        }
        RiskKind::Behind => &["git pull --rebase"],
    };
    steps.iter().map(|step| (*step).to_owned()).collect()
}

fn rescue_branch(tip: &str) -> String {
    format!("rescued-{}", tip.chars().take(7).collect::<String>())
}

/// Commits that no branch holds need one before they can be pushed.
fn name_detached_heads(git: &GitFacts, shell: Shell) -> Vec<String> {
    let detached = git.unpushed_branches.iter().filter(|branch| branch.name.is_none());
    detached
        .map(|head| {
            format!(
                "git branch {} {}",
                shell.argument(&rescue_branch(&head.tip)),
                shell.argument(&head.tip)
            )
        })
        .collect()
}

fn push_steps(git: &GitFacts, remote: &str, shell: Shell) -> Vec<String> {
    const MOST_NAMED: usize = 5;
    let mut steps = name_detached_heads(git, shell);
    let has_diverged = git
        .upstream
        .as_ref()
        .is_some_and(|upstream| upstream.ahead > Some(0) && upstream.behind > Some(0));
    if has_diverged {
        steps.push("git pull --rebase --autostash".to_owned());
    }
    let names: Vec<String> = git
        .unpushed_branches
        .iter()
        .map(|branch| branch.name.clone().unwrap_or_else(|| rescue_branch(&branch.tip)))
        .collect();
    // Git would read a leading `-` as an option and a leading `+` as a forced push.
    let can_name_all = (1..=MOST_NAMED).contains(&names.len())
        && !names.iter().any(|name| name.starts_with(['-', '+']));
    let branches = if can_name_all {
        names.iter().map(|name| shell.argument(name)).collect::<Vec<_>>().join(" ")
    } else {
        "--all".to_owned()
    };
    steps.push(format!("git push -u {remote} {branches}"));
    steps
}

#[cfg(test)]
mod tests {
    use hangar_api::git::{UnpushedBranch, Upstream};
    use jiff::Timestamp;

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
            oldest_at: Timestamp::UNIX_EPOCH,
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
