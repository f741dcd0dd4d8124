//! What hooks keep from one run to the next. None of it is precious, so a file that cannot be read
//! counts as missing, and one that cannot be written is done without.

mod copies;
mod enrolled;
mod misses;
mod sessions;

use std::path::{Path, PathBuf};

pub use copies::KeptOffer;
use jiff::SignedDuration;
pub use misses::Misses;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use sessions::Due;
use sha2::{Digest, Sha256};

use crate::{Home, files};

const FOLDER: &str = "hooks";
const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);

impl Home {
    fn hook_folder(&self, kind: &str) -> PathBuf {
        self.path().join(FOLDER).join(kind)
    }

    fn hook_file(&self, kind: &str, key: impl AsRef<[u8]>) -> PathBuf {
        self.hook_folder(kind).join(format!("{}.json", hex::encode(&Sha256::digest(key)[..16])))
    }

    fn write_hook_file(&self, file: &Path, content: &impl Serialize) {
        let Some(folder) = file.parent().filter(|_| self.exists()) else { return };
        files::create_folder(&self.path().join(FOLDER), 0o700)
            .and_then(|()| files::create_folder(folder, 0o700))
            .and_then(|()| files::write_json_in_haste(file, content))
            .ok();
    }

    /// All of it concerns one server.
    pub(crate) fn forget_hook_files(&self) {
        std::fs::remove_dir_all(self.path().join(FOLDER)).ok();
    }

    /// Deletes the copies and the sessions that are too old to be used.
    pub fn tidy_hook_files(&self) {
        let kinds = [(copies::KIND, self.copy_lifetime()), (sessions::KIND, WEEK)];
        for (kind, lifetime) in kinds {
            for entry in std::fs::read_dir(self.hook_folder(kind)).into_iter().flatten().flatten() {
                let age = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
                if age.is_some_and(|age| age >= lifetime.unsigned_abs()) {
                    std::fs::remove_file(entry.path()).ok();
                }
            }
        }
    }
}

fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    files::read_json(file).ok().flatten()
}
