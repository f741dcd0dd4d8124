//! The walk for those who go on to read the files: it takes names alone, with no call per file.

use std::io;
use std::path::PathBuf;

use hangar_api::scan::Problem;
use hangar_api::skipped::{self, SkipReason, Skipped};
use hangar_catalog::folders;

use super::{Entry, IgnoreRules, MOST_FILES, Place, Walk};
use crate::discovery::{Found, Leads};
use crate::git::{Repository, User};
use crate::problems::{self, Problems};
use crate::relative;

const COPIED_IN: &[&str] = &["third_party", "third-party", "vendored", ".yarn"];

#[derive(Debug)]
pub struct Named {
    /// Relative to the project, with `/`.
    pub path: String,
    pub location: PathBuf,
}

impl Named {
    pub fn name(&self) -> &str {
        relative::name(&self.path)
    }

    /// Empty at the top of the project.
    pub fn folder(&self) -> &str {
        relative::parent(&self.path)
    }

    pub fn unreadable(&self, error: io::Error) -> Problem {
        problems::unreadable_file(&self.path, error)
    }
}

/// A project's files that are neither ignored nor vendored.
#[derive(Debug, Default)]
pub struct Skim {
    /// Regular files, by path.
    pub files: Vec<Named>,
    pub links: Vec<Named>,
    pub skipped: Vec<Skipped>,
    /// Whether part of the project could not be listed.
    pub is_partial: bool,
}

impl Skim {
    pub fn of(found: &Found, user: &User, problems: &mut Problems) -> (Self, Leads) {
        let repository = problems
            .attempt("The repository", || Repository::of(&found.folder, found.is_repository, user));
        let repository = repository.flatten();
        if repository.as_ref().is_some_and(Repository::is_bare) {
            return (Self::default(), Leads::everything_in(&found.folder));
        }
        let git = repository
            .as_ref()
            .and_then(|it| Some((it, problems.attempt("The index", || it.index())?)));
        let rules =
            git.and_then(|(it, _)| problems.attempt("The ignore rules", || it.ignore_rules()));
        let rules: IgnoreRules = rules.unwrap_or_default();
        let mut walk = Walk::new(git, rules, &found.apart, problems);
        walk.skim = Some(Self::default());
        let (folder, place) = match git {
            Some((repository, _)) => walk.descend(repository),
            None => (found.folder.clone(), Place::default()),
        };
        walk.run(&folder, place);

        let mut skim = walk.skim.unwrap_or_default();
        skim.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        skim.is_partial = walk.is_truncated || walk.sightings.untracked.is_none();
        (skim, walk.listing.leads)
    }

    pub(super) fn skip(&mut self, reason: SkipReason, files: usize) {
        skipped::add(&mut self.skipped, reason, files.try_into().unwrap_or(u32::MAX));
    }
}

impl Walk<'_> {
    pub(super) fn skim_file(&mut self, entry: &Entry) {
        let named = Named { path: self.shown(), location: entry.entry.path() };
        let Some(skim) = &mut self.skim else { return };
        if entry.kind.is_symlink() {
            skim.skip(SkipReason::Link, 1);
            skim.links.push(named);
        } else if !entry.kind.is_file() {
            // A pipe or a device, which could block for ever.
            skim.skip(SkipReason::Unreadable, 1);
        } else if skim.files.len() < MOST_FILES {
            skim.files.push(named);
        } else {
            self.is_truncated = true;
        }
    }
}

pub(super) fn is_vendored(folder_name: &str) -> bool {
    folders::is_installed(folder_name) || COPIED_IN.contains(&folder_name)
}
