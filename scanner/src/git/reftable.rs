//! Refs kept in a reftable, which only the `git` program can read.
//!
//! It is asked for refs alone. Objects, the index and the work tree are read as in any other
//! repository, so git has no occasion to run a filter, a hook or a signature check.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};

use super::refs::{BRANCHES, Head, REMOTE_BRANCHES, Refs, Tips};
use crate::problems::Cause;

pub fn read(git_dir: &Path) -> Result<Refs, Cause> {
    let format = "--format=%(objectname) %(refname) %(symref)";
    let listed = run(git_dir, &["for-each-ref", format, BRANCHES, REMOTE_BRANCHES, "refs/stash"])?;
    let tips = |prefix: &str| -> Tips {
        let tip = |line: &[u8]| match line.fields().collect::<Vec<_>>()[..] {
            [id, name] => Some((name.strip_prefix(prefix.as_bytes())?.into(), object_id(id)?)),
            _ => None,
        };
        listed.lines().filter_map(tip).collect()
    };
    let branches = tips(BRANCHES);

    let branch = BString::from(run(git_dir, &["branch", "--show-current"])?.trim_ascii());
    let head = if branch.is_empty() {
        Head { branch: None, commit: object_id(&run(git_dir, &["rev-parse", "--verify", "HEAD"])?) }
    } else {
        Head { commit: branches.get(&branch).copied(), branch: Some(branch) }
    };

    let worktrees = run(git_dir, &["worktree", "list", "--porcelain", "-z"])?;
    let lines: Vec<_> = worktrees.split_str("\0").collect();
    let detached = (lines.windows(2).filter(|pair| pair[1] == b"detached"))
        .filter_map(|pair| object_id(pair[0].strip_prefix(b"HEAD ")?));

    let stashes = if tips("refs/stash").is_empty() {
        0
    } else {
        run(git_dir, &["rev-list", "--walk-reflogs", "refs/stash", "--"])?.lines().count()
    };
    Ok(Refs {
        head: Some(head),
        branches: Some(branches),
        remote_branches: Some(tips(REMOTE_BRANCHES)),
        detached: Some(detached.collect()),
        stashes: Some(super::count(stashes)),
        ..Refs::default()
    })
}

/// What every ref names, and every stash.
pub fn every_tip(git_dir: &Path) -> Result<Vec<ObjectId>, Cause> {
    let mut listed = run(git_dir, &["for-each-ref", "--format=%(objectname) %(refname)"])?;
    if listed.contains_str(" refs/stash\n") {
        listed.extend(run(git_dir, &["rev-list", "--walk-reflogs", "refs/stash", "--"])?);
    }
    Ok(listed.lines().filter_map(|line| object_id(line.fields().next()?)).collect())
}

pub fn tips_under(git_dir: &Path, prefix: &str) -> Result<Vec<ObjectId>, Cause> {
    let listed = run(git_dir, &["for-each-ref", "--format=%(objectname)", prefix])?;
    Ok(listed.lines().filter_map(object_id).collect())
}

fn object_id(hex: &[u8]) -> Option<ObjectId> {
    ObjectId::from_hex(hex.trim_ascii()).ok().filter(|id| !id.is_null())
}

fn run(git_dir: &Path, arguments: &[&str]) -> Result<Vec<u8>, Cause> {
    let mut git = Command::new("git");
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"GIT_") {
            git.env_remove(name);
        }
    }
    git.envs([
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
        ("GIT_NO_LAZY_FETCH", "1"),
        ("GIT_ALLOW_PROTOCOL", "none"),
        ("LC_ALL", "C"),
    ]);
    git.args(["--no-pager", "--no-optional-locks"]);
    for setting in ["core.fsmonitor=false", "core.hooksPath=/dev/null", "log.showSignature=false"] {
        git.args(["-c", setting]);
    }
    // Naming the folder also lets git read a repository that another user owns.
    git.arg("--git-dir").arg(git_dir).args(arguments).stdin(Stdio::null());
    let output = git.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Cause("it needs git 2.45 or later, and none is installed".into())
        }
        _ => error.into(),
    })?;
    if !output.status.success() {
        let said = output.stderr.lines().next().unwrap_or_default().to_str_lossy();
        return Err(Cause(format!("git, which must be 2.45 or later, said: {said}")));
    }
    Ok(output.stdout)
}
