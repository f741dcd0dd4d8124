//! What may be read: the server's plan, within what this machine allows.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hangar_api::capture::{CapturePlan, Periods, PlannedCheckout, SourcePlan};
use hangar_api::jobs::JobClass;
use hangar_api::programs::AgentProgram;
use hangar_history::{Cursor, Event, Harvest, Head, Limit, Reading, Transcript};
use hangar_scanner::Whereabouts;
use jiff::{SignedDuration, Timestamp};

use crate::Worker;

#[derive(Debug)]
pub struct Permit {
    pub plan: CapturePlan,
    /// Each checkout's place in the plan, and whether it lies in one of the machine's roots.
    folders: HashMap<PathBuf, (usize, bool)>,
    /// How far the server's clock is ahead.
    skew: SignedDuration,
    asked_at: Instant,
}

/// A session in a checkout where something may be read.
#[derive(Debug, Clone)]
pub struct Placed {
    pub head: Head,
    pub checkout: PlannedCheckout,
    pub periods: Periods,
    /// The session's folder, with links resolved.
    folder: PathBuf,
    /// The top of a worktree that no scan has listed, and that of its main one.
    worktree: Option<(PathBuf, PathBuf)>,
}

impl Permit {
    pub async fn fetch(worker: &Worker<'_>) -> Result<Self, hangar_client::Error> {
        let (asked_at, asked) = (Instant::now(), Timestamp::now());
        let mut plan = worker.link.client().capture_plan().await?;
        let skew = skew(asked, plan.now, Timestamp::now());
        if !worker.policy.borrow().classes.contains(&JobClass::Read) {
            plan.sources.clear();
        }
        let (known, roots) = (worker.checkouts.borrow(), worker.roots.borrow());
        let folders = plan.checkouts.iter().enumerate().map(|(index, checkout)| {
            let folder = known.folder_of(&checkout.path);
            let is_in_root = roots.contain(&folder);
            (folder, (index, is_in_root))
        });
        Ok(Self { folders: folders.collect(), plan, skew, asked_at })
    }

    pub fn allows_the_same(&self, other: &Self) -> bool {
        (&self.plan.sources, &self.folders) == (&other.plan.sources, &other.folders)
    }

    pub fn source(&self, agent: AgentProgram) -> Option<&SourcePlan> {
        self.plan.sources.iter().find(|source| source.agent == agent)
    }

    /// By the server's clock, and never too early.
    pub fn now(&self) -> Timestamp {
        self.plan.now.checked_add(self.asked_at.elapsed()).unwrap_or(Timestamp::MAX)
    }

    /// A time of this machine's by the server's clock, and never too late.
    pub fn told(&self, local: Timestamp) -> Timestamp {
        local.checked_add(self.skew).unwrap_or(local)
    }

    /// Whether the session's first record postdates `since`.
    pub fn began_after(&self, head: &Head, since: Timestamp) -> bool {
        head.started_at.is_some_and(|at| self.told(at) >= since)
    }

    /// In the nearest checkout. None if nothing may be read there.
    pub fn place(&self, agent: AgentProgram, head: Head) -> Option<Placed> {
        let folder = Some(resolved(&head.folder)).filter(|_| !head.is_model_call())?;
        let is_listed = |top: &Path| self.nearest(&folder).is_some_and(|it| it.0.starts_with(top));
        let mut worktree = None;
        if let Some(top) = Whereabouts::top_of(&folder).filter(|top| !is_listed(top)) {
            match Whereabouts::read(top).main {
                Some(main) => worktree = Some((top.to_owned(), main)),
                // Unlike a submodule, a clone inside a checkout may be of any project.
                None if top.join(".git").is_dir() => return None,
                None => {}
            }
        }
        let (_, index, is_in_root) = self.nearest(&in_main(&worktree, &folder))?;
        let checkout = self.plan.checkouts[index].clone();
        let periods = self.source(agent)?.periods(checkout.id);
        let is_allowed = is_in_root && periods.receipts.is_some();
        is_allowed.then_some(Placed { head, checkout, periods, folder, worktree })
    }

    fn nearest<'a>(&self, path: &'a Path) -> Option<(&'a Path, usize, bool)> {
        path.ancestors().find_map(|top| self.folders.get(top).map(|it| (top, it.0, it.1)))
    }

    /// From the top of the session's checkout. One nested in it has a consent of its own.
    fn locate(&self, placed: &Placed, path: &Path) -> Option<PathBuf> {
        let below = path.strip_prefix(&placed.head.folder).map(|rest| placed.folder.join(rest));
        let path = &in_main(&placed.worktree, below.as_deref().unwrap_or(path));
        let (top, index, _) = self.nearest(path)?;
        let is_own = self.plan.checkouts[index].id == placed.checkout.id;
        path.strip_prefix(top).ok().filter(|_| is_own).map(Path::to_owned)
    }

    /// Reads on from `cursor`, and keeps what `periods` allow before `until`.
    pub fn read(
        &self,
        (transcript, placed): (&Transcript, &Placed),
        (periods, until): (Periods, Timestamp),
        cursor: &Cursor,
        limit: Limit,
    ) -> Result<(Reading, hangar_history::Gathered), hangar_history::Error> {
        let locate = |path: &Path| self.locate(placed, path);
        let mut harvest =
            Harvest::new(&placed.head, &locate, periods).with_skew(self.skew).before(until);
        let add = |event: Event<'_>| harvest.add(event);
        let reading = transcript.read(&placed.head, cursor, limit, add)?;
        Ok((reading, harvest.gathered))
    }
}

/// The first and the last time at which one of a source's periods began. None if it has none.
pub fn beginnings(source: &SourcePlan) -> Option<(Timestamp, Timestamp)> {
    let all = source.exceptions.iter().map(|it| it.periods).chain([source.everywhere]);
    let times = all.flat_map(Periods::beginnings);
    times.clone().min().zip(times.max())
}

/// Zero if the clocks may agree. Otherwise the least that fits, which makes a record look older
/// and so never lets it past a boundary.
fn skew(asked: Timestamp, servers: Timestamp, answered: Timestamp) -> SignedDuration {
    match (asked..=answered).contains(&servers) {
        true => SignedDuration::ZERO,
        false => servers.duration_since(answered),
    }
}

fn in_main(worktree: &Option<(PathBuf, PathBuf)>, path: &Path) -> PathBuf {
    let moved =
        worktree.as_ref().and_then(|(top, main)| Some(main.join(path.strip_prefix(top).ok()?)));
    moved.unwrap_or_else(|| path.to_owned())
}

fn resolved(folder: &Path) -> PathBuf {
    // On Windows, merely resolving a share's path signs in to its host.
    let is_share = cfg!(windows) && folder.to_string_lossy().starts_with(r"\\");
    let real = (folder.is_absolute() && !is_share).then(|| dunce::canonicalize(folder).ok());
    real.flatten().unwrap_or_else(|| folder.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_that_is_off_never_makes_a_record_look_newer() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let seconds = |servers| skew(at(1000), at(servers), at(1002)).as_secs();
        assert_eq!([seconds(1001), seconds(1601), seconds(401)], [0, 599, -601]);
    }
}
