//! Where a rescue is written, and how it gets its name only once it is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Component, Path, PathBuf};

use hangar_api::rescue::{RescueFormat, Rescued};
use jiff::Timestamp;
use tempfile::TempDir;

use super::workspace::Workspace;
use super::{Error, notes};

const MOST_NAME_CHARS: usize = 48;

/// A private folder in the destination, which goes with all that it holds when dropped.
pub struct Draft {
    /// The project's name, fit for a file on any system.
    pub name: String,
    pub to: PathBuf,
    folder: Workspace,
}

impl Draft {
    pub fn begin(project: &Path, to: &Path) -> Result<Self, Error> {
        let to = resolve(to).map_err(Error::writing(to))?;
        if to.starts_with(project) {
            return Err(Error::Inside { to, project: project.to_owned() });
        }
        if to.to_str().is_none() {
            let source = io::Error::other("its name is not Unicode, so no step could name it");
            return Err(Error::Write { path: to, source });
        }
        let folder = Workspace::create(&to).map_err(Error::writing(&to))?;
        Ok(Self { name: file_name(project), folder, to })
    }

    pub fn scratch(&self) -> Result<TempDir, Error> {
        tempfile::tempdir_in(self.folder.path()).map_err(Error::writing(&self.to))
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("draft")
    }

    /// Opens the draft, empty.
    pub fn create(&self) -> Result<File, Error> {
        private().create(true).truncate(true).open(self.file()).map_err(Error::writing(&self.to))
    }

    pub fn bytes(&self) -> Result<u64, Error> {
        Ok(fs::metadata(self.file()).map_err(Error::writing(&self.to))?.len())
    }

    /// Gives the draft a name that nothing has, and puts its notes beside it.
    pub fn publish(
        &self,
        format: RescueFormat,
        describe: impl Fn(&Path) -> Rescued,
    ) -> Result<Rescued, Error> {
        let extension = if format == RescueFormat::Bundle { "bundle" } else { "tar.gz" };
        let now = Timestamp::now();
        let stem = format!("{}-{}", self.name, now.strftime("%Y%m%d-%H%M%S"));
        let mut attempt = 1;
        loop {
            let suffix = if attempt == 1 { String::new() } else { format!("-{attempt}") };
            let file = self.to.join(format!("{stem}{suffix}.{extension}"));
            let rescued = describe(&file);
            match self.claim(&file, &notes::text(&rescued, now)) {
                Ok(()) => return Ok(rescued),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                Err(error) => return Err(Error::writing(&self.to)(error)),
            }
        }
    }

    /// Making the notes reserves the name: a memory stick's file system may have neither hard
    /// links nor a rename that refuses to overwrite.
    fn claim(&self, file: &Path, text: &str) -> io::Result<()> {
        let notes_file = notes::notes_file(file);
        let mut notes = private().create_new(true).open(&notes_file)?;
        let written = notes.write_all(text.as_bytes()).and_then(|()| notes.sync_all());
        drop(notes);
        let moved = written.and_then(|()| match file.symlink_metadata() {
            Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
            Err(_) => fs::rename(self.file(), file),
        });
        if moved.is_err() {
            fs::remove_file(&notes_file).ok();
        }
        // Not every system can flush a folder.
        File::open(&self.to).and_then(|folder| folder.sync_all()).ok();
        moved
    }
}

fn private() -> fs::OpenOptions {
    let mut options = File::options();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

fn file_name(project: &Path) -> String {
    let name = project.file_name().unwrap_or_default().to_string_lossy();
    let plain = |c: char| if c.is_alphanumeric() || "._".contains(c) { c } else { '-' };
    let name: String = name.chars().take(MOST_NAME_CHARS).map(plain).collect();
    match name.trim_matches(['-', '.']) {
        "" => "project".to_owned(),
        name => name.to_owned(),
    }
}

/// The absolute path, without links, of a folder that need not exist yet.
pub fn resolve(folder: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in path::absolute(folder)?.components() {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            Component::Normal(name) => {
                resolved.push(name);
                resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
            }
            _ => resolved.push(part),
        }
    }
    Ok(resolved)
}

/// Whether both are on one volume. Two partitions of one disk are not told from two disks.
pub fn is_same_disk(one: &Path, other: &Path) -> bool {
    #[cfg(unix)]
    let volume = |path: &Path| Some(std::os::unix::fs::MetadataExt::dev(&path.metadata().ok()?));
    #[cfg(not(unix))]
    let volume = |path: &Path| {
        Some(dunce::canonicalize(path).ok()?.components().next()?.as_os_str().to_owned())
    };
    volume(one).is_some_and(|found| volume(other) == Some(found))
}
