//! Deletes through open folders, so that nothing swapped in meanwhile can lead it elsewhere.

use std::ffi::{CString, OsStr};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use hangar_scanner::disk::{Obstacle, marks_repository};
use rustix::fs::{self, AtFlags, Dir, FileType, Mode, OFlags};
use rustix::io::Errno;

use super::{ENVIRONMENT_MARK, Stop, refuse_links};

/// Each level holds a descriptor and a stack frame.
const MOST_DEPTH: u32 = 200;
const NO_LINK: OFlags = OFlags::DIRECTORY.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);

impl From<Errno> for Stop {
    fn from(errno: Errno) -> Self {
        Self::Failed(errno.into())
    }
}

/// Deletes `inner`, a path inside `project`. What cannot be deleted does not stop the rest.
pub fn folder(project: &Path, inner: &Path) -> Result<(), Stop> {
    let mut parent = fs::open(project, NO_LINK, Mode::empty())?;
    refuse_links(project)?;
    let volume = Volume::of(&parent)?;
    for step in inner.parent().into_iter().flatten() {
        parent = open(&parent, step, &volume)?;
    }
    tree(&parent, inner.file_name().ok_or(Errno::INVAL)?, &volume, 0)
}

fn open(parent: &OwnedFd, name: &OsStr, volume: &Volume) -> Result<OwnedFd, Stop> {
    match fs::openat(parent, name, NO_LINK, Mode::empty()) {
        Ok(folder) if Volume::of(&folder)? == *volume => Ok(folder),
        Ok(_) => Err(Stop::Refused(Obstacle::Mount)),
        Err(Errno::LOOP | Errno::NOTDIR) => Err(Stop::Refused(Obstacle::Link)),
        Err(errno) => Err(errno.into()),
    }
}

fn tree(parent: &OwnedFd, name: &OsStr, volume: &Volume, depth: u32) -> Result<(), Stop> {
    if depth == MOST_DEPTH {
        return Err(Errno::NAMETOOLONG.into());
    }
    let folder = open(parent, name, volume)?;
    let entries = entries(&folder)?;
    if marks_repository(entries.iter().map(|(name, _)| name.as_bytes())) {
        return Err(Stop::Refused(Obstacle::Repository));
    }
    // Go leaves its modules in read-only folders. If this fails, so does the first deletion.
    let mode = Mode::from_raw_mode(fs::fstat(&folder)?.st_mode);
    if !mode.contains(Mode::RWXU) {
        fs::fchmod(&folder, mode | Mode::RWXU).ok();
    }
    let mut outcome = Ok(());
    for (name, kind) in entries {
        let name = OsStr::from_bytes(name.as_bytes());
        if outcome.is_err() && name == ENVIRONMENT_MARK {
            continue;
        }
        let removed = match kind {
            FileType::Directory => tree(&folder, name, volume, depth + 1),
            _ => unlink(&folder, name, AtFlags::empty()),
        };
        outcome = outcome.and(removed);
    }
    outcome.and_then(|()| unlink(parent, name, AtFlags::REMOVEDIR))
}

/// Folders first.
fn entries(folder: &OwnedFd) -> Result<Vec<(CString, FileType)>, Errno> {
    let mut entries = Vec::new();
    for entry in Dir::read_from(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let kind = match entry.file_type() {
            _ if name == c"." || name == c".." => continue,
            FileType::Unknown => FileType::from_raw_mode(
                fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode,
            ),
            kind => kind,
        };
        entries.push((name.to_owned(), kind));
    }
    entries.sort_by_key(|(_, kind)| *kind != FileType::Directory);
    Ok(entries)
}

fn unlink(parent: &OwnedFd, name: &OsStr, flags: AtFlags) -> Result<(), Stop> {
    match fs::unlinkat(parent, name, flags) {
        Ok(()) | Err(Errno::NOENT) => Ok(()),
        Err(errno) => Err(errno.into()),
    }
}

#[derive(PartialEq)]
struct Volume {
    device: fs::Dev,
    /// Tells a bind mount from the rest of its device, since Linux 5.8.
    mount: Option<u64>,
}

impl Volume {
    fn of(folder: &OwnedFd) -> Result<Self, Errno> {
        #[cfg(target_os = "linux")]
        let mount = fs::statx(folder, c"", AtFlags::EMPTY_PATH, fs::StatxFlags::MNT_ID)
            .ok()
            .map(|status| status.stx_mnt_id);
        #[cfg(not(target_os = "linux"))]
        let mount = None;
        Ok(Self { device: fs::fstat(folder)?.st_dev, mount })
    }
}
