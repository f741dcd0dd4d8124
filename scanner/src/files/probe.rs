//! Looks for a named file that git may ignore, and keeps a record of what was there.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{File, ProjectFiles, is_absent};
use crate::walk::OnDisk;

/// Facts that rest on a probe hold for as long as `Probe::take` gives an equal one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe {
    /// Relative to the project, with `/`.
    pub path: String,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// Nothing, or a folder: `.env` is also a name for a virtual environment.
    Absent,
    /// A pipe, a device, a link out of the project, or a file in a closed folder.
    Refused,
    /// Times are Unix seconds and nanoseconds. `changed` also moves with permissions.
    Found { size: u64, modified: (u32, u32), changed: (u32, u32) },
}

impl Probe {
    pub fn take(folder: &Path, path: &str) -> Self {
        Self { path: path.to_owned(), outcome: look(folder, path).0 }
    }
}

impl ProjectFiles {
    /// The file at `path`, listed or not, to be read as any other. None if there is none.
    ///
    /// What must not be opened, such as a pipe or a link out of the project, exists but gives
    /// nothing when read.
    pub fn probe(&self, path: &str) -> Option<File> {
        if let Some(listed) = self.get(path).filter(|file| !file.is_link) {
            return Some(listed.clone());
        }
        let (outcome, location) = look(&self.folder, path);
        self.probes.borrow_mut().entry(path.to_owned()).or_insert(outcome);
        let file = File { path: path.to_owned(), ..File::default() };
        match outcome {
            Outcome::Absent => None,
            // No link is followed to a file that is not listed.
            Outcome::Refused => Some(File { is_link: true, ..file }),
            Outcome::Found { size, .. } => {
                Some(File { size, location: location.map(Into::into), ..file })
            }
        }
    }

    /// Every look that `probe` took beyond the listed files, by path.
    pub fn probes(&self) -> Vec<Probe> {
        let probes = self.probes.borrow();
        probes.iter().map(|(path, &outcome)| Probe { path: path.clone(), outcome }).collect()
    }
}

fn look(folder: &Path, path: &str) -> (Outcome, Option<PathBuf>) {
    let place = folder.join(path);
    let on_disk = match fs::metadata(&place) {
        Ok(metadata) if metadata.is_file() => OnDisk::from(&metadata),
        Ok(metadata) if metadata.is_dir() => return (Outcome::Absent, None),
        Err(error) if is_absent(&error) => return (Outcome::Absent, None),
        _ => return (Outcome::Refused, None),
    };
    let Some(target) = dunce::canonicalize(place).ok().filter(|it| it.starts_with(folder)) else {
        return (Outcome::Refused, None);
    };
    let [modified, changed] =
        [on_disk.stat.mtime, on_disk.stat.ctime].map(|it| (it.secs, it.nsecs));
    (Outcome::Found { size: on_disk.size, modified, changed }, Some(target))
}
