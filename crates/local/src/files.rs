//! Small files that are private to their owner and never half-written.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The version of every JSON file in a home.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

/// A file's trimmed text; `None` if it is missing or blank.
pub fn read_text(path: &Path) -> io::Result<Option<String>> {
    match fs_err::read(path) {
        Ok(bytes) => {
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_start_matches('\u{feff}');
            // A power cut can leave a file of NULs.
            let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
            Ok((!text.is_empty()).then(|| text.to_owned()))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    let Some(text) = read_text(path)? else { return Ok(None) };
    let invalid = |error: serde_json::Error| Error::InvalidFile {
        path: path.into(),
        cause: error.to_string(),
    };
    let Versioned { format, content: () } = serde_json::from_str(&text).map_err(invalid)?;
    if format > FORMAT {
        return Err(Error::NewerFormat { path: path.into(), format });
    }
    serde_json::from_str(&text).map(Some).map_err(invalid)
}

/// Reads a file that Hangar can write anew, so that an invalid one counts as missing.
pub fn read_replaceable_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    match read_json(path) {
        Err(Error::InvalidFile { .. }) => Ok(None),
        other => other,
    }
}

pub fn write_json(path: &Path, content: &impl Serialize) -> io::Result<()> {
    write_line(path, &json_text(content)?)
}

/// Does not wait for the disk, so a power cut may lose it.
pub fn write_json_in_haste(path: &Path, content: &impl Serialize) -> io::Result<()> {
    replace(path, json_text(content)?.as_bytes(), |_| Ok(()))
}

fn json_text(content: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string_pretty(&Versioned { format: FORMAT, content })?)
}

pub fn write_line(path: &Path, text: &str) -> io::Result<()> {
    write(path, format!("{text}\n").as_bytes())
}

/// Replaces `path` in one step, with mode 0600.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, File::sync_all)
}

fn replace(path: &Path, bytes: &[u8], settle: fn(&File) -> io::Result<()>) -> io::Result<()> {
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(bytes)?;
        settle(file.as_file())?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error: io::Error| {
        io::Error::new(error.kind(), format!("failed to write `{}`: {error}", path.display()))
    })
}

pub fn remove_if_present(path: &Path) -> io::Result<()> {
    if path.exists() { fs_err::remove_file(path) } else { Ok(()) }
}

pub fn rename_if_present(from: &Path, to: &Path) -> io::Result<()> {
    if from.exists() { fs_err::rename(from, to) } else { Ok(()) }
}

/// Opens `path` for appending, creating it with mode 0600.
pub fn open_append(path: &Path) -> io::Result<fs_err::File> {
    let mut options = fs_err::OpenOptions::new();
    #[cfg(unix)]
    fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).read(true).append(true).open(path)
}

/// Locks `file` until it is closed. `None` while another has it.
pub(crate) fn try_lock(file: &File) -> Option<io::Result<()>> {
    match file.try_lock() {
        Ok(()) => Some(Ok(())),
        Err(TryLockError::WouldBlock) => None,
        Err(TryLockError::Error(error)) => Some(Err(error)),
    }
}

/// Creates a folder and its parents. One that exists keeps its permissions.
///
/// On Windows the folder inherits its parent's access list, which in a user's profile is private.
pub fn create_folder(path: &Path, mode: u32) -> io::Result<()> {
    if let Some(parent) = path.parent() {
        fs_err::create_dir_all(parent)?;
    }
    match fs_err::create_dir(path) {
        Ok(()) => set_mode(path, mode),
        Err(_) if path.is_dir() => Ok(()),
        Err(error) => Err(error),
    }
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs_err::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(windows)]
pub fn set_mode(_path: &Path, _mode: u32) -> io::Result<()> {
    Ok(())
}

/// Whether accounts other than the owner may read `path`.
#[cfg(unix)]
pub fn is_shared(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata().is_ok_and(|metadata| metadata.mode() & 0o066 != 0)
}

#[cfg(windows)]
pub fn is_shared(_path: &Path) -> bool {
    false
}

/// Whether `path` exists and another account owns it.
#[cfg(unix)]
pub fn is_foreign(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata().is_ok_and(|metadata| metadata.uid() != nix::unistd::geteuid().as_raw())
}

#[cfg(windows)]
pub fn is_foreign(_path: &Path) -> bool {
    false
}

/// Whether two paths lead to one existing place.
pub fn is_same(one: &Path, other: &Path) -> bool {
    matches!((dunce::canonicalize(one), dunce::canonicalize(other)), (Ok(a), Ok(b)) if a == b)
}
