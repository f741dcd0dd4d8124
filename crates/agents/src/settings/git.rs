//! Whether a key in a file could end up in a commit.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Serialize;

use super::disk;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct InGit {
    pub repository: PathBuf,
    /// The file, after any link, as a path inside the repository.
    pub path: PathBuf,
    /// If not, it is merely not ignored. `None` if git could not be asked.
    pub is_tracked: Option<bool>,
}

/// `None` outside a repository, and for an ignored file.
pub fn exposure(file: &Path) -> Option<InGit> {
    let file = disk::resolve(file);
    let repository = file.ancestors().find(|folder| folder.join(".git").exists())?;
    let path = file.strip_prefix(repository).ok()?;
    let ask = |question: &[&str]| {
        let mut git = Command::new("git");
        // Reading the index would otherwise run a program that the repository's config names.
        git.args(["-c", "core.fsmonitor=false"]).args(question).arg("--").arg(path);
        for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            git.env_remove(inherited);
        }
        let output = git.current_dir(repository).stdin(Stdio::null()).output().ok()?;
        output.status.code().filter(|code| *code <= 1).map(|code| code == 0)
    };
    // Git calls no tracked file ignored.
    if ask(&["check-ignore", "--quiet"]) == Some(true) {
        return None;
    }
    let is_tracked = ask(&["--literal-pathspecs", "ls-files", "--error-unmatch"]);
    Some(InGit { repository: repository.into(), path: path.into(), is_tracked })
}
