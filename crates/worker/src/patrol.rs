//! Makes memory's checks that are due: each minute, and at once after an approval or a rescan.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hangar_api::checks::CheckResult;
use hangar_api::jobs::{JobClass, JobFailureCode};
use hangar_api::patrol::{Beat, BeatReport, DueUnit, PatrolRequest, UnitReport};
use hangar_api::worker::MemoryMarks;
use hangar_client::Error;
use hangar_scanner::{checks, path_text};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::jobs::guard::confine;
use crate::link::State;
use crate::{Worker, apart};

const ROUND: Duration = Duration::from_secs(60);
const PROJECT_TIME: Duration = Duration::from_secs(2);
const PASS_TIME: Duration = Duration::from_secs(6);
/// The least rest after a pass, so that constant change does not keep it going.
const REST: Duration = Duration::from_secs(1);
/// An editor's save, or a build, takes a file away for a moment.
const SECOND_LOOK: Duration = Duration::from_millis(400);
/// Beyond its own time, for a drive that does not answer.
const PATIENCE: Duration = Duration::from_secs(10);
const MOST_CHANGED: usize = 500;

/// What calls the patrol out early.
#[derive(Default)]
pub struct Calls {
    changed: RefCell<BTreeSet<String>>,
    marks: RefCell<MemoryMarks>,
    bell: Notify,
}

impl Calls {
    pub fn note_change(&self, folder: &Path) {
        let mut changed = self.changed.borrow_mut();
        if changed.len() < MOST_CHANGED {
            changed.insert(path_text(folder));
        }
        self.bell.notify_one();
    }

    pub fn marks(&self) -> MemoryMarks {
        self.marks.borrow().clone()
    }
}

impl Worker<'_> {
    /// Returns whether they are news.
    pub fn heed_marks(&self, marks: MemoryMarks) -> bool {
        let before = self.patrol.marks.replace(marks.clone());
        if marks.copies != before.copies {
            self.home.heed_copies_mark(&marks.copies);
        }
        if marks.restore != before.restore && before != MemoryMarks::default() {
            self.checkouts.borrow_mut().forget_what_was_sent();
            self.agenda.borrow_mut().read_all(Instant::now());
        }
        if marks != before {
            self.patrol.bell.notify_one();
        }
        marks != before
    }
}

pub async fn run(worker: &Worker<'_>) {
    let mut stuck = Stuck::default();
    loop {
        worker.link.until(|state| state == State::Up).await;
        let changed = worker.patrol.changed.take().into_iter().collect();
        if worker.policy.borrow().classes.contains(&JobClass::Read) {
            // What a pass misses stays due, and a server of an earlier release has no patrol.
            pass(worker, &PatrolRequest { changed }, &mut stuck).await.ok();
        }
        sleep(REST).await;
        timeout(ROUND - REST, worker.patrol.bell.notified()).await.ok();
    }
}

/// The looks that have not come back, so that a drive that hangs costs one thread and no more.
#[derive(Default)]
struct Stuck(Vec<(PathBuf, tokio::task::JoinHandle<Option<BeatReport>>)>);

async fn pass(
    worker: &Worker<'_>,
    request: &PatrolRequest,
    stuck: &mut Stuck,
) -> Result<(), Error> {
    let client = worker.link.client();
    let plan = client.patrol_plan(request).await?;
    let end = Instant::now() + PASS_TIME;
    stuck.0.retain(|(_, look)| !look.is_finished());
    for beat in plan.checkouts.into_iter().take_while(|_| Instant::now() < end) {
        let folder = worker.checkouts.borrow().folder_of(&beat.path);
        if stuck.0.iter().any(|(other, _)| *other == folder) {
            continue;
        }
        let (place, roots) = (folder.clone(), worker.policy.borrow().roots.clone());
        let mut looking = tokio::spawn(apart(move || look(&place, &roots, &beat, end)));
        match timeout(PROJECT_TIME + PATIENCE, &mut looking).await {
            Ok(Ok(Some(report))) => client.report_beat(&report).await?,
            Ok(_) => {}
            Err(_) => stuck.0.push((folder, looking)),
        }
    }
    Ok(())
}

/// None outside the machine's roots, and while the files are changing.
fn look(path: &Path, roots: &[PathBuf], beat: &Beat, end: Instant) -> Option<BeatReport> {
    let folder = match confine(path, roots) {
        Ok(folder) => folder,
        // Its checks are then unknown, and say why.
        Err(failure) if failure.code == JobFailureCode::FolderUnavailable => path.to_owned(),
        Err(_) => return None,
    };
    let deadline = end.min(Instant::now() + PROJECT_TIME);
    let mut report = checks::patrol(&folder, &beat.units, deadline);
    let is_news = |(unit, due): (&UnitReport, &DueUnit)| {
        let has_failure = unit.checks.iter().any(|it| it.finding.result == CheckResult::Fail);
        has_failure && due.environment.as_ref() != Some(&unit.environment)
    };
    if report.units.iter().zip(&beat.units).any(is_news) {
        std::thread::sleep(SECOND_LOOK);
        let reached = &beat.units[..report.units.len()];
        let again = checks::patrol(&folder, reached, Instant::now() + PROJECT_TIME);
        report.is_mainline &= again.is_mainline;
        report.units.retain(|unit| again.units.contains(unit));
    }
    (!report.units.is_empty()).then_some(BeatReport { checkout: beat.checkout, ..report })
}
