//! The manifests that are installed together, in a fresh copy.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use hangar_api::dependencies::{Ecosystem, Manifest};
use hangar_api::runs::StepKind;

use super::Invocation;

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
        let own_folder = folder_of(&chosen.file);
        let is_member = |other: &&Manifest| {
            (other.ecosystem, &other.manager, &other.lockfile)
                == (chosen.ecosystem, &chosen.manager, &chosen.lockfile)
                && (chosen.lockfile.is_some()
                    || folder_of(&other.file).starts_with(own_folder)
                    || own_folder.starts_with(folder_of(&other.file)))
        };
        let manifests = Vec::from_iter(all.iter().filter(is_member).map(|it| from_top(&it.file)));
        let lockfile = chosen.lockfile.as_deref().map(from_top);
        let highest =
            manifests.iter().chain(&lockfile).map(|file| folder_of(file)).min_by_key(|it| it.len());
        Self {
            tree: tree.to_owned(),
            files: files.to_vec(),
            ecosystem: chosen.ecosystem,
            manager: chosen.manager.clone(),
            root: highest.unwrap_or_default().to_owned(),
            manifests,
            lockfile,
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
