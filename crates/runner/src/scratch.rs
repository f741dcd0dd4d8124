//! A run's own folder, and the record by which a later start clears what a killed one left.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::process;
use crate::sandbox::container;

const FORMAT: u32 = 1;
const RECORD_ENDING: &str = "json";
const FOLDER_START: &str = "hangar-run-";

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    folder: PathBuf,
    /// The container engine's program.
    engine: Option<String>,
}

/// Dropping it leaves nothing.
pub struct Scratch {
    pub id: String,
    record: Record,
    record_path: PathBuf,
    /// Held while the run lasts. It is a file of its own, since Windows cannot read a locked one.
    lock: Option<File>,
}

impl Scratch {
    /// A container's lies in `base`, because the virtual machines on macOS mount only the home.
    pub fn create(base: &Path, engine: Option<&str>) -> io::Result<Self> {
        let parent =
            dunce::canonicalize(engine.map_or_else(std::env::temp_dir, |_| base.to_owned()))?;
        let mut name = tempfile::Builder::new();
        #[cfg(unix)]
        name.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = name.prefix(FOLDER_START).rand_bytes(12).tempdir_in(parent)?;
        let id = folder.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let record_path = base.join(&id).with_extension(RECORD_ENDING);
        let lock = File::create(record_path.with_extension("lock"))?;
        lock.lock()?;
        let record =
            Record { format: FORMAT, folder: folder.keep(), engine: engine.map(str::to_owned) };
        let scratch = Self { id, record, record_path, lock: Some(lock) };
        File::create(&scratch.record_path)?.write_all(&serde_json::to_vec(&scratch.record)?)?;
        fs_err::create_dir_all(scratch.work().join(HOME))?;
        fs_err::create_dir(scratch.work().join(TEMP))?;
        Ok(scratch)
    }

    /// Out of the reach of what is run.
    pub fn private(&self) -> &Path {
        &self.record.folder
    }

    /// All that an isolated step may write to.
    pub fn work(&self) -> PathBuf {
        self.record.folder.join("work")
    }

    pub fn tree(&self) -> PathBuf {
        self.work().join(TREE)
    }

    /// Ends whatever a step left running.
    pub fn stop_containers(&self) -> bool {
        self.record.engine.as_ref().is_none_or(|engine| container::remove(engine, &self.id))
    }
}

/// The folders in [`Scratch::work`].
pub const TREE: &str = "tree";
pub const HOME: &str = "home";
pub const TEMP: &str = "tmp";
/// Python's.
pub const ENVIRONMENT: &str = "env";

impl Drop for Scratch {
    fn drop(&mut self) {
        process::kill_marked(&self.id);
        // The record stays for as long as anything else does.
        let is_clear = self.stop_containers() & remove(&self.record.folder).is_ok();
        self.lock.take();
        if is_clear {
            fs::remove_file(&self.record_path).ok();
            fs::remove_file(self.record_path.with_extension("lock")).ok();
        }
    }
}

/// Clears the processes, containers and copies of every run whose own process is gone.
pub fn sweep(base: &Path) {
    let paths = fs::read_dir(base).into_iter().flatten().flatten().map(|entry| entry.path());
    for record_path in paths.filter(|path| path.extension().is_some_and(|it| it == RECORD_ENDING)) {
        let Ok(lock) = File::create(record_path.with_extension("lock")) else { continue };
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            continue;
        }
        let id = record_path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let record =
            fs::read(&record_path).ok().and_then(|it| serde_json::from_slice::<Record>(&it).ok());
        // Nothing but a run's own folder is deleted, whatever a record says.
        let is_own = |it: &Record| {
            it.format == FORMAT && id.starts_with(FOLDER_START) && it.folder.ends_with(&id)
        };
        match record.filter(is_own) {
            Some(record) => drop(Scratch { id, record, record_path, lock: Some(lock) }),
            None => drop(fs::remove_file(record_path.with_extension("lock"))),
        }
    }
}

/// Also what a tool has made read-only, as Go does its cache. No link is followed.
pub fn remove(folder: &Path) -> io::Result<()> {
    if fs::remove_dir_all(folder).is_ok() || folder.symlink_metadata().is_err() {
        return Ok(());
    }
    let mut waiting = vec![folder.to_owned()];
    while let Some(path) = waiting.pop() {
        let Some(found) = path.symlink_metadata().ok().filter(|it| !it.is_symlink()) else {
            continue;
        };
        #[cfg(unix)]
        if found.is_dir() {
            fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700)).ok();
        }
        if found.is_dir() {
            waiting.extend(fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path()));
        }
    }
    fs_err::remove_dir_all(folder)
}
