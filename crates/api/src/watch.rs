//! What each machine's watcher is doing, and has seen.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How many events are kept for each machine, and listed.
pub const EVENTS_KEPT: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct WatcherStatus {
    pub state: WatcherState,
    /// The checkouts that it follows.
    pub checkouts: u32,
    /// Those of them that it polls, for want of a watch.
    pub polled: u32,
    /// Why it failed or is over the limit, in English.
    pub cause: Option<String>,
}

words! {
    #[derive(Default)]
    pub enum WatcherState {
        /// Switched off with `HANGAR_WATCH=0`.
        #[default]
        Off,
        /// Reading what changed while it was stopped.
        CatchingUp,
        Watching,
        /// The system has no watches left, so some checkouts are polled.
        OverLimit,
        /// The system's watcher could not be started, so all are polled.
        Failed,
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WatchedRoot {
    pub path: String,
    pub state: RootState,
}

words! {
    pub enum RootState {
        Readable,
        /// Not there, as on an unplugged drive. Its projects are kept as last seen.
        Missing,
        /// The system does not let the worker read it.
        Forbidden,
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WatchEvent {
    pub at: Timestamp,
    pub kind: WatchEventKind,
    /// The checkout or root that it is about.
    #[serde(default)]
    pub path: Option<String>,
}

words! {
    pub enum WatchEventKind {
        /// A new checkout was found.
        Joined,
        /// A commit, a push, a fetch or another change in its repository.
        GitChanged,
        /// A manifest, a lockfile or the like was edited.
        ManifestChanged,
        /// A sweep found that its files had changed.
        FilesChanged,
        /// The checkout is gone. Its page is kept.
        Vanished,
        /// What changed while the worker was stopped has been sent.
        CaughtUp,
        /// The system dropped events, so everything was read again.
        EventsLost,
        RootUnavailable,
        RootBack,
        #[serde(other)]
        Other,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WatchOverview {
    /// Machines that have had a worker, by name.
    pub machines: Vec<MachineWatch>,
    /// The last 50 of all machines, newest first.
    pub events: Vec<CatalogEvent>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MachineWatch {
    pub machine: String,
    /// If not, the rest is as last reported.
    pub online: bool,
    pub watcher: WatcherStatus,
    pub roots: Vec<WatchedRoot>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CatalogEvent {
    pub machine: String,
    #[serde(flatten)]
    pub event: WatchEvent,
    /// The slug of the project at `path`, if there is one.
    pub slug: Option<String>,
    pub name: Option<String>,
}
