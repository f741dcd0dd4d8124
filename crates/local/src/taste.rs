//! TASTE.md on disk, and the folder of screenshots. The owner may be saving the file at any moment.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hangar_api::taste::MAX_TASTE_BYTES;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Home, files};

pub const TASTE_FILE: &str = "TASTE.md";

/// The bytes that the server last heard of.
#[derive(Serialize, Deserialize)]
struct Heard {
    hash: Option<String>,
}

/// None for a file that is missing or blank.
pub fn hash(bytes: Option<&[u8]>) -> Option<String> {
    let is_blank = |byte: &u8| {
        byte.is_ascii_whitespace() || matches!(byte, 0 | 0xef | 0xbb | 0xbf | 0xfe | 0xff)
    };
    bytes
        .filter(|bytes| !bytes.iter().all(is_blank))
        .map(|bytes| hex::encode(Sha256::digest(bytes)))
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => {
            return Err(io::Error::other("it is not a regular file"));
        }
        other => other?,
    };
    let mut bytes = Vec::new();
    match File::open(path)?.take(MAX_TASTE_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        length if length > MAX_TASTE_BYTES => Err(io::Error::other("it is larger than 1 MiB")),
        _ => Ok(Some(bytes)),
    }
}

impl Home {
    pub fn taste_path(&self) -> PathBuf {
        self.path().join(TASTE_FILE)
    }

    /// It has a folder for each project, by its slug.
    pub fn screenshots(&self) -> PathBuf {
        self.path().join("screenshots")
    }

    /// None while another process holds it.
    pub fn try_lock_taste(&self) -> io::Result<Option<File>> {
        let file = File::options()
            .append(true)
            .read(true)
            .create(true)
            .open(self.path().join("taste.lock"))?;
        Ok(files::try_lock(&file).transpose()?.map(|()| file))
    }

    pub fn read_taste(&self) -> io::Result<Option<Vec<u8>>> {
        read(&self.taste_path())
    }

    pub fn has_unheard_taste(&self) -> bool {
        let Some(now) = hash(self.read_taste().ok().flatten().as_deref()) else { return false };
        let heard = files::read_json::<Heard>(&self.path().join("taste.json")).ok().flatten();
        heard.and_then(|it| it.hash) != Some(now)
    }

    pub fn note_heard_taste(&self, hash: Option<String>) {
        files::write_json_in_haste(&self.path().join("taste.json"), &Heard { hash }).ok();
    }

    /// Returns false, and leaves the file as it is, unless it still holds `before`.
    pub fn replace_taste(&self, before: Option<&[u8]>, after: &[u8]) -> io::Result<bool> {
        // A link into a repository of dotfiles stays one.
        let path = fs::canonicalize(self.taste_path()).unwrap_or_else(|_| self.taste_path());
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(self.path()))?;
        draft.write_all(after)?;
        draft.as_file().sync_all()?;
        let Some(before) = before else {
            return match draft.persist_noclobber(&path) {
                Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
                other => Ok(other.map(|_| true)?),
            };
        };
        draft.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
        if read(&path)?.as_deref() != Some(before) {
            return Ok(false);
        }
        swap_in(draft, &path, before)
    }
}

/// The exchange hands over what stood there, so even a save after the last comparison is put back.
fn swap_in(draft: tempfile::NamedTempFile, path: &Path, before: &[u8]) -> io::Result<bool> {
    if exchange(draft.path(), path).is_err() {
        return Ok(draft.persist(path).map(|_| true)?);
    }
    if read(draft.path()).is_ok_and(|stood| stood.as_deref() == Some(before)) {
        return Ok(true);
    }
    Ok(draft.persist(path).map(|_| false)?)
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_made_during_a_write_is_kept() {
        let scratch = tempfile::tempdir().unwrap();
        let home = Home::locate(Some(scratch.path().into())).unwrap();
        let text = || fs::read_to_string(home.taste_path()).unwrap();
        assert!(home.replace_taste(None, b"first").unwrap());
        assert!(!home.replace_taste(None, b"second").unwrap());
        assert!(!home.replace_taste(Some(b"older"), b"second").unwrap());
        assert!(home.replace_taste(Some(b"first"), b"second").unwrap());
        assert_eq!(text(), "second");

        if cfg!(any(target_os = "linux", target_os = "macos")) {
            let draft = tempfile::NamedTempFile::new_in(scratch.path()).unwrap();
            fs::write(home.taste_path(), "saved just after the comparison").unwrap();
            assert!(!swap_in(draft, &home.taste_path(), b"second").unwrap());
            assert_eq!(text(), "saved just after the comparison");
        }
    }
}
