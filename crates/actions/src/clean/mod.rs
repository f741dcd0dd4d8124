//! Deletes regenerable folders.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod delete;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;
use std::{fmt, io};

use hangar_api::disk::{Cleaned, Kept};
use hangar_scanner::disk::{self, Candidate, Obstacle};
use hangar_scanner::{Options, path_text};

/// Stays after a failure. Without it, the rest of a virtual environment could not be cleaned later.
const ENVIRONMENT_MARK: &str = "pyvenv.cfg";

/// Why a deletion stopped short.
#[derive(Debug)]
enum Stop {
    Refused(Obstacle),
    Failed(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(obstacle) => obstacle.fmt(formatter),
            Self::Failed(error) => write!(formatter, "Not all of it could be deleted: {error}"),
        }
    }
}

/// Looks at `project` again, and deletes the folders with these ids that are regenerable now.
/// `project` is spelled as it was reported: absolute, and through no link.
pub fn remove(project: &Path, ids: &[String], options: &Options) -> Cleaned {
    let kept = |folder: &Path, cause: String| Kept { path: path_text(folder), cause };
    let mut cleaned = Cleaned::default();
    if let Err(stop) = refuse_links(project) {
        cleaned.kept.push(kept(project, stop.to_string()));
        return cleaned;
    }
    let mut wanted: HashSet<&str> = ids.iter().map(String::as_str).collect();
    let mut half_deleted = Vec::new();
    for Candidate { id, folder, verdict } in disk::candidates(project, options) {
        if !wanted.remove(id.as_str()) {
            continue;
        }
        let inner = folder.strip_prefix(project).unwrap_or(&folder);
        match verdict.map(|regenerable| (delete::folder(project, inner), regenerable)) {
            Ok((Ok(()), regenerable)) => {
                cleaned.freed_bytes = cleaned.freed_bytes.saturating_add(regenerable.bytes);
                cleaned.removed.push(regenerable);
            }
            Ok((Err(stop), regenerable)) => {
                cleaned.kept.push(kept(&folder, stop.to_string()));
                half_deleted.push(regenerable);
            }
            Err(obstacle) => cleaned.kept.push(kept(&folder, obstacle.to_string())),
        }
    }
    if !half_deleted.is_empty() {
        for left in disk::candidates(project, options).into_iter().flat_map(|it| it.verdict) {
            let before = half_deleted.iter().find(|it| it.id == left.id).map_or(0, |it| it.bytes);
            cleaned.freed_bytes += before.saturating_sub(left.bytes);
        }
    }
    if !wanted.is_empty() {
        let cause = format!(
            "Of the folders asked for, {} could not be found again: gone, or now behind a link, \
             a mount or another repository",
            wanted.len()
        );
        cleaned.kept.push(kept(project, cause));
    }
    cleaned
}

fn refuse_links(folder: &Path) -> Result<(), Stop> {
    let is_direct = dunce::canonicalize(folder)? == folder;
    if is_direct { Ok(()) } else { Err(Stop::Refused(Obstacle::Link)) }
}
