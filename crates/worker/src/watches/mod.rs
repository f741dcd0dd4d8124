//! Keeps an eye on the folders that checkouts need: by a watch where one can be had, else by polls.

pub mod glance;
mod index;
pub mod plan;
mod system;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use hangar_api::watch::{WatchEventKind, WatcherState, WatcherStatus};
use tokio::sync::mpsc::UnboundedSender;

use self::index::Index;
pub use self::index::Signal;
pub use self::plan::Role;
use self::system::{System, Unwatched, WATCHES_WHOLE_ROOTS};
use crate::journal::Complaint;

/// What a polled folder looked like in each of its roles.
type Stamps = Vec<(Role, u64)>;
pub type Polled = (Arc<Path>, Stamps);

#[derive(Default)]
pub struct Watches {
    is_on: bool,
    system: Option<System>,
    limit: usize,
    /// Shared with the system's thread, so never held during a call to `system`.
    index: Arc<Mutex<Index>>,
    /// Each checkout's folders. The shelves are kept under the empty path.
    plans: HashMap<Arc<Path>, Vec<(Arc<Path>, Role)>>,
    watched: HashSet<Arc<Path>>,
    polled: HashMap<Arc<Path>, (Unwatched, Stamps)>,
    start_failure: Option<String>,
    /// Worked out again after a change.
    status: std::cell::OnceCell<WatcherStatus>,
    complaint: Complaint,
}

impl Watches {
    pub fn off() -> Self {
        Self::default()
    }

    pub fn start(signals: UnboundedSender<Signal>, limit: Option<usize>) -> Self {
        let index = Arc::new(Mutex::new(Index::default()));
        let shared = Arc::clone(&index);
        let handler = move |event: notify::Result<notify::Event>| {
            let heard = event.map_or(vec![Signal::Lost], |event| lock(&shared).interpret(&event));
            heard.into_iter().for_each(|signal| _ = signals.send(signal));
        };
        let system = System::start(handler, WATCHES_WHOLE_ROOTS);
        Self {
            is_on: true,
            start_failure: system.as_ref().err().map(ToString::to_string),
            system: system.ok(),
            limit: if WATCHES_WHOLE_ROOTS {
                usize::MAX
            } else {
                limit.unwrap_or_else(system::default_limit)
            },
            index,
            ..Self::default()
        }
    }

