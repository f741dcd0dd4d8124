//! What the file system says of one entry, in the terms of git's index.

use std::fs::Metadata;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use gix::index::entry::Stat;
use gix::index::entry::stat::Time;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Executable,
    Link,
    Folder,
    /// A pipe, socket or device, which is never opened.
    Special,
}

#[derive(Debug, Clone, Copy)]
pub struct OnDisk {
    pub kind: Kind,
    pub size: u64,
    pub stat: Stat,
}

impl From<&Metadata> for OnDisk {
    fn from(metadata: &Metadata) -> Self {
        let kind = match metadata.file_type() {
            kind if kind.is_symlink() => Kind::Link,
            kind if kind.is_dir() => Kind::Folder,
            kind if !kind.is_file() => Kind::Special,
            _ if is_executable(metadata) => Kind::Executable,
            _ => Kind::File,
        };
        // The index keeps the low 32 bits of every field.
        let stat = Stat {
            mtime: time(metadata.modified()),
            size: metadata.len() as u32,
            ..origin(metadata)
        };
        Self { kind, size: metadata.len(), stat }
    }
}

fn time(time: io::Result<SystemTime>) -> Time {
    time.ok().and_then(|time| time.try_into().ok()).unwrap_or_default()
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}

#[cfg(unix)]
fn origin(metadata: &Metadata) -> Stat {
    use std::os::unix::fs::MetadataExt;
    Stat {
        ctime: Time { secs: metadata.ctime() as u32, nsecs: metadata.ctime_nsec() as u32 },
        dev: metadata.dev() as u32,
        ino: metadata.ino() as u32,
        uid: metadata.uid(),
        gid: metadata.gid(),
        ..Stat::default()
    }
}

#[cfg(not(unix))]
fn origin(metadata: &Metadata) -> Stat {
    Stat { ctime: time(metadata.created()), ..Stat::default() }
}

/// Whether following `link` would never end: it leads to itself, or to a folder that holds it.
pub fn is_loop(link: &Path) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    match link.metadata() {
        Ok(target) => {
            target.is_dir() && dunce::canonicalize(link).is_ok_and(|it| link.starts_with(it))
        }
        // `ErrorKind::FilesystemLoop` is not stable yet.
        Err(error) => !matches!(error.kind(), NotFound | NotADirectory | PermissionDenied),
    }
}
