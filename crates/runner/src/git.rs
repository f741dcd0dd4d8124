//! The owner's repository: copies of its commits, and the one branch that a run adds.
//!
//! Git is never run in a copy once the project's code has been, since that could configure it.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, thread};

use hangar_api::runs::RunVerdict;

use crate::halt::Halt;

/// The second is for a repository with a branch named `hangar`, beside which git allows no folder.
const BRANCH_STARTS: [&str; 2] = ["hangar/", "hangar-"];
const DEEPEST_SUBMODULE: usize = 4;
const MOST_NAMESAKES: usize = 100;

/// Where it says that a user's configuration is, and who they are.
const KEPT_VARIABLES: [&str; 3] = ["GIT_CONFIG_", "GIT_AUTHOR_", "GIT_COMMITTER_"];

pub struct Repository {
    pub top: PathBuf,
    pub head: String,
    /// The project's folder from `top`, with a `/` at its end. Empty for the top itself.
    pub inner: String,
}

/// A file from the top of the repository, and its new bytes.
pub type Change = (String, Vec<u8>);

struct Git(Command);

impl Git {
    fn at(folder: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new("git");
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("GIT_") && !KEPT_VARIABLES.iter().any(|kept| text.starts_with(kept))
            {
                command.env_remove(&name);
            }
        }
        command
            .current_dir(folder)
            .env("GIT_ALLOW_PROTOCOL", "file")
            .env("GIT_TERMINAL_PROMPT", "0");
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_LITERAL_PATHSPECS", "1");
        for setting in [
            "core.hooksPath=/dev/null",
            "core.fsmonitor=",
            "core.longpaths=true",
            "core.splitIndex=false",
            "core.sparseCheckout=false",
            "maintenance.auto=false",
            "gc.auto=0",
        ] {
            command.args(["-c", setting]);
        }
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000); // No window.
        command.args(arguments);
        Self(command)
    }

    fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.0.arg(argument);
        self
    }

    fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    fn run(self) -> Result<String, Halt> {
        self.feed(&[])
    }

    fn feed(mut self, input: &[u8]) -> Result<String, Halt> {
        let started =
            self.0.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.map_err(|_| Halt::because(RunVerdict::NoToolchain, "git"))?;
        let stdin = child.stdin.take();
        let output = thread::scope(|scope| {
            scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })?;
        let text = |bytes| String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned();
        match output.status.success() {
            true => Ok(text(&output.stdout)),
            false => {
                Err(Halt::because(RunVerdict::Fault, format!("git: {}", text(&output.stderr))))
            }
        }
    }
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self, Halt> {
        let ask = |question: &[&str]| {
            Git::at(folder, &[&["rev-parse"], question].concat()).run().map_err(|halt| match halt {
                Halt::Verdict(RunVerdict::Fault, detail) => {
                    Halt::Verdict(RunVerdict::NoGit, detail)
                }
                other => other,
            })
        };
        Ok(Self {
            top: dunce::canonicalize(ask(&["--show-toplevel"])?)?,
            head: ask(&["--verify", "HEAD^{commit}"])?,
            inner: ask(&["--show-prefix"])?,
        })
    }

    fn git(&self, arguments: &[&str]) -> Git {
        Git::at(&self.top, arguments)
    }

    pub fn is_dirty(&self) -> bool {
        self.git(&["status", "--porcelain"]).run().is_ok_and(|changes| !changes.is_empty())
    }

    /// Of the last commit, from the top.
    pub fn files(&self) -> Result<Vec<String>, Halt> {
        let names = self.git(&["ls-tree", "-r", "-z", "--name-only", &self.head]).run()?;
        Ok(names.split_terminator('\0').map(str::to_owned).collect())
    }

    /// A repository of its own that holds just the last commit. A worktree would let what runs
    /// in it reach the owner's hooks, configuration and branches.
    pub fn copy_to(&self, tree: &Path) -> Result<(), Halt> {
        copy(&self.top, &self.head, tree, DEEPEST_SUBMODULE)
    }

    /// Returns the id of a tree that is the last commit's with `changes`. `index` is a new file.
    pub fn tree_with(&self, changes: &[Change], index: &Path) -> Result<String, Halt> {
        let git = |arguments: &[&str]| self.git(arguments).env("GIT_INDEX_FILE", index);
        git(&["read-tree", &self.head]).run()?;
        for (file, bytes) in changes {
            let committed = git(&["cat-file", "blob", &format!("{}:{file}", self.head)]).run()?;
            // Whatever the checkout and the manager made of its line endings, it keeps its own.
            let has_returns = committed.contains("\r\n");
            let is_mixed = has_returns && committed.replace("\r\n", "").contains('\n');
            let ending = if has_returns { "\r\n" } else { "\n" };
            let text = str::from_utf8(bytes).ok().filter(|_| !is_mixed);
            let text = text.map(|it| it.replace("\r\n", "\n").replace('\n', ending));
            let filters =
                if has_returns { "--no-filters".into() } else { format!("--path={file}") };
            let blob =
                git(&["-c", "core.safecrlf=false", "hash-object", "-w", "--stdin", &filters])
                    .feed(text.as_ref().map_or(bytes, |it| it.as_bytes()))?;
            let known = git(&["ls-files", "--stage", "--", file]).run()?;
            let mode = if known.starts_with("100755") { "100755" } else { "100644" };
            git(&["update-index", "--add", "-z", "--index-info"])
                .feed(format!("{mode} {blob}\t{file}\0").as_bytes())?;
        }
        git(&["write-tree"]).run()
    }

    /// Each file's, in the order given.
    pub fn patch(&self, tree: &str, changes: &[Change]) -> Result<String, Halt> {
        let of = |(file, _): &Change| {
            self.git(&["diff-tree", "-p", "-U3", "--no-color", &self.head, tree, "--", file]).run()
        };
        let patches = changes.iter().map(of).collect::<Result<Vec<_>, _>>()?;
        Ok(patches.into_iter().filter(|it| !it.is_empty()).map(|it| it + "\n").collect())
    }

    /// Returns the branch and its commit. One that holds just this already is used again, and no
    /// other is ever moved.
    pub fn propose(&self, name: &str, tree: &str, message: &str) -> Result<(String, String), Halt> {
        let mut commit = self.git(&["commit-tree", "--no-gpg-sign", "-p", &self.head, tree]);
        if self.git(&["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"]).run().is_err()
        {
            for role in ["AUTHOR", "COMMITTER"] {
                commit = commit.env(&format!("GIT_{role}_NAME"), "Hangar");
                commit = commit.env(&format!("GIT_{role}_EMAIL"), "hangar@localhost");
            }
        }
        let commit = commit.feed(message.as_bytes())?;
        let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c), "-");
        let is_taken = self.git(&["show-ref", "--verify", "refs/heads/hangar"]).run().is_ok();
        let start = BRANCH_STARTS[usize::from(is_taken)];
        for number in 1..=MOST_NAMESAKES {
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let branch = format!("{start}{}{suffix}", plain.trim_matches(['-', '.']));
            let reference = format!("refs/heads/{branch}");
            let held = self
                .git(&["for-each-ref", "--format=%(tree) %(parent) %(objectname)", &reference])
                .run()?;
            match held.strip_prefix(&format!("{tree} {} ", self.head)) {
                Some(same) if !same.contains(' ') => return Ok((branch, same.to_owned())),
                _ if held.is_empty() => {
                    self.git(&["update-ref", "-m", "hangar run", &reference, &commit, ""]).run()?;
                    return Ok((branch, commit));
                }
                _ => {}
            }
        }
        Err(Halt::because(RunVerdict::Fault, "Too many branches have this upgrade's name"))
    }
}