    /// Also renews their watches. Shelves outside them are dropped.
    pub fn set_roots<'a>(&mut self, roots: impl Iterator<Item = &'a Path>) {
        let roots: Vec<PathBuf> = roots.map(Path::to_owned).collect();
        if let Some(system) = &mut self.system {
            system.set_roots(&roots);
        }
        let known =
            self.plans.get(Path::new("")).into_iter().flatten().map(|(it, _)| it.to_path_buf());
        let known =
            known.filter(|it| !roots.contains(it) && roots.iter().any(|root| it.starts_with(root)));
        let shelves = roots.iter().cloned().chain(known).map(|it| (it, Role::Shelf)).collect();
        self.replace_plan(Path::new(""), shelves, true);
    }

    /// Watches a checkout's folders, and says if one changed unwatched after `read_at`.
    pub fn follow(
        &mut self,
        project: &Path,
        plan: Vec<(PathBuf, Role)>,
        renew: bool,
        read_at: SystemTime,
    ) -> Option<WatchEventKind> {
        let armed = self.replace_plan(project, plan, renew);
        let mut missed = armed.iter().filter(|(folder, role)| {
            glance::written_since(folder, *role, read_at).next().is_some()
        });
        missed.next().map(|(_, role)| role.kind())
    }

    /// Watches the shelves, and gives what may have come to a new one after `searched_at`.
    pub fn shelve(
        &mut self,
        shelves: Vec<PathBuf>,
        renew: bool,
        searched_at: SystemTime,
    ) -> Vec<Signal> {
        let before = self.plans.get(Path::new("")).into_iter().flatten();
        let before: HashSet<Arc<Path>> = before.map(|(shelf, _)| shelf.clone()).collect();
        let plan = shelves.into_iter().map(|shelf| (shelf, Role::Shelf)).collect();
        let armed = self.replace_plan(Path::new(""), plan, renew);
        let new = armed.iter().filter(|(shelf, _)| !before.contains(shelf));
        let written =
            new.flat_map(|(shelf, role)| glance::written_since(shelf, *role, searched_at));
        written.take(1).map(|_| Signal::Marked).collect()
    }

    pub fn forget(&mut self, project: &Path) {
        self.replace_plan(project, Vec::new(), false);
    }

    pub fn is_shelf(&self, folder: &Path) -> bool {
        lock(&self.index).0.get(folder).is_some_and(|it| it.iter().any(|it| it.1 == Role::Shelf))
    }

    /// The folder that holds a checkout's index.
    pub fn git_folder(&self, project: &Path) -> Option<&Path> {
        self.plans.get(project)?.iter().find(|(_, role)| *role == Role::Git).map(|it| &*it.0)
    }

    /// Returns the folders that are new to the plan or, with `renew`, all of them.
    fn replace_plan(
        &mut self,
        owner: &Path,
        plan: Vec<(PathBuf, Role)>,
        renew: bool,
    ) -> Vec<(Arc<Path>, Role)> {
        if !self.is_on {
            return Vec::new();
        }
        let (owner, before) =
            self.plans.remove_entry(owner).unwrap_or_else(|| (owner.into(), Vec::new()));
        let (mut kept, mut to_arm) = (Vec::with_capacity(plan.len()), Vec::new());
        let mut stale: HashSet<_> = before.into_iter().collect();
        let mut guard = lock(&self.index);
        let index = &mut guard.0;
        for (folder, role) in plan {
            let shared = index.get_key_value(folder.as_path()).map(|(key, _)| key.clone());
            let entry = (shared.unwrap_or_else(|| folder.into()), role);
            let is_new = !stale.remove(&entry);
            if is_new {
                let users = index.entry(entry.0.clone()).or_default();
                users.reserve_exact(1);
                users.push((owner.clone(), role));
            }
            if is_new || renew {
                to_arm.push(entry.clone());
            }
            kept.push(entry);
        }
        let mut unused = Vec::new();
        for (folder, role) in stale {
            let Some(users) = index.get_mut(&folder) else { continue };
            users.retain(|user| *user != (owner.clone(), role));
            if users.is_empty() {
                index.remove(&folder);
                unused.push(folder);
            }
        }
        drop(guard);
        if !kept.is_empty() {
            self.plans.insert(owner, kept);
        }
        unused.iter().for_each(|folder| self.disarm(folder));
        to_arm.iter().for_each(|(folder, _)| self.arm(folder));
        to_arm
    }

    fn arm(&mut self, folder: &Arc<Path>) {
        let has_room = self.watched.len() < self.limit || self.watched.contains(folder);
        let outcome = match &mut self.system {
            Some(system) if has_room => system.watch(folder),
            Some(_) => Err(Unwatched::OverLimit),
            None => Err(Unwatched::Unreachable),
        };
        match outcome {
            Ok(()) => {
                self.watched.insert(folder.clone());
                if self.polled.remove(folder).is_none() {
                    return;
                }
            }
            Err(why) => {
                self.watched.remove(folder);
                let (_, mut stamps) =
                    self.polled.remove(folder).unwrap_or((why.clone(), Vec::new()));
                let users = lock(&self.index).0.get(folder).cloned().unwrap_or_default();
                // A stamp that is already there may stand for a change that is yet to be noticed.
                for (_, role) in users {
                    if !stamps.iter().any(|(stamped, _)| *stamped == role) {
                        stamps.push((role, glance::stamp(folder, role)));
                    }
                }
                self.polled.insert(folder.clone(), (why, stamps));
            }
        }
        self.status.take();
    }

    fn disarm(&mut self, folder: &Path) {
        if let (true, Some(system)) = (self.watched.remove(folder), &mut self.system) {
            system.unwatch(folder);
        }
        if self.polled.remove(folder).is_some() {
            self.status.take();
        }
    }

    /// Renews the watches that have died and tries again for those that could not be had. Gives
    /// what may have happened in the folders that were blind.
    pub fn revive(&mut self) -> Vec<Signal> {
        let Some(is_live) = self.system.as_mut().map(System::revive) else { return Vec::new() };
        let dead: Vec<_> = self.watched.iter().filter(|it| !is_live(it)).cloned().collect();
        let polled: Vec<_> = self.polled.keys().cloned().collect();
        let mut signals = Vec::new();
        for folder in dead.iter().chain(&polled) {
            self.arm(folder);
            if self.watched.contains(folder) {
                signals.extend(self.signals(folder, |_| true));
            }
        }
        signals
    }

    pub fn polled(&self) -> Vec<Polled> {
        self.polled.iter().map(|(folder, (_, stamps))| (folder.clone(), stamps.clone())).collect()
    }

    /// Takes the new stamps of a polled folder.
    pub fn restamp(&mut self, (folder, stamps): Polled) -> Vec<Signal> {
        let Some((_, known)) = self.polled.get_mut(&folder) else { return Vec::new() };
        let mut changed = Vec::new();
        for (role, stamp) in known {
            if let Some(new) = stamps.iter().find(|new| new.0 == *role && new.1 != *stamp) {
                *stamp = new.1;
                changed.push(*role);
            }
        }
        self.signals(&folder, |role| changed.contains(&role))
    }

    fn signals(&self, folder: &Path, is_touched: impl Fn(Role) -> bool) -> Vec<Signal> {
        let index = lock(&self.index);
        let users = index.0.get(folder).into_iter().flatten().filter(|(_, role)| is_touched(*role));
        let signal = |(project, role): &(Arc<Path>, Role)| match role {
            Role::Shelf => Signal::Marked,
            _ => Signal::Changed(project.clone(), role.kind()),
        };
        users.map(signal).collect()
    }

    /// Leaves `checkouts` at zero.
    pub fn status(&self) -> WatcherStatus {
        self.status.get_or_init(|| self.assess()).clone()
    }

    fn assess(&self) -> WatcherStatus {
        let reasons = || self.polled.values().map(|(why, _)| why);
        let failure = self.start_failure.as_ref().or_else(|| {
            reasons()
                .filter_map(|why| if let Unwatched::Failed(it) = why { Some(it) } else { None })
                .min()
        });
        let (state, cause) = if !self.is_on {
            (WatcherState::Off, None)
        } else if let Some(failure) = failure {
            (WatcherState::Failed, Some(format!("The system's watcher failed: {failure}")))
        } else if reasons().any(|why| *why == Unwatched::OverLimit) {
            let remedy = if WATCHES_WHOLE_ROOTS {
                "Use fewer roots"
            } else {
                "Raise fs.inotify.max_user_watches, or HANGAR_WATCH_LIMIT if it is set, and restart the worker"
            };
            (WatcherState::OverLimit, Some(format!("No watches are left. {remedy}")))
        } else {
            (WatcherState::Watching, None)
        };
        match &cause {
            Some(cause) => self.complaint.raise(format_args!("Polling for changes. {cause}")),
            None => _ = self.complaint.clear(),
        }
        let index = lock(&self.index);
        let users = self.polled.keys().filter_map(|folder| index.0.get(folder)).flatten();
        let polled: HashSet<_> = users.filter(|it| it.1 != Role::Shelf).map(|it| &it.0).collect();
        WatcherStatus {
            state,
            cause,
            checkouts: 0,
            polled: polled.len().try_into().unwrap_or(u32::MAX),
        }
    }
}

fn lock(index: &Mutex<Index>) -> MutexGuard<'_, Index> {
    index.lock().unwrap_or_else(PoisonError::into_inner)
}
