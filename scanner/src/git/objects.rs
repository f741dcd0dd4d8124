//! The files that hold a repository's objects.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use gix::ObjectId;

use super::Repository;
use crate::files;
use crate::problems::Cause;

/// Where objects are looked for. Equal ones, with the same files, give the same objects.
#[derive(Hash)]
pub struct ObjectFiles {
    /// The repository's own `objects` folder, then those that it borrows from.
    stores: Vec<PathBuf>,
    /// What `git replace` has put in the place of what.
    replacements: Vec<(ObjectId, ObjectId)>,
    uses_multi_pack_index: bool,
}

impl ObjectFiles {
    pub fn of(repository: &Repository) -> Result<Self, Cause> {
        let store = repository.git.objects.store_ref();
        let mut stores = vec![store.path().to_owned()];
        stores.extend(store.alternate_db_paths()?);
        Ok(Self {
            stores,
            replacements: store.replacements().collect(),
            uses_multi_pack_index: store.use_multi_pack_index(),
        })
    }

    /// The packs and their indexes, sorted.
    pub fn packs(&self) -> io::Result<Vec<PathBuf>> {
        let mut packs = Vec::new();
        for store in &self.stores {
            packs.extend(entries(&store.join("pack"))?.iter().map(DirEntry::path));
        }
        packs.retain(|file| {
            file.extension().is_some_and(|it| it == "pack" || it == "idx")
                || file.ends_with("multi-pack-index")
        });
        packs.sort();
        Ok(packs)
    }

    /// The objects that have a file of their own.
    pub fn loose(&self) -> io::Result<Vec<ObjectId>> {
        let mut ids = Vec::new();
        for store in &self.stores {
            for folder in entries(store)?.iter().filter(|folder| folder.file_name().len() == 2) {
                for file in entries(&folder.path())? {
                    let mut hex = folder.file_name();
                    hex.push(file.file_name());
                    ids.extend(ObjectId::from_hex(hex.as_encoded_bytes()).ok());
                }
            }
        }
        Ok(ids)
    }

    /// Where the loose object with this hexadecimal id may be.
    pub fn loose_files(&self, id: &str) -> impl Iterator<Item = PathBuf> {
        let (folder, file) = id.split_at_checked(2).unwrap_or_default();
        self.stores.iter().map(move |store| store.join(folder).join(file))
    }
}

fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    match fs::read_dir(folder) {
        Err(error) if files::is_absent(&error) => Ok(Vec::new()),
        listed => listed?.collect(),
    }
}
