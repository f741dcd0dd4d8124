//! The little that the worker keeps of each checkout between readings.

use std::collections::{BTreeMap, HashSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hangar_catalog::folders::Standing;
use hangar_scanner::path_text;
use jiff::Timestamp;

use crate::Worker;
use crate::suspects::Suspects;

#[derive(Debug)]
pub struct Followed {
    /// Of its facts as last read.
    pub digest: u64,
    /// When the server stored those facts. None if it may not have.
    pub sent_at: Option<Timestamp>,
    /// When the pass that last tried to read it began.
    pub read_at: Instant,
    /// When someone last worked in it.
    pub active_at: Timestamp,
    pub standing: Standing,
}

#[derive(Debug, Default)]
pub struct Checkouts {
    pub followed: BTreeMap<PathBuf, Followed>,
    pub excluded: HashSet<String>,
    pub suspects: Suspects,
    pub has_caught_up: bool,
    /// Of what the server was last told that the roots hold.
    pub census_digest: Option<u64>,
}

impl Checkouts {
    pub fn count(&self) -> u32 {
        self.followed.len().try_into().unwrap_or(u32::MAX)
    }

    pub fn is_excluded(&self, folder: &Path) -> bool {
        !self.excluded.is_empty() && self.excluded.contains(&path_text(folder))
    }

    /// The checkouts at and below `folder`.
    pub fn within<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let from_there =
            self.followed.range::<Path, _>((Bound::Included(folder), Bound::Unbounded));
        from_there.map(|(path, _)| path.as_path()).take_while(move |path| path.starts_with(folder))
    }

    /// The nearest checkout above `folder`.
    pub fn around<'a>(&self, folder: &'a Path) -> Option<(&'a Path, Standing)> {
        let mut above = folder.ancestors().skip(1);
        above.find_map(|path| Some((path, self.followed.get(path)?.standing)))
    }

    /// The folder that the catalog calls `path`, which differs if its name is not UTF-8.
    pub fn folder_of(&self, path: &str) -> PathBuf {
        let escaped = || self.followed.keys().find(|folder| path_text(folder) == path).cloned();
        path.contains(r"\x").then(escaped).flatten().unwrap_or_else(|| path.into())
    }

    pub fn forget_what_was_sent(&mut self) {
        self.census_digest = None;
        self.followed.values_mut().for_each(|followed| followed.sent_at = None);
    }
}

impl Worker<'_> {
    /// Takes the server's list of checkouts that are to be left alone.
    pub fn exclude(&self, paths: Vec<String>) {
        let paths: HashSet<String> = paths.into_iter().collect();
        let before = std::mem::replace(&mut self.checkouts.borrow_mut().excluded, paths.clone());
        if !before.is_subset(&paths) {
            // One that is nested in another is found only by reading that one.
            self.agenda.borrow_mut().read_all(Instant::now());
        }
        if !paths.is_subset(&before) {
            paths.difference(&before).for_each(|path| self.home.forget_copies_of(path.as_ref()));
            self.checkouts.borrow_mut().suspects.clear(|folder| paths.contains(&path_text(folder)));
            self.unfollow(|folder, _| paths.contains(&path_text(folder)));
        }
    }

    pub fn unfollow(&self, is_over: impl Fn(&Path, &Followed) -> bool) -> Vec<(PathBuf, Followed)> {
        let followed = &mut self.checkouts.borrow_mut().followed;
        let over: Vec<_> = followed.extract_if(.., |folder, it| is_over(folder, it)).collect();
        for (folder, _) in &over {
            self.watches.borrow_mut().forget(folder);
        }
        over
    }
}
