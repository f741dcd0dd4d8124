//! The only way by which a check reaches the disk. It never leaves the project.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use gix::ObjectId;
use hangar_api::checks::CheckReason;
use sha2::{Digest, Sha256};

use crate::files::{encoding, is_absent, read_regular};
use crate::{cloud, path_text, relative};

pub const MOST_BYTES: u64 = 1 << 20;
const TEMPLATES: [&str; 5] = ["example", "sample", "template", "dist", "defaults"];

pub struct Inspector<'a> {
    pub folder: &'a Path,
    /// What was found at each path: a hash, or a word.
    seen: RefCell<BTreeMap<String, String>>,
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn refusal(error: &io::Error) -> CheckReason {
    if is_absent(error) { CheckReason::FileMissing } else { CheckReason::Unreadable }
}

/// A yes or a no about such a file would give its values away, one guess at a time.
fn is_private(inner: &Path) -> bool {
    let path = String::from_utf8_lossy(&path_text::with_slashes(inner)).to_lowercase();
    let name = relative::name(&path);
    let is_env = name.split('.').skip(1).any(|part| matches!(part, "env" | "envrc"))
        && (name.starts_with(".env") || name.ends_with(".env"))
        && !name.split('.').any(|part| TEMPLATES.contains(&part));
    is_env
        || path.split('/').any(|part| part == ".git")
        || hangar_secrets::file_rule(&path).is_some()
}

impl<'a> Inspector<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, seen: RefCell::default() }
    }

    /// Step by step, so that nothing beyond a link that leads out is ever asked about.
    fn locate(&self, path: &str) -> Result<PathBuf, CheckReason> {
        let mut place = self.folder.to_owned();
        for segment in path.split('/') {
            let mut parts = Path::new(segment).components();
            let is_name =
                matches!((parts.next(), parts.next()), (Some(Component::Normal(_)), None));
            // On Windows, a colon names a drive or a hidden stream.
            if !is_name || cfg!(windows) && segment.contains(':') {
                return Err(CheckReason::OutsideProject);
            }
            cloud::refuse(&place).map_err(|_| CheckReason::Unreadable)?;
            place.push(segment);
            match fs::symlink_metadata(&place) {
                Ok(metadata) if metadata.is_symlink() => {
                    // One that dangles may point anywhere, and is told from no other.
                    let target = dunce::canonicalize(&place).ok();
                    let inside = target.filter(|target| target.starts_with(self.folder));
                    place = inside.ok_or(CheckReason::OutsideProject)?;
                }
                Ok(_) => {}
                Err(_) if cloud::has_stub(&place) => return Err(CheckReason::Unreadable),
                Err(error) => return Err(refusal(&error)),
            }
        }
        Ok(place)
    }

    pub fn exists(&self, path: &str) -> Result<bool, CheckReason> {
        let found = match self.locate(path) {
            Err(CheckReason::FileMissing) => Ok(false),
            located => located.map(|_| true),
        };
        let word = found.map_or_else(|reason| reason.to_string(), |exists| exists.to_string());
        self.seen.borrow_mut().entry(path.to_owned()).or_insert(word);
        found
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, CheckReason> {
        let read = self.read(path);
        let word = read.as_ref().map_or_else(ToString::to_string, |bytes| sha256(bytes));
        self.seen.borrow_mut().insert(path.to_owned(), word);
        read
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, CheckReason> {
        let place = self.locate(path)?;
        if is_private(path.as_ref()) || place.strip_prefix(self.folder).is_ok_and(is_private) {
            return Err(CheckReason::Private);
        }
        match read_regular(&place, MOST_BYTES + 1).map_err(|error| refusal(&error))? {
            Some(bytes) if bytes.len() as u64 > MOST_BYTES => Err(CheckReason::TooLarge),
            Some(bytes) => Ok(bytes),
            None => Err(CheckReason::Unreadable),
        }
    }

    pub fn text(&self, path: &str) -> Result<String, CheckReason> {
        self.bytes(path).map(encoding::decode)
    }

    /// Of the folder, its HEAD and all that was looked at so far.
    pub fn environment(&self, head: Option<ObjectId>) -> String {
        let (folder, head) = (path_text::of_path(self.folder), head.map(|id| id.to_string()));
        sha256(serde_json::json!([folder, head, *self.seen.borrow()]).to_string().as_bytes())
    }
}
