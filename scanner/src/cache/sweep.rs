//! Keeps the cache small: entries of vanished projects go, and past a size the oldest.

use std::cmp::Reverse;
use std::fs::{self, DirEntry};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::{Cache, Stage, entry};
use crate::files;

/// How the name of an entry starts while it is being written.
pub const DRAFT_PREFIX: &str = "draft-";
/// Its date is that of the last sweep.
const MARK: &str = "swept";
/// A sweep opens every entry, which a scan of one project should not pay for each time.
const INTERVAL: Duration = Duration::from_secs(3600);
const MOST_BYTES: u64 = 512 << 20;
const MOST_HEAD_BYTES: u64 = 8 << 10;

impl Cache {
    pub fn sweep_if_due(&self) {
        let mark = self.folder.join(MARK);
        if !is_recent(&mark) && fs::write(mark, "\n").is_ok() {
            self.sweep(MOST_BYTES);
        }
    }

    fn sweep(&self, most_bytes: u64) {
        let mut kept = Vec::new();
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let path = file.path();
            if is_entry(&path) && has_project(&path) {
                kept.extend(date_and_size(&file).map(|(date, size)| (Reverse(date), size, path)));
            } else if is_entry(&path) || (is_draft(&file) && !is_recent(&path)) {
                fs::remove_file(path).ok();
            }
        }
        kept.sort();
        let mut total = 0;
        for (_, size, path) in kept {
            total += size;
            if total > most_bytes {
                fs::remove_file(path).ok();
            }
        }
    }
}

fn is_entry(path: &Path) -> bool {
    Stage::ALL.iter().any(|stage| path.extension().is_some_and(|it| it == stage.extension()))
}

fn is_draft(file: &DirEntry) -> bool {
    file.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
}

fn has_project(file: &Path) -> bool {
    let start = files::read_regular(file, MOST_HEAD_BYTES).ok().flatten().unwrap_or_default();
    entry::project(&start).is_some_and(|project| Path::new(&project).is_dir())
}

fn is_recent(file: &Path) -> bool {
    let modified = file.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|date| date.elapsed().is_ok_and(|age| age < INTERVAL))
}

fn date_and_size(file: &DirEntry) -> Option<(SystemTime, u64)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn age(file: &Path, hours: u32) {
        let file = fs::File::options().create(true).append(true).open(file).unwrap();
        file.set_modified(SystemTime::now() - INTERVAL * hours).unwrap();
    }

    #[test]
    fn past_its_size_the_cache_keeps_the_newest_entries() {
        let scratch = tempfile::tempdir().unwrap();
        let cache = Cache::open(scratch.path()).unwrap();
        let entries = [3, 1, 2].map(|hours| {
            let project = scratch.path().join(hours.to_string());
            fs::create_dir(&project).unwrap();
            cache.store(&project, Stage::Files, 0, &0);
            let entry = cache.file(&project, Stage::Files);
            age(&entry, hours);
            entry
        });
        cache.sweep(2 * entries[0].metadata().unwrap().len());
        assert_eq!(entries.map(|entry| entry.exists()), [false, true, true]);
    }

    #[test]
    fn abandoned_drafts_and_unreadable_entries_go_and_nothing_else() {
        let scratch = tempfile::tempdir().unwrap();
        let cache = Cache::open(scratch.path()).unwrap();
        let files = [("draft-old", 2), ("0.files", 0), ("draft-new", 0), ("notes.txt", 2)];
        files.iter().for_each(|(name, hours)| age(&cache.folder.join(name), *hours));
        cache.sweep_if_due();
        let remain = files.map(|(name, _)| cache.folder.join(name).exists());
        assert_eq!(remain, [false, false, true, true]);
    }
}
