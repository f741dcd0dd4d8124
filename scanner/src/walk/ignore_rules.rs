//! The ignore patterns in force at one point of a walk.

use std::io;
use std::path::Path;

use gix::bstr::ByteSlice;
use gix::glob::pattern::Case;

use crate::files;

const MOST_BYTES: u64 = 16 << 20;

#[derive(Debug, Default)]
pub struct IgnoreRules {
    /// Later lists win, so the deepest `.gitignore` comes last.
    search: gix::ignore::Search,
    ignore_case: bool,
}

impl IgnoreRules {
    /// Starts from files that apply to a whole work tree, weakest first.
    pub fn from_files<'a>(
        files: impl IntoIterator<Item = &'a Path>,
        ignore_case: bool,
    ) -> io::Result<Self> {
        let mut rules = Self { ignore_case, ..Self::default() };
        for file in files {
            if let Some(patterns) = files::read_regular(file, MOST_BYTES)? {
                rules.add(&patterns, b".gitignore");
            }
        }
        Ok(rules)
    }

    /// Adds the patterns of the ignore file at `path`, which apply to its folder.
    pub(super) fn add(&mut self, patterns: &[u8], path: &[u8]) {
        let (source, top) = (path.to_path_lossy(), Some(Path::new("")));
        // Fails only for a name that this system cannot spell, which it then cannot match either.
        let _ = self.search.add_patterns_buffer(patterns, source, top, Default::default());
    }

    pub(super) fn ignore(&self, path: &[u8], is_folder: bool) -> bool {
        let case = if self.ignore_case { Case::Fold } else { Case::Sensitive };
        (self.search.pattern_matching_relative_path(path.as_bstr(), Some(is_folder), case))
            .is_some_and(|found| !found.pattern.is_negative())
    }

    pub(super) fn depth(&self) -> usize {
        self.search.patterns.len()
    }

    pub(super) fn unwind(&mut self, depth: usize) {
        self.search.patterns.truncate(depth);
    }
}

/// Reads a `.gitignore`, unless it is a link, which git does not follow either.
pub(super) fn read(file: &Path) -> io::Result<Option<Vec<u8>>> {
    if file.is_symlink() { Ok(None) } else { files::read_regular(file, MOST_BYTES) }
}
