//! Replacing another program's file, which may be a link and is never left half-written.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::error::Fault;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It holds a key: 0600. On Windows it inherits its folder's access list.
    Private,
    Kept,
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>, Fault> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        // A pipe would never end.
        Ok(metadata) if !metadata.is_file() => return Err(Fault::NotAFile),
        _ => {}
    }
    let bytes = fs::read(path).map_err(Fault::Unreadable)?;
    String::from_utf8(bytes).map(Some).map_err(|_| Fault::NotUtf8)
}

/// Where the bytes are, or will be, once every link has been followed.
pub fn resolve(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    let existing = nearest_folder(&path);
    match (dunce::canonicalize(existing), path.strip_prefix(existing)) {
        (Ok(folder), Ok(rest)) => folder.join(rest),
        _ => path,
    }
}

fn nearest_folder(file: &Path) -> &Path {
    file.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."))
}

pub fn rehearse(path: &Path, text: &str) -> Result<(), Fault> {
    let path = resolve(path);
    if let Ok(metadata) = fs::metadata(&path) {
        if metadata.permissions().readonly() {
            return Err(Fault::ReadOnly);
        }
        File::options().write(true).open(&path).map_err(Fault::Unwritable)?;
    }
    stage(&path, text).map(drop).map_err(Fault::Unwritable)
}

/// Refuses if the file no longer holds what it did `before`.
pub fn replace(path: &Path, before: Option<&str>, text: &str, mode: Mode) -> Result<(), Fault> {
    let path = resolve(path);
    let present = fs::metadata(&path).ok();
    let prepare = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let staged = stage(&path, text)?;
        if let Some(present) = &present {
            keep_owner(staged.as_file(), present);
            if mode == Mode::Kept {
                staged.as_file().set_permissions(present.permissions())?;
            }
        }
        Ok(staged)
    };
    let staged = prepare().map_err(Fault::Unwritable)?;
    if read(&path)?.as_deref() != before {
        return Err(Fault::Moving);
    }
    let outcome = if present.as_ref().is_some_and(has_other_names) {
        overwrite(&path, text, mode)
    } else {
        staged.persist(&path).map(drop).or_else(|failed| match failed.error.kind() {
            // A single file that is mounted into a container cannot be renamed over.
            ErrorKind::ResourceBusy => overwrite(&path, text, mode),
            _ => Err(failed.error),
        })
    };
    outcome.map_err(Fault::Unwritable)
}

/// A private file beside `path`, which goes when it is dropped.
fn stage(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix(".hangar-").tempfile_in(nearest_folder(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn overwrite(path: &Path, text: &str, mode: Mode) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    if mode == Mode::Private {
        make_private(&file)?;
    }
    file.write_all(text.as_bytes())?;
    file.set_len(text.len() as u64)?;
    file.sync_all()
}

pub use self::system::is_shared;
use self::system::{has_other_names, keep_owner, make_private};

#[cfg(unix)]
mod system {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    use super::{File, Metadata, Path, io};

    /// Whether other accounts may read or write it.
    pub fn is_shared(path: &Path) -> bool {
        path.metadata().is_ok_and(|metadata| metadata.mode() & 0o066 != 0)
    }

    /// A rename would part it from its hard links.
    pub fn has_other_names(file: &Metadata) -> bool {
        file.nlink() > 1
    }

    /// Matters under `sudo`, which is also when it is allowed.
    pub fn keep_owner(new: &File, old: &Metadata) {
        fchown(new, Some(old.uid()), Some(old.gid())).ok();
    }

    pub fn make_private(file: &File) -> io::Result<()> {
        file.set_permissions(Permissions::from_mode(0o600))
    }
}

#[cfg(not(unix))]
mod system {
    use super::{File, Metadata, Path, io};

    pub fn is_shared(_: &Path) -> bool {
        false
    }

    pub fn has_other_names(_: &Metadata) -> bool {
        false
    }

    pub fn keep_owner(_: &File, _: &Metadata) {}

    pub fn make_private(_: &File) -> io::Result<()> {
        Ok(())
    }
}
