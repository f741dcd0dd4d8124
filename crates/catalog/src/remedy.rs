//! The commands that end a risk.
//!
//! People paste these unread, so none rewrites history, discards work or settles a conflict, and
//! none both adds new files and pushes them.

use std::collections::BTreeMap;

use hangar_api::git::{GitFacts, UnpushedBranch};
use hangar_api::risk::RiskKind;

use crate::shell::Shell;

/// Left out of a first commit: they are likely to be keys, or other people's packages.
const NEVER_ADDED: [&str; 6] = ["*.env", "*.env.*", "*.pem", "*.key", "*node_modules/*", "*venv/*"];

pub fn steps(kind: RiskKind, git: &GitFacts, shell: Shell) -> Vec<String> {
    let own = Git { prefix: "git".to_owned(), shell };
    let submodules = git.submodules.iter().map(|work| {
        (Git { prefix: format!("git -C {}", shell.argument(&work.path)), shell }, work)
    });
    match kind {
        RiskKind::NoRepository => [own.run("init")].into_iter().chain(own.first_commit()).collect(),
        RiskKind::NoCommits => own.first_commit().into(),
        RiskKind::NoRemote => {
            let mut steps = own.name_detached_heads(&git.unpushed_branches);
            steps.extend(
                ["remote add origin REMOTE_URL", "push -u origin --all"].map(|step| own.run(step)),
            );
            steps
        }
        // Submodules first: the project's commits may point at theirs.
        RiskKind::Unpushed => submodules
            .flat_map(|(submodule, work)| {
                submodule.push(&work.unpushed_branches, work.remote_name.as_deref(), false)
            })
            .chain(own.push(&git.unpushed_branches, git.remote_name.as_deref(), git.single_branch))
            // A document made by a script may count commits and name no branch.
            .chain(
                (git.unpushed > Some(0) && git.unpushed_branches.is_empty())
                    .then(|| own.run("push --all")),
            )
            .collect(),
        RiskKind::Stashes => submodules
            .filter(|(_, work)| work.stashes > Some(0))
            .map(|(submodule, _)| submodule.run("stash list"))
            .chain(
                (git.stashes > Some(0))
                    .then(|| own.branch_newest_stash(git.newest_stash.as_deref()))
                    .into_iter()
                    .flatten(),
            )
            .collect(),
        // Git's own status says how to finish or abort.
        RiskKind::Uncommitted | RiskKind::Behind if git.mid_operation => vec![own.run("status")],
        RiskKind::Uncommitted => {
            vec![own.run("add -u ."), own.run(r#"commit -m "Save work in progress""#)]
        }
        // Listed and left to the owner: an untracked file may be a key that must not be committed.
        RiskKind::Untracked => vec![own.run("status --short --untracked-files=all .")],
        RiskKind::Behind => {
            match git.upstream.as_ref().filter(|upstream| upstream.ahead != Some(0)) {
                // Only the owner knows whether to merge, rebase or overwrite.
                Some(upstream) => vec![own.run(&format!(
                    "log --oneline --left-right {}",
                    shell.argument(&format!("HEAD...{}", upstream.name))
                ))],
                None => vec![own.run("pull --ff-only")],
            }
        }
    }
}

/// `git`, in the checkout or in one of its submodules.
struct Git {
    prefix: String,
    shell: Shell,
}

impl Git {
    fn run(&self, arguments: &str) -> String {
        format!("{} {arguments}", self.prefix)
    }

    fn words(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        words
            .into_iter()
            .map(|word| self.shell.argument(word.as_ref()))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn first_commit(&self) -> [String; 2] {
        let left_out = self.words(NEVER_ADDED.map(|pattern| format!(":^{pattern}")));
        [
            self.run(&format!("add . {left_out}")),
            self.run(r#"commit --allow-empty -m "First commit""#),
        ]
    }

    /// The branch keeps the whole stash, untracked files included, and then shows as unpushed.
    fn branch_newest_stash(&self, id: Option<&str>) -> [String; 2] {
        let name = self.words([format!("stashed-{}", short(id.unwrap_or("work")))]);
        [self.run(&format!("branch {name} refs/stash")), self.run("stash drop")]
    }

    /// Commits that no branch holds need one before they can be pushed.
    fn name_detached_heads(&self, branches: &[UnpushedBranch]) -> Vec<String> {
        let detached = branches.iter().filter(|branch| branch.name.is_none());
        detached
            .map(|head| {
                self.run(&format!("branch {}", self.words([local_name(head), head.tip.clone()])))
            })
            .collect()
    }

    /// Pushes each branch where git is set up to push it, or else to `main_remote`.
    fn push(
        &self,
        branches: &[UnpushedBranch],
        main_remote: Option<&str>,
        is_single_branch: bool,
    ) -> Vec<String> {
        let main_remote = main_remote.unwrap_or("origin");
        let mut steps = self.name_detached_heads(branches);
        let mut pushes: BTreeMap<(&str, bool), Vec<String>> = BTreeMap::new();
        for branch in branches {
            let (remote, name) =
                (branch.remote.as_deref().unwrap_or(main_remote), local_name(branch));
            // Where the remote has moved on or history was rewritten, a new name overwrites nothing.
            let target = if branch.diverged {
                format!("{name}-{}", short(&branch.tip))
            } else {
                name.clone()
            };
            if is_single_branch && remote == main_remote {
                steps.push(self.run(&format!(
                    "remote set-branches --add -- {}",
                    self.words([remote, &target])
                )));
            }
            // Spelled out, a leading `-` is no option and a leading `+` forces nothing.
            let is_plain = target == name && !name.starts_with(['-', '+']);
            let refspec =
                if is_plain { name } else { format!("refs/heads/{name}:refs/heads/{target}") };
            pushes
                .entry((remote, branch.remote.is_none() && !branch.diverged))
                .or_default()
                .push(refspec);
        }
        for ((remote, sets_upstream), refspecs) in pushes {
            let options = [sets_upstream.then_some("-u"), remote.starts_with('-').then_some("--")]
                .into_iter()
                .flatten();
            let words = options.chain([remote]).chain(refspecs.iter().map(String::as_str));
            steps.push(self.run(&format!("push {}", self.words(words))));
        }
        steps
    }
}

fn local_name(branch: &UnpushedBranch) -> String {
    branch.name.clone().unwrap_or_else(|| format!("rescued-{}", short(&branch.tip)))
}

fn short(id: &str) -> String {
    id.chars().take(7).collect()
}
