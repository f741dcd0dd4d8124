//! Reads one project, in three stages: its working tree and refs, its history, its files.

use hangar_api::git::GitFacts;
use hangar_api::scan::{Checkout, ProblemCode};
use hangar_catalog::paths;

use crate::cache::{Cache, FileReading};
use crate::dependencies::UserIndexes;
use crate::discovery::{Found, Leads};
use crate::facts::{self, links};
use crate::files::ProjectFiles;
use crate::git::{self, Repository, User};
use crate::path_text;
use crate::problems::{Problems, problem, unreadable_project, without_panic};
use crate::walk::{self, Listing};

/// The project's facts, and where others may be nested in it. Without a `user`, git is not read.
///
/// A bare repository kept in a `.git` folder has no work tree, and so gives no checkout.
pub fn read(
    found: &Found,
    user: Option<&User>,
    indexes: &UserIndexes,
    cache: Option<&Cache>,
) -> (Option<Checkout>, Leads) {
    let path = path_text::of_path(&found.folder);
    let blank = Checkout {
        name: paths::folder_name(&path).to_owned(),
        git: (found.is_repository && user.is_some()).then(GitFacts::default),
        git_skipped: user.is_none(),
        path,
        ..Checkout::default()
    };
    without_panic(|| read_stages(found, user, indexes, cache, blank.clone())).unwrap_or_else(
        |cause| {
            let problems = vec![unreadable_project(&cause)];
            (Some(Checkout { problems, ..blank }), Leads::everything_in(&found.folder))
        },
    )
}

fn read_stages(
    found: &Found,
    user: Option<&User>,
    indexes: &UserIndexes,
    cache: Option<&Cache>,
    blank: Checkout,
) -> (Option<Checkout>, Leads) {
    let mut problems = Problems::default();
    let opened = match user {
        Some(user) => open(found, user, &mut problems),
        None => Opened::Absent,
    };
    let (git, mut listing) = match opened {
        Opened::Repository(repository) if repository.is_bare() => {
            return (None, Leads::everything_in(&found.folder));
        }
        Opened::Repository(repository) => {
            let (git, listing) = read_repository(&repository, found, cache, &mut problems);
            (Some(git), listing)
        }
        Opened::Unreadable | Opened::Absent => (
            matches!(opened, Opened::Unreadable).then(GitFacts::default),
            walk::plain(&found.folder, &found.apart, &mut problems),
        ),
    };

    let indexes = &indexes.for_project(&found.folder);
    listing.fingerprint.add(indexes);
    let read = || read_files(ProjectFiles::new(&found.folder, listing.files), indexes, blank.name);
    let FileReading { facts, problems: met, .. } = match cache {
        Some(cache) => cache.files(&found.folder, &listing.fingerprint, read),
        None => read(),
    };
    met.into_iter().for_each(|problem| problems.add(problem));
    let has_no_commits = git.as_ref().map_or(!found.is_repository, |git| git.commits == Some(0));
    let host_link = git.as_ref().and_then(|git| links::of_remote(git.remote.as_ref()?));
    let checkout = Checkout {
        path: blank.path,
        links: host_link.into_iter().chain(facts.links).collect(),
        upkeep: facts.upkeep.filter(|_| listing.count.is_some()),
        files: listing.count,
        modified_at: facts.modified_at.filter(|_| has_no_commits),
        git,
        git_skipped: blank.git_skipped,
        problems: problems.into_list(),
        ..facts
    };
    (Some(checkout), listing.leads)
}

/// The cache keeps this for as long as its arguments stay the same, so it must use nothing else.
fn read_files(files: ProjectFiles, indexes: &UserIndexes, folder_name: String) -> FileReading {
    let mut problems = Problems::default();
    let facts = without_panic(|| facts::read(&files, indexes)).unwrap_or_else(|cause| {
        let message = format!("The project's files could not be read: {cause}");
        problems.add(problem(ProblemCode::Other, ".", &message));
        Checkout { name: folder_name, ..Checkout::default() }
    });
    let (modified_at, probes) = (files.newest_change(), files.probes());
    problems.append(files.into_problems());
    let facts = Checkout { modified_at, ..facts };
    FileReading { facts, problems: problems.into_all().collect(), probes }
}

enum Opened {
    Repository(Box<Repository>),
    Unreadable,
    Absent,
}

fn open(found: &Found, user: &User, problems: &mut Problems) -> Opened {
    let part = if found.is_repository { "The repository" } else { "The enclosing repository" };
    match problems.attempt(part, || Repository::of(&found.folder, found.is_repository, user)) {
        Some(Some(repository)) => Opened::Repository(Box::new(repository)),
        Some(None) => Opened::Absent,
        None => Opened::Unreadable,
    }
}

fn read_repository(
    repository: &Repository,
    found: &Found,
    cache: Option<&Cache>,
    problems: &mut Problems,
) -> (GitFacts, Listing) {
    let refs = git::Refs::read(repository, problems);
    let (status, listing) = git::Status::read(repository, &refs, &found.apart, problems);
    let history = match cache {
        Some(cache) => cache.history(repository, &refs, problems),
        None => git::History::read(repository, &refs, problems),
    };
    (git::facts(repository, &refs, status, history, problems), listing)
}
