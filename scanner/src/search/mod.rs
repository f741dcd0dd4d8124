//! Searches the text of projects.

mod excerpt;
mod file;
mod language;
mod pattern;

use hangar_api::scan::Problem;
use hangar_api::search::{ProjectHits, SearchQuery};
use rayon::prelude::*;

use self::file::Tally;
pub use self::pattern::BadQuery;
use self::pattern::Pattern;
use crate::discovery::{Found, Leads};
use crate::git::User;
use crate::problems::{Problems, unreadable_project, without_panic};
use crate::walk::skim::Skim;
use crate::{Scope, path_text};

/// Whether [`run`] would take the query.
pub fn check(query: &SearchQuery) -> Result<(), BadQuery> {
    Pattern::new(query).map(drop)
}

/// Reports every project in `scope`, from any thread, with or without hits. Returns the folders
/// that could not be searched for projects.
pub fn run(
    scope: &Scope,
    query: &SearchQuery,
    report: &(dyn Fn(ProjectHits) + Sync),
) -> Result<Vec<Problem>, BadQuery> {
    let pattern = Pattern::new(query)?;
    let user = User::new(scope.options.home.as_deref());
    Ok(scope.each_project(|found| {
        let (hits, leads) =
            without_panic(|| search(found, &user, &pattern)).unwrap_or_else(|cause| {
                let hits = ProjectHits {
                    problems: vec![unreadable_project(&cause)],
                    ..ProjectHits::default()
                };
                (hits, Leads::everything_in(&found.folder))
            });
        report(ProjectHits { path: path_text::of_path(&found.folder), ..hits });
        leads
    }))
}

fn search(found: &Found, user: &User, pattern: &Pattern) -> (ProjectHits, Leads) {
    let mut problems = Problems::default();
    let (skim, leads) = Skim::of(found, user, &mut problems);
    let join = |before, after| Tally::join(before, after, pattern.most_hits);
    let in_files = (skim.files.par_iter().filter(|file| pattern.covers(file.name())))
        .map(|named| file::search(named, pattern))
        .reduce(Tally::default, join);
    let tally = join(in_files, Tally { skipped: skim.skipped, ..Tally::default() });
    tally.problems.into_iter().for_each(|problem| problems.add(problem));
    let hits = ProjectHits {
        // Only now, so that lines past the cap cost no search for keys.
        hits: tally.lines.par_iter().map(|line| excerpt::of(line, pattern)).collect(),
        total: tally.total,
        searched: tally.searched,
        skipped: tally.skipped,
        problems: problems.into_list(),
        ..ProjectHits::default()
    };
    (hits, leads)
}
