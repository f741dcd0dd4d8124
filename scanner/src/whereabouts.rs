//! Which repository a folder is in, found quickly and without reading its history or its files.

use std::path::{Path, PathBuf};

use crate::git::{self, Repository, User, dot_git};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Whereabouts {
    pub top: PathBuf,
    /// For a linked worktree, the top of the main one.
    pub main: Option<PathBuf>,
    /// The one that a scan would report, without credentials.
    pub remote: Option<String>,
}

impl Whereabouts {
    pub fn top_of(folder: &Path) -> Option<&Path> {
        folder.ancestors().find(|top| dot_git::is_repository(top))
    }

    /// Of a damaged repository, only the top is known.
    pub fn read(top: &Path) -> Self {
        let mut user = User::new(None);
        // There, finding the installation's own configuration starts git.
        user.is_current &= !cfg!(windows);
        let opened = Repository::open(top, &user).ok();
        let (main, remote) = opened.as_ref().map(git::main_folder_and_remote).unwrap_or_default();
        Self { top: top.into(), main, remote }
    }
}
