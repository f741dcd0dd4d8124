//! This machine's settings and its worker, as several commands show them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use hangar_api::jobs::JobClass;
use hangar_api::scan::Os;
use hangar_catalog::shell::Shell;
use hangar_local::service::Service;
use hangar_local::worker::{Starter, Worker};
use hangar_local::{Config, Home, HomeLock, Policy};
use serde::Serialize;

use crate::failure::Failure;
use crate::terminal::{self, Tone, notify};
use crate::views::words::{local_path, shown};

#[derive(Serialize)]
pub struct MachineState {
    /// The name that the joined server gave it, or else the host's.
    name: String,
    home: String,
    /// Null until `up` or `login` has run.
    server: Option<String>,
    /// Whether that server is another's, and not the one that `up` runs here.
    joined: bool,
    roots: Vec<PathBuf>,
    classes: BTreeSet<JobClass>,
    editor: Option<String>,
    rescue_folder: Option<PathBuf>,
    /// Null if none runs.
    worker: Option<WorkerState>,
}

#[derive(Serialize)]
pub struct WorkerState {
    pid: u32,
    started_by: Starter,
}

impl MachineState {
    pub fn read(home: &Home) -> Result<Self, Failure> {
        let config = home.config()?.unwrap_or_else(Config::blank);
        let Policy { roots, classes, editor, rescue_folder, .. } = config.policy();
        Ok(Self {
            server: config.server_url(),
            joined: config.joined.is_some(),
            name: config.joined.map_or_else(hangar_local::machine_name, |joined| joined.machine),
            home: home.path().display().to_string(),
            roots,
            classes,
            editor,
            rescue_folder,
            worker: WorkerState::read(home)?,
        })
    }

    pub fn text(&self) -> String {
        let or = |text: String, none: &str| Some(if text.is_empty() { none.into() } else { text });
        let roots: Vec<_> = self.roots.iter().map(|root| shown(root)).collect();
        let classes: Vec<_> = self.classes.iter().map(JobClass::to_string).collect();
        let server = self.server.clone().unwrap_or_default();
        let rescue_folder = self.rescue_folder.as_deref().map(shown).unwrap_or_default();
        terminal::fields(
            Tone::Strong.paint(&self.name),
            [
                (
                    "Server",
                    or(server, "none; `hangar up` starts one, and `hangar setup` joins one"),
                ),
                ("Home", Some(local_path(&self.home))),
                (
                    "Folders",
                    or(roots.join(", "), "none; add one with `hangar machine add-root FOLDER`"),
                ),
                ("Classes", or(classes.join(", "), "none")),
                ("Editor", or(self.editor.clone().unwrap_or_default(), "not chosen")),
                ("Rescues", or(rescue_folder, "no folder chosen")),
                ("Worker", Some(WorkerState::text(self.worker.as_ref()))),
            ],
        )
    }
}

impl From<&Worker> for WorkerState {
    fn from(worker: &Worker) -> Self {
        Self { pid: worker.pid(), started_by: worker.started_by() }
    }
}

impl WorkerState {
    pub fn read(home: &Home) -> Result<Option<Self>, Failure> {
        Ok(Worker::find(home)?.as_ref().map(Self::from))
    }

    pub fn text(state: Option<&Self>) -> String {
        let Some(Self { pid, started_by }) = state else { return "not running".into() };
        let starter = match started_by {
            Starter::Up => "`hangar up`",
            Starter::Service => "the service",
            Starter::Hand => "`hangar watch`",
        };
        format!("running as process {pid}, started by {starter}")
    }
}

/// The line that runs this home's worker in a terminal.
pub fn watch_command(home: &Home) -> String {
    if home.is_default() {
        return "hangar watch".into();
    }
    let folder = Shell::from(Os::current()).argument(&home.path().to_string_lossy());
    format!("hangar watch --home {folder}")
}

/// Puts an outdated worker right, as far as its starter allows: that of `up` is only stopped.
pub fn retire_outdated_worker(home: &Home, lock: &HomeLock) -> Result<(), Failure> {
    let Some(worker) = Worker::find(home)? else { return Ok(()) };
    let Some(difference) = worker.difference(home) else { return Ok(()) };
    match (worker.started_by(), Service::installed(home)) {
        (Starter::Up, _) => {
            notify(&format!("Replacing the worker, since {difference}"));
            Worker::stop_if_started_by(Starter::Up, home, lock)?;
        }
        (Starter::Service, Some(service)) => {
            notify(&format!("Restarting the service, since {difference}"));
            service.restart(lock)?;
            service.await_worker();
        }
        _ if !worker.is_current_build() => notify(&format!(
            "Restart `hangar watch` (process {}), since {difference}",
            worker.pid()
        )),
        // It finds the new address or token by itself, once the old one fails.
        _ => {}
    }
    Ok(())
}

/// Stops a worker that no manager would restart. It must not go on taking jobs from a server that
/// this machine has left, under the classes that are allowed to the next.
pub fn stop_unmanaged_worker(home: &Home, lock: &HomeLock) -> Result<(), Failure> {
    Worker::stop_if_started_by(Starter::Up, home, lock)?;
    if Worker::stop_if_started_by(Starter::Hand, home, lock)? {
        notify("Stopped the worker that `hangar watch` had started");
    }
    Ok(())
}