fn copy(source: &Path, commit: &str, tree: &Path, depth: usize) -> Result<(), Halt> {
    fs_err::create_dir_all(tree)?;
    let format = if commit.len() > 40 { "--object-format=sha256" } else { "--object-format=sha1" };
    Git::at(tree, &["init", "--quiet", "--template=", format]).run()?;
    let fetch = [
        "-c",
        "protocol.version=2",
        "fetch",
        "--quiet",
        "--depth=1",
        "--no-tags",
        "--no-write-fetch-head",
    ];
    Git::at(tree, &fetch).arg(source).arg(commit).run()?;
    // Large files are taken from the owner's own store, and never from a server.
    let common = Git::at(source, &["rev-parse", "--git-common-dir"]).run()?;
    let store = format!("lfs.storage={}", source.join(common).join("lfs").display());
    Git::at(
        tree,
        &[
            "-c",
            &store,
            "-c",
            "lfs.skipdownloaderrors=true",
            "checkout",
            "--quiet",
            "--detach",
            commit,
        ],
    )
    .run()?;
    // Install scripts put hooks there, and builds take their version from the nearest tag.
    fs_err::create_dir_all(tree.join(".git/hooks"))?;
    if let Ok(tag) = Git::at(source, &["describe", "--tags", "--abbrev=0", commit]).run() {
        let annotate = ["tag", "--no-sign", "--message=Nearest tag", "--", &tag];
        let git = Git::at(tree, &annotate).env("GIT_COMMITTER_NAME", "Hangar");
        git.env("GIT_COMMITTER_EMAIL", "hangar@localhost").run().ok();
    }
    let entries = Git::at(tree, &["ls-files", "-z", "--stage"]).run()?;
    let links =
        entries.split('\0').filter_map(|entry| entry.strip_prefix("160000 ")?.split_once(" 0\t"));
    for (commit, path) in
        links.filter(|(_, path)| depth > 0 && source.join(path).join(".git").exists())
    {
        copy(&source.join(path), commit, &tree.join(path), depth - 1)?;
    }
    Ok(())
}

/// Deletes a proposal's branch. One that is gone already counts as deleted.
pub fn drop_branch(folder: &Path, branch: &str, commit: &str) -> Result<(), String> {
    let work = || {
        if !BRANCH_STARTS.iter().any(|start| branch.starts_with(start)) {
            return Err(Halt::unsupported(format!("`{branch}` is not one of Hangar's branches")));
        }
        let reference = format!("refs/heads/{branch}");
        let held = Git::at(
            folder,
            &["for-each-ref", "--format=%(objectname) %(worktreepath)", &reference],
        )
        .run()?;
        match held.split_once(' ') {
            None => Ok(()),
            Some((tip, "")) if tip == commit => {
                Git::at(folder, &["update-ref", "-d", &reference, tip]).run().map(drop)
            }
            Some(_) => Err(Halt::unsupported(format!(
                "`{branch}` is checked out or has new commits, so it stays"
            ))),
        }
    };
    work().map_err(|halt| match halt {
        Halt::Verdict(_, Some(detail)) => detail,
        _ => "git failed".to_owned(),
    })
}
