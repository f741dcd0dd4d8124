//! Deletes by path. The standard library takes junctions and mounted volumes for links here.

use std::fs;
use std::os::windows::fs::FileTypeExt;
use std::path::Path;

use hangar_scanner::disk::{Obstacle, marks_repository};

use super::{ENVIRONMENT_MARK, Stop, refuse_links};

/// Deletes `inner`, a path inside `project`. What cannot be deleted does not stop the rest.
pub fn folder(project: &Path, inner: &Path) -> Result<(), Stop> {
    let folder = project.join(inner);
    refuse_links(&folder)?;
    tree(&folder)
}

fn tree(folder: &Path) -> Result<(), Stop> {
    if folder.symlink_metadata()?.is_symlink() {
        return Err(Stop::Refused(Obstacle::Link));
    }
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    let names: Vec<_> = entries.iter().map(fs::DirEntry::file_name).collect();
    if marks_repository(names.iter().map(|name| name.as_encoded_bytes())) {
        return Err(Stop::Refused(Obstacle::Repository));
    }
    entries.sort_by_key(|entry| entry.file_name() == ENVIRONMENT_MARK);
    let mut outcome = Ok(());
    for entry in entries {
        if outcome.is_err() && entry.file_name() == ENVIRONMENT_MARK {
            continue;
        }
        let removed = match entry.file_type() {
            Ok(kind) if kind.is_dir() => tree(&entry.path()),
            Ok(kind) if kind.is_symlink_dir() => fs::remove_dir(entry.path()).map_err(Stop::from),
            Ok(_) => forcing(&entry.path(), |file| fs::remove_file(file)),
            Err(error) => Err(error.into()),
        };
        outcome = outcome.and(removed);
    }
    outcome.and_then(|()| forcing(folder, |folder| fs::remove_dir(folder)))
}

/// Tries once more without the read-only mark.
#[expect(clippy::permissions_set_readonly_false, reason = "on Windows it grants no one anything")]
fn forcing(path: &Path, remove: impl Fn(&Path) -> std::io::Result<()>) -> Result<(), Stop> {
    let Err(error) = remove(path) else { return Ok(()) };
    let metadata = path.symlink_metadata()?;
    let mut permissions = metadata.permissions();
    if metadata.is_symlink() || !permissions.readonly() {
        return Err(error.into());
    }
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)?;
    Ok(remove(path)?)
}
