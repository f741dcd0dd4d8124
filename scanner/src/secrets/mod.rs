//! Finds committed keys: in tracked files, in what is staged, or in all of history.

mod content;
pub mod dismissed;
mod history;
mod present;

use std::cmp::Reverse;

use hangar_api::scan::{Problem, ProblemCode};
use hangar_api::secrets::{ProjectSecrets, SecretFinding};
use hangar_api::skipped::{self, SkipReason};

use self::content::{Match, Reading};
use crate::cache::Cache;
use crate::discovery::{Found, Leads};
use crate::git::{Repository, User};
use crate::problems::{Problems, problem, without_panic};
use crate::{Scope, path_text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The present content of tracked files. Without git, of the files that are not ignored.
    Tracked,
    /// The keys that a commit made now would add.
    Staged,
    /// Every commit that a ref, a stash or a worktree reaches.
    History,
}

#[derive(Debug, Clone, Default)]
pub struct Checked {
    /// Without what the project's own list dismisses.
    pub secrets: ProjectSecrets,
    /// One for each of the findings, with the key hidden. For the terminal alone: never stored.
    pub excerpts: Vec<Option<String>>,
    /// What the project's own list dismisses, each with its reason.
    pub dismissed: Vec<(SecretFinding, String)>,
    pub has_git: bool,
}

/// Reports each project once, from any thread. Returns the folders that could not be searched.
pub fn run(scope: &Scope<'_>, mode: Mode, report: &(dyn Fn(Checked) + Sync)) -> Vec<Problem> {
    let user = User::new(scope.options.home.as_deref());
    let cache = scope.options.cache.as_deref().filter(|_| mode == Mode::History);
    let cache = cache.and_then(Cache::open);
    let problems = scope.each_project(|found| {
        let mut tally = Tally::default();
        let leads = without_panic(|| check(found, mode, &user, cache.as_ref(), &mut tally));
        let leads = leads.unwrap_or_else(|cause| {
            let message = format!("The project could not be checked: {cause}");
            tally.problems.add(problem(ProblemCode::Other, ".", &message));
            None
        });
        report(tally.finish(path_text::of_path(&found.folder)));
        leads.unwrap_or_else(|| Leads::everything_in(&found.folder))
    });
    cache.inspect(Cache::sweep_if_due);
    problems
}

/// Gives the leads to nested projects, if it walked the folder.
fn check(
    found: &Found,
    mode: Mode,
    user: &User,
    cache: Option<&Cache>,
    tally: &mut Tally,
) -> Option<Leads> {
    let opened = tally
        .problems
        .attempt("The repository", || Repository::of(&found.folder, found.is_repository, user));
    tally.has_git = !matches!(opened, Some(None));
    let Some(mut repository) = opened.flatten() else {
        return (mode == Mode::Tracked).then(|| present::without_git(found, tally));
    };
    match mode {
        Mode::Tracked => present::tracked(&repository, found, tally),
        Mode::Staged => present::staged(&mut repository, tally),
        Mode::History => history::check(&repository, cache, tally),
    }
    tally.dismissals = dismissed::of_repository(&repository, mode, &mut tally.problems);
    None
}

/// One project's check, as it goes.
#[derive(Default)]
struct Tally {
    secrets: ProjectSecrets,
    found: Vec<(SecretFinding, Option<String>)>,
    dismissals: dismissed::Reasons,
    problems: Problems,
    has_git: bool,
}

impl Tally {
    fn count(&mut self, skipped: Option<SkipReason>) {
        match skipped {
            Some(reason) => skipped::add(&mut self.secrets.skipped, reason, 1),
            None => self.secrets.checked = self.secrets.checked.saturating_add(1),
        }
    }

    /// Counts a file, and gives its matches.
    fn take(&mut self, reading: Result<Reading, SkipReason>) -> Vec<Match> {
        self.count(reading.as_ref().err().copied());
        let reading = reading.unwrap_or_default();
        self.secrets.harmless = self.secrets.harmless.saturating_add(reading.harmless);
        reading.matches
    }

    fn add(&mut self, file: &str, found: Match) -> &mut SecretFinding {
        let finding = SecretFinding {
            rule: found.rule.id.to_owned(),
            title: found.rule.title.to_owned(),
            severity: found.rule.severity,
            // A file can be named after a key.
            file: hangar_secrets::redact_keys(file).into_owned(),
            line: found.line,
            fingerprint: found.fingerprint,
            commit: None,
            committed_at: None,
            pushed: None,
        };
        &mut self.found.push_mut((finding, found.excerpt)).0
    }

    fn finish(mut self, path: String) -> Checked {
        self.found.sort_by_cached_key(|(it, _)| {
            (Reverse(it.severity), it.file.clone(), it.line, it.fingerprint.clone())
        });
        let secrets = ProjectSecrets { path, problems: self.problems.into_list(), ..self.secrets };
        let mut checked = Checked { secrets, has_git: self.has_git, ..Checked::default() };
        for (finding, excerpt) in self.found {
            if let Some(reason) = self.dismissals.get(&finding.fingerprint) {
                checked.dismissed.push((finding, reason.clone()));
            } else {
                checked.secrets.findings.push(finding);
                checked.excerpts.push(excerpt);
            }
        }
        checked
    }
}
