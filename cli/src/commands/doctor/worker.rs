//! Checks of the worker, its service and the folders that it watches.

use std::path::Path;
use std::{env, fs, io};

use hangar_api::watch::{MachineWatch, RootState, WatcherState};
use hangar_client::Client;
use hangar_local::service::Service;
use hangar_local::worker::{self, Starter, Worker};
use hangar_local::{Config, Home};

use super::{Checked, RUN_UP, Report, failed, ok, warning};
use crate::commands::machine::state::{self, WorkerState};
use crate::failure::Failure;
use crate::views::words::{count, shown};

const INSTALL: &str = "Run `hangar service install`";

impl Report {
    /// `client` holds the machine's token, if the server accepts it.
    pub(super) async fn examine_worker(
        &mut self,
        home: &Home,
        config: &Config,
        client: Option<&Client>,
    ) -> Result<(), Failure> {
        let running = Worker::find(home)?;
        let service = Service::installed(home);
        if let Some(service) = &service {
            self.add("service", installed(service, running.as_ref()));
        }
        if config.server_url().is_some() && (running.is_some() || service.is_none()) {
            self.add("worker", process(home, config, running.as_ref()));
        }
        let mut reported = None;
        if let Some(client) = client.filter(|_| running.is_some()) {
            // A machine's token is shown only its own machine.
            let overview = client.watch().await;
            reported = overview.ok().and_then(|mut all| all.machines.pop()).filter(|it| it.online);
            let log = service.as_ref().map_or_else(|| shown(&worker::log_path(home)), Service::log);
            self.add("watcher", watcher(reported.as_ref(), &log));
        }
        for root in &config.roots {
            self.add("folder", readable(root, reported.as_ref()));
        }
        if config.joined.is_some() && config.roots.is_empty() {
            self.add("folder", warning("None is watched", "See `hangar machine suggest-roots`"));
        }
        Ok(())
    }
}

fn installed(service: &Service, running: Option<&Worker>) -> Checked {
    let name = service.name();
    match running.map(Worker::started_by) {
        None => failed(
            format!("{name} is installed, but not running"),
            format!("See `{}`; `hangar service install` starts it again", service.log()),
        ),
        Some(Starter::Service) if service.lingers() == Some(false) => warning(
            format!("{name} stops when you log out, since linger is off"),
            format!("Run `{}`", Service::linger_command()),
        ),
        Some(Starter::Service) => ok(format!("{name} is running")),
        Some(_) => warning(format!("{name} waits for another worker to stop"), "Stop that one"),
    }
}

fn process(home: &Home, config: &Config, running: Option<&Worker>) -> Checked {
    let Some(running) = running else {
        let joined = format!("{INSTALL}, or keep `{}` running", state::watch_command(home));
        let hint = if config.joined.is_some() { &joined } else { RUN_UP };
        return warning("Not running, so the catalog falls behind", hint);
    };
    if running.is_current_build() {
        return ok(WorkerState::text(Some(&running.into())).replacen('r', "R", 1));
    }
    let hint = match running.started_by() {
        Starter::Up => RUN_UP,
        Starter::Service => INSTALL,
        Starter::Hand => "Restart `hangar watch`",
    };
    warning("It runs another build of hangar than this one", hint)
}

fn watcher(reported: Option<&MachineWatch>, log: &str) -> Checked {
    let Some(MachineWatch { watcher, .. }) = reported else {
        return warning("The server has not heard from the worker", format!("See `{log}`"));
    };
    let (checkouts, polled) = (watcher.checkouts, watcher.polled);
    let slow = || {
        let cause = watcher.cause.as_deref().unwrap_or("no cause was given");
        format!("{polled} of {checkouts} checkouts are polled, which is slower: {cause}")
    };
    match watcher.state {
        WatcherState::Off => ok("Off, as HANGAR_WATCH=0 asks; the worker only takes jobs"),
        WatcherState::CatchingUp => ok("Catching up"),
        WatcherState::Watching | WatcherState::Other => {
            ok(format!("Following {}", count(checkouts, "checkout")))
        }
        WatcherState::OverLimit if cfg!(target_os = "linux") => warning(
            slow(),
            "Raise `fs.inotify.max_user_watches` with sysctl, and restart the worker",
        ),
        WatcherState::OverLimit | WatcherState::Failed => warning(slow(), format!("See `{log}`")),
    }
}

/// The system may forbid the worker what it allows this terminal, and the other way round.
fn readable(root: &Path, reported: Option<&MachineWatch>) -> Checked {
    let path = shown(root);
    let mut roots = reported.into_iter().flat_map(|machine| &machine.roots);
    let for_worker = roots.find(|it| Path::new(&it.path) == root).map(|it| it.state);
    let remove = "remove it with `hangar machine remove-root`";
    match (fs::read_dir(root), for_worker) {
        (_, Some(RootState::Forbidden)) => {
            failed(format!("The worker may not read {path}"), format!("{}, or {remove}", grant()))
        }
        (Ok(_), Some(RootState::Missing)) => warning(
            format!("{path} is here, but was missing when the worker last looked"),
            "If that lasts, the drive is mounted only for this session",
        ),
        (Ok(_), _) => ok(path),
        (Err(_), Some(RootState::Readable)) => {
            ok(format!("{path}, which only the worker can read"))
        }
        (Err(error), _) => {
            let is_forbidden = error.kind() == io::ErrorKind::PermissionDenied;
            let step = if is_forbidden { grant() } else { "Bring it back".into() };
            warning(format!("{path} cannot be read: {error}"), format!("{step}, or {remove}"))
        }
    }
}

fn grant() -> String {
    if !cfg!(target_os = "macos") {
        return "Make it readable for this account".into();
    }
    let program = env::current_exe().unwrap_or_else(|_| "hangar".into());
    format!(
        "In System Settings > Privacy & Security > Full Disk Access, add `{}`, and run `hangar \
         service install`",
        program.display()
    )
}
