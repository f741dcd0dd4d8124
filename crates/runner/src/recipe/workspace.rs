//! The manifests that are installed together, in a fresh copy.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use hangar_api::dependencies::{Ecosystem, Manifest};
use hangar_api::runs::StepKind;

use super::{Invocation, members};
use crate::halt::Halt;

const LARGEST_FILE: u64 = 64 << 20;

/// Its paths are from the top of the copy, with `/`. A folder's ends in one, unless it is empty.
#[derive(Clone)]
pub struct Workspace {
    pub tree: PathBuf,
    /// Those that are committed.
    pub files: Vec<String>,
    pub ecosystem: Ecosystem,
    pub manager: String,
    pub root: String,
    pub manifests: Vec<String>,
    pub lockfile: Option<String>,
}

pub fn folder_of(file: &str) -> &str {
    &file[..file.rfind('/').map_or(0, |at| at + 1)]
}

impl Workspace {
    /// That of `chosen`, among a project's manifests. `inner` is the project's folder.
    pub fn around(
        chosen: &Manifest,
        all: &[Manifest],
        inner: &str,
        tree: &Path,
        files: &[String],
    ) -> Self {
        let from_top = |file: &str| format!("{inner}{file}");
        let own = from_top(folder_of(&chosen.file));
        let mut workspace = Self {
            tree: tree.to_owned(),
            files: files.to_vec(),
            ecosystem: chosen.ecosystem,
            manager: chosen.manager.clone(),
            root: own.clone(),
            manifests: Vec::new(),
            lockfile: chosen.lockfile.as_deref().map(from_top),
        };
        let shared = workspace.lockfile.as_deref().map(folder_of);
        // Anywhere but in npm, a lockfile serves only what is installed with it.
        let is_told_by_lock = shared.is_some() && chosen.ecosystem != Ecosystem::Npm;
        let declared = workspace.declaring().find(|root| root.starts_with(inner));
        let root = match shared {
            Some(shared) if is_told_by_lock || shared == own => shared,
            _ => declared.unwrap_or(&own),
        };
        let root = root.to_owned();
        let is_kin = |other: &&Manifest| {
            (other.ecosystem, &other.manager, &other.lockfile)
                == (chosen.ecosystem, &chosen.manager, &chosen.lockfile)
        };
        let is_member = |file: &String| {
            let folder = folder_of(file);
            is_told_by_lock || folder == root || members::declares(&workspace, &root, folder)
        };
        let kin = all.iter().filter(is_kin).map(|it| from_top(&it.file));
        workspace.manifests = kin.filter(is_member).collect();
        workspace.lockfile.take_if(|file| folder_of(file) != root);
        Self { root, ..workspace }
    }

    /// The folders above its root that have it as a member, nearest first.
    fn declaring(&self) -> impl Iterator<Item = &str> {
        let above = self.root.trim_end_matches('/').rmatch_indices('/');
        let above = above.map(|(at, _)| &self.root[..=at]).chain([""]);
        above.filter(|folder| members::declares(self, folder, &self.root))
    }

    /// A member that is changed alone would be out of step with its workspace's lockfile.
    pub fn refuse_member(&self) -> Result<(), Halt> {
        match self.declaring().next().filter(|_| self.lockfile.is_none()) {
            Some(root) => Err(Halt::unsupported(format!(
                "It is a member of a workspace. Run this on that, at `./{root}` in the repository"
            ))),
            None => Ok(()),
        }
    }

    /// None for a link, and for what lies behind one: what ran in the copy may have made it.
    pub fn bytes(&self, file: &str) -> Option<Vec<u8>> {
        let (path, mut bytes) = (self.tree.join(file), Vec::new());
        dunce::canonicalize(&path).ok().filter(|real| *real == path && real.is_file())?;
        File::open(path).ok()?.take(LARGEST_FILE + 1).read_to_end(&mut bytes).ok()?;
        (bytes.len() as u64 <= LARGEST_FILE).then_some(bytes)
    }

    pub fn text(&self, file: &str) -> Option<String> {
        String::from_utf8(self.bytes(file)?).ok()
    }

    /// Of a file in its root. Empty if there is none.
    pub(super) fn own_text(&self, name: &str) -> String {
        self.text(&format!("{}{name}", self.root)).unwrap_or_default()
    }

    /// The committed files, from `folder`.
    pub(super) fn files_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.files.iter().filter_map(move |file| file.strip_prefix(folder))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.files_in(&self.root).any(|file| file == name)
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = &str> {
        self.manifests.iter().map(|file| folder_of(file))
    }

    pub(super) fn step(&self, kind: StepKind, words: &[&str]) -> Invocation {
        let words = words.iter().map(|&word| word.to_owned()).collect();
        Invocation { kind, words, folder: self.root.clone(), evidence: None }
    }
}
