//! The private folder that a rescue works in, and clearing those of rescues that were killed.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

const PREFIX: &str = ".hangar-rescue-";
/// Locked while the rescue runs. The system lets go of it however the process ends.
const LOCK: &str = "lock";
/// How long a folder without a lock, as on a file system that has none, counts as in use.
const LONGEST_RESCUE: Duration = Duration::from_secs(24 * 60 * 60);

/// It goes with all that it holds when dropped.
pub struct Workspace {
    /// Closed first, since some systems keep a folder that holds an open file.
    _lock: File,
    folder: TempDir,
}

impl Workspace {
    pub fn create(to: &Path) -> io::Result<Self> {
        fs::create_dir_all(to)?;
        clear_abandoned(to);
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.tempdir_in(to)?;
        // Named only once it is held, so that no other rescue finds it free.
        let unnamed = folder.path().join("new-lock");
        let lock = File::create(&unnamed)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(LOCK)).ok();
        }
        Ok(Self { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes what killed rescues left in `to`. Returns whether no rescue's folder is left there.
pub fn clear_abandoned(to: &Path) -> bool {
    let mut is_clear = true;
    for entry in fs::read_dir(to).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_ours {
            is_clear &= is_abandoned(&entry.path()) && remove(&entry.path()).is_ok();
        }
    }
    is_clear
}

fn is_abandoned(folder: &Path) -> bool {
    match File::options().write(true).open(folder.join(LOCK)) {
        Ok(lock) => lock.try_lock().is_ok(),
        Err(_) => (folder.metadata().and_then(|metadata| metadata.modified()))
            .is_ok_and(|at| at.elapsed().is_ok_and(|age| age > LONGEST_RESCUE)),
    }
}

/// The lock goes last: a git that outlived its rescue may still be writing, and fail this attempt.
fn remove(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())?;
        } else if entry.file_name() != LOCK {
            fs::remove_file(entry.path())?;
        }
    }
    fs::remove_dir_all(folder)
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn only_the_folders_of_dead_rescues_are_cleared() {
        let to = tempfile::tempdir().unwrap();
        let running = Workspace::create(to.path()).unwrap();
        let folder = |name: &str, file: &str| {
            let folder = to.path().join(name);
            fs::create_dir_all(folder.join("scratch")).unwrap();
            fs::write(folder.join(file), "").unwrap();
            folder
        };
        let killed = folder(".hangar-rescue-killed", LOCK);
        let starting = folder(".hangar-rescue-starting", "new-lock");
        let old = folder(".hangar-rescue-old", "draft");
        File::open(&old).unwrap().set_modified(SystemTime::now() - 2 * LONGEST_RESCUE).unwrap();
        let photos = folder("photos", LOCK);
        std::os::unix::fs::symlink(&photos, to.path().join(".hangar-rescue-link")).unwrap();

        assert!(!clear_abandoned(to.path()));
        assert!(!killed.exists() && !old.exists());
        assert!(running.path().exists() && starting.exists() && photos.join("scratch").exists());
    }
}
