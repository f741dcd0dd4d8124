//! Tells a project's checkout on another machine, where its path is another.

use std::path::{Path, PathBuf};

use hangar_api::git::GitFacts;
use hangar_api::handoff::HandoffWarning;
use hangar_catalog::{paths, remote};
use hangar_scanner::{Options, outline, path_text};
use serde::{Deserialize, Serialize};

use crate::Error;

/// This is also how a bundle stores it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    /// That of its top folder.
    name: String,
    /// The way from there to the conversation's folder.
    inner: Vec<String>,
    /// Without credentials.
    remote: Option<String>,
    first_commit: Option<String>,
    head: Option<String>,
    has_uncommitted_work: bool,
}

impl Project {
    pub fn around(folder: &Path) -> Self {
        let top = outline::top(folder);
        let git = outline::facts(&top, &Options::default()).and_then(|checkout| checkout.git);
        let inner = folder.strip_prefix(&top).into_iter().flatten();
        let inner = inner.map(|name| name.to_string_lossy().into_owned()).collect();
        Self { inner, ..Self::of(&path_text(&top), git.as_ref()) }
    }

    fn of(top: &str, git: Option<&GitFacts>) -> Self {
        let changes = git.map(|git| [git.uncommitted, git.untracked]).unwrap_or_default();
        Self {
            name: paths::folder_name(top).to_owned(),
            inner: Vec::new(),
            remote: git.and_then(|git| git.remote.as_deref()).map(remote::key),
            first_commit: git.and_then(|git| Some(git.root_commit.as_ref()?.id.clone())),
            head: git.and_then(|git| git.head.clone()),
            has_uncommitted_work: changes.into_iter().flatten().any(|count| count > 0),
        }
    }

    /// Higher for a surer match, and 0 for none. A name counts only where there is nothing else.
    fn likeness(&self, other: &Self) -> u8 {
        let same = |ours: &Option<String>, theirs| u8::from(ours.is_some() && ours == theirs);
        let is_named = u8::from(self.name == other.name);
        match 8 * same(&self.remote, &other.remote)
            + 4 * same(&self.first_commit, &other.first_commit)
        {
            0 if self.remote.is_none() && self.first_commit.is_none() => is_named,
            0 => 0,
            known => known + 2 * same(&self.head, &other.head) + is_named,
        }
    }

    pub fn find(&self, here: &Path, roots: &[PathBuf]) -> Result<PathBuf, Error> {
        if self.likeness(&Self::around(here)) > 0 {
            return Ok(self.folder_in(outline::top(here)));
        }
        let scan = hangar_scanner::scan(roots, &Options::default(), &|_| {});
        let tops =
            scan.projects.iter().map(|it| (outline::top(Path::new(&it.path)), it.git.as_ref()));
        let rated = tops.map(|(top, git)| (self.likeness(&Self::of(&path_text(&top), git)), top));
        let mut rated = Vec::from_iter(rated.filter(|(likeness, _)| *likeness > 0));
        rated.sort();
        rated.dedup();
        let (best, top) =
            rated.last().cloned().ok_or_else(|| Error::NoCheckout(self.name.clone()))?;
        rated.retain(|(likeness, _)| *likeness == best);
        match rated.len() {
            1 => Ok(self.folder_in(top)),
            _ => {
                Err(Error::SeveralCheckouts(rated.iter().map(|(_, top)| path_text(top)).collect()))
            }
        }
    }

    /// A bundle cannot lead out of the checkout.
    fn folder_in(&self, top: PathBuf) -> PathBuf {
        let is_plain = |name: &String| Path::new(name).file_name().is_some_and(|it| it == &**name);
        let folder = top.join(PathBuf::from_iter(&self.inner));
        if self.inner.iter().all(is_plain) && !self.inner.is_empty() && folder.is_dir() {
            folder
        } else {
            top
        }
    }

    pub fn differences(&self, folder: &Path) -> Vec<HandoffWarning> {
        let here = Self::around(folder);
        let is_elsewhere = self.head.is_some() && self.head != here.head;
        let warnings = [
            is_elsewhere.then_some(HandoffWarning::OtherCommit),
            self.has_uncommitted_work.then_some(HandoffWarning::UncommittedWork),
        ];
        warnings.into_iter().flatten().collect()
    }
}
