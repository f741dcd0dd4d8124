//! Memory's checks. They read files inside one project, run nothing, and quote nothing.

mod dependency;
mod documents;
mod inspector;
mod scripts;

use std::path::Path;
use std::time::Instant;

use gix::ObjectId;
use hangar_api::checks::{CheckFinding, CheckReason, CheckResult, Expectation};
use hangar_api::patrol::{BeatReport, CheckReport, DueCheck, DueUnit, UnitReport};

use self::inspector::Inspector;
use crate::files::formats::line_at;
use crate::git::mainline::Position;
use crate::git::{Repository, User, dot_git};
use crate::problems::without_panic;
use crate::rounds;
use crate::walk::ignored::is_ignored;

/// Either way a reason is the answer. `Err` is for those that end a check early.
type Answer = Result<CheckFinding, CheckReason>;

/// Checks the units in their order. One that is not begun by `deadline` is left out of the report.
///
/// `folder` has its links resolved.
pub fn patrol(folder: &Path, units: &[DueUnit], deadline: Instant) -> BeatReport {
    let look = || {
        let project = Project::open(folder);
        let before = project.position();
        let reached = units.iter().take_while(|_| Instant::now() < deadline);
        let units = reached.map(|unit| project.check_unit(unit, &before)).collect();
        BeatReport {
            checkout: 0,
            is_mainline: before.is_mainline && project.position() == before,
            branch: before.branch,
            head: before.head.map(|head| head.to_string()),
            units,
        }
    };
    rounds::on_deep_stack(|| without_panic(look).ok()).flatten().unwrap_or_default()
}

struct Project<'a> {
    folder: &'a Path,
    /// `Err` if there is one, and it cannot be read.
    repository: Result<Option<Repository>, ()>,
    is_there: bool,
}

impl<'a> Project<'a> {
    fn open(folder: &'a Path) -> Self {
        let user = User::new(None);
        let repository = match dot_git::is_repository(folder) {
            true => Repository::open(folder, &user).map(Some),
            false if folder.join(".git").symlink_metadata().is_ok() => {
                return Self::damaged(folder);
            }
            false => Repository::around(folder, &user),
        };
        Self { repository: repository.map_err(drop), ..Self::damaged(folder) }
    }

    fn damaged(folder: &'a Path) -> Self {
        Self { folder, repository: Err(()), is_there: has_entries(folder) }
    }

    fn git(&self) -> Option<&Repository> {
        self.repository.as_ref().ok()?.as_ref()
    }

    fn position(&self) -> Position {
        match &self.repository {
            Ok(Some(repository)) if has_entries(self.folder) => Position::read(repository),
            Ok(None) => Position { is_mainline: has_entries(self.folder), ..Position::default() },
            _ => Position::default(),
        }
    }

    fn check_unit(&self, unit: &DueUnit, position: &Position) -> UnitReport {
        let head = position.head;
        let inspector = Inspector::new(self.folder);
        let check = |due: &DueCheck| {
            let finding = self.answer(&inspector, &due.expect).unwrap_or_else(CheckFinding::from);
            let past = self.git().zip(head).zip(due.expect.path());
            let is_in_history = due.wants_history
                && finding.reason == CheckReason::PathMissing
                && past.is_some_and(|((git, head), path)| git.once_had(head, path));
            CheckReport { id: due.id.clone(), revision: due.revision, finding, is_in_history }
        };
        let checks = unit.checks.iter().map(check).collect();
        UnitReport {
            id: unit.id.clone(),
            revision: unit.revision,
            environment: inspector.environment(head),
            checks,
            existing: (self.is_there && !unit.candidates.is_empty())
                .then(|| self.existing(unit, position)),
        }
    }

    fn existing(&self, unit: &DueUnit, position: &Position) -> Vec<String> {
        let inspector = Inspector::new(self.folder);
        let then = unit.approved_on.as_ref().and_then(|id| ObjectId::from_hex(id.as_bytes()).ok());
        let is_in = |commit: Option<ObjectId>, path: &str| {
            self.git().zip(commit).is_some_and(|(git, commit)| git.has_at(commit, path))
        };
        let exists = |path: &&String| match inspector.exists(path) {
            // What is ignored comes and goes with every build.
            Ok(true) => !is_ignored(self.folder, path) || is_in(position.head, path),
            Ok(false) => is_in(then, path) || is_in(position.mainline, path),
            Err(_) => false,
        };
        unit.candidates.iter().filter(exists).cloned().collect()
    }

    fn answer(&self, inspector: &Inspector<'_>, expect: &Expectation) -> Answer {
        if !self.is_there {
            return Err(CheckReason::RootMissing);
        }
        match expect {
            Expectation::PathExists { path, expected } => match inspector.exists(path)? {
                false if self.git().is_some_and(|git| git.is_left_off_disk(path)) => {
                    Err(CheckReason::FileMissing)
                }
                false => Ok(unless(!expected, CheckReason::PathMissing)),
                true => Ok(unless(*expected, CheckReason::PathExists)),
            },
            Expectation::FileHash { path, sha256 } => {
                let found = inspector::sha256(&inspector.bytes(path)?);
                let finding = unless(found == *sha256, CheckReason::OtherHash);
                Ok(CheckFinding { found: Some(found), ..finding })
            }
            Expectation::TextPresent { path, text } => {
                Ok(unless(inspector.text(path)?.contains(text), CheckReason::TextMissing))
            }
            Expectation::TextAbsent { path, text } => {
                let content = inspector.text(path)?;
                let line = content.find(text).map(|at| line_at(&content, at).to_string());
                let finding = unless(line.is_none(), CheckReason::TextFound);
                Ok(CheckFinding { found: line, ..finding })
            }
            Expectation::ManifestScript { path, name, definition } => {
                scripts::check(path, &inspector.text(path)?, name, definition.as_deref())
            }
            Expectation::StructuredKey { path, keys, value } => {
                documents::check(path, &inspector.text(path)?, keys, value.as_deref())
            }
            Expectation::DirectDependency { ecosystem, name, version, expected } => {
                let wanted = dependency::Wanted { ecosystem: *ecosystem, name, version };
                let finding = wanted.check(inspector, self.git())?;
                Ok(match (expected, finding.result) {
                    (true, _) => finding,
                    (false, CheckResult::Pass) => CheckReason::DependencyFound.into(),
                    (false, _) => CheckReason::AsExpected.into(),
                })
            }
            Expectation::Other => Err(CheckReason::Unsupported),
        }
    }
}

fn unless(holds: bool, failure: CheckReason) -> CheckFinding {
    if holds { CheckReason::AsExpected } else { failure }.into()
}

/// The place where a drive was mounted is an empty folder.
fn has_entries(folder: &Path) -> bool {
    crate::cloud::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
}
