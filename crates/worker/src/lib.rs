//! The worker: keeps the catalog current with one machine's disk, and runs that machine's jobs.
//!
//! Its parts are loops that take turns on one thread, and no borrow of their state spans an
//! `await`. Projects are read in a child process, so that the memory comes back when it ends and a
//! read can be cancelled at any point. A project is changed only by a `write` job, and by the
//! refreshing of a managed block that it already has.

mod agenda;
mod backoff;
mod capture;
mod checkouts;
mod drives;
mod hooks;
mod jobs;
mod journal;
mod link;
mod pass;
mod patrol;
mod reader;
mod report;
mod roots;
mod suspects;
mod sweep;
mod twin;
mod upload;
mod watcher;
mod watches;

use std::cell::RefCell;
use std::path::PathBuf;

use hangar_local::{Home, Policy};
use tokio::sync::{mpsc, watch};

use crate::agenda::Agenda;
use crate::checkouts::Checkouts;
pub use crate::drives::note_unplugged_drives;
pub use crate::hooks::machine::{MachineHooks, own_path};
pub use crate::jobs::open::{EditorFault, check_editor, open};
use crate::journal::Journal;
pub use crate::link::Connect;
use crate::link::Link;
pub use crate::reader::child::serve_reader;
use crate::roots::Roots;
pub use crate::twin::taste::{send_taste, sync_taste};
use crate::watches::Watches;

pub struct Settings<'a> {
    pub home: Home,
    /// As it was at the start. The worker follows later changes by itself.
    pub policy: Policy,
    pub client: hangar_client::Client,
    pub connect: Connect<'a>,
    /// If not, it scans once and then only takes jobs.
    pub is_watching: bool,
    /// The most folders to watch on Linux, if not the default share of the system's limit.
    pub watch_limit: Option<usize>,
    /// The arguments with which this program calls [`serve_reader`].
    pub reader_arguments: &'a [&'a str],
}

struct Worker<'a> {
    home: Home,
    cache: Option<PathBuf>,
    is_watching: bool,
    reader_arguments: &'a [&'a str],
    /// Made at the start, since an upgrade may later replace the running program's file.
    hooks: Result<MachineHooks, hangar_agents::hooks::Error>,
    link: Link<'a>,
    journal: Journal,
    policy: RefCell<Policy>,
    roots: RefCell<Roots>,
    checkouts: RefCell<Checkouts>,
    agenda: RefCell<Agenda>,
    watches: RefCell<Watches>,
    history_budget: capture::Budget,
    patrol: patrol::Calls,
}

/// Works until `stop`, and then hands back its jobs and says that it has gone.
pub async fn run(settings: Settings<'_>, stop: impl Future<Output = ()>) {
    let Settings { home, policy, client, connect, is_watching, watch_limit, reader_arguments } =
        settings;
    let (signal, signals) = mpsc::unbounded_channel();
    let watches = if is_watching { Watches::start(signal, watch_limit) } else { Watches::off() };
    let worker = Worker {
        cache: home.cache(),
        is_watching,
        reader_arguments,
        hooks: MachineHooks::new(&home),
        link: Link::new(client, connect),
        journal: Journal::default(),
        policy: policy.into(),
        roots: Roots::new(&home).into(),
        checkouts: RefCell::default(),
        agenda: RefCell::default(),
        watches: watches.into(),
        history_budget: capture::Budget::default(),
        patrol: patrol::Calls::default(),
        home,
    };
    let (announce_stop, stopping) = watch::channel(false);
    let work = async {
        roots::check(&worker).await;
        tokio::join!(
            roots::follow_home(&worker),
            roots::follow_disk(&worker),
            capture::run(&worker),
            report::keep_in_touch(&worker),
            watcher::run(&worker, signals),
            hooks::run(&worker),
            watcher::poll(&worker),
            sweep::run(&worker),
            patrol::run(&worker),
            twin::run(&worker),
        )
    };
    let until_stopped = async {
        tokio::select! {
            _ = work => {}
            () = stop => {}
        }
        announce_stop.send_replace(true);
    };
    tokio::join!(until_stopped, jobs::run(&worker, stopping));
    report::say_goodbye(&worker).await;
    tracing::info!("Stopped");
}

/// Runs blocking work off the worker's one thread.
async fn apart<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(done) => done,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        Err(_) => std::future::pending().await,
    }
}
