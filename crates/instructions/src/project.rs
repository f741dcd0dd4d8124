//! What the claims of an instruction file are held against.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use hangar_api::scan::Checkout;
use hangar_scanner::outline::{self, Listing};
use hangar_scanner::{Options, signs};

pub struct Project {
    pub folder: PathBuf,
    /// The top of its repository, or else `folder`.
    pub top: PathBuf,
    pub facts: Option<Checkout>,
    pub listing: Listing,
    /// The folders that hold a manifest, from which a path is often written.
    pub packages: BTreeSet<String>,
    /// Every file and folder, by its name in lower case up to the first dot.
    by_stem: HashMap<String, Vec<Entry>>,
}

pub struct Entry {
    pub path: String,
    pub is_folder: bool,
}

impl Project {
    pub fn read(folder: &Path, options: &Options) -> Self {
        let listing = outline::list(folder, options);
        let files = || listing.files.iter().map(String::as_str);
        let folders: BTreeSet<&str> =
            files().flat_map(|file| file.match_indices('/').map(|(at, _)| &file[..at])).collect();
        let mut by_stem: HashMap<String, Vec<Entry>> = HashMap::new();
        let entries = files().map(|it| (it, false)).chain(folders.into_iter().map(|it| (it, true)));
        for (path, is_folder) in entries {
            by_stem.entry(stem(path)).or_default().push(Entry { path: path.to_owned(), is_folder });
        }
        let packages = (files().filter_map(|file| file.rsplit_once('/')))
            .filter(|(_, name)| signs::is_dependency_file(name))
            .map(|(folder, _)| folder.to_owned())
            .collect();
        Self {
            folder: folder.to_owned(),
            top: outline::top(folder),
            facts: outline::facts(folder, options),
            listing,
            packages,
            by_stem,
        }
    }

    /// The files and folders that are named like the last part of `path`, in any case or ending.
    pub fn namesakes(&self, path: &str) -> &[Entry] {
        self.by_stem.get(&stem(path)).map_or(&[], Vec::as_slice)
    }

    /// The project's folder, and those above it in its repository.
    pub fn bases(&self) -> impl Iterator<Item = &Path> {
        self.folder.ancestors().take_while(|folder| folder.starts_with(&self.top))
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        let inner = self.folder.strip_prefix(&self.top).into_iter().flatten();
        let inner: String = inner.map(|name| format!("{}/", name.display())).collect();
        outline::is_ignored(&self.top, &(inner + path))
    }
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn stem(path: &str) -> String {
    name(path).split('.').find(|part| !part.is_empty()).unwrap_or_default().to_lowercase()
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}
