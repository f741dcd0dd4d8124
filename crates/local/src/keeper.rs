//! The process that starts the database, the server or the worker of `up` again when it dies.
//!
//! It is apart from the three because it alone may hold all that they were started with: the worker
//! runs projects' commands, and is never told the database's address.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, thread};

use hangar_api::access::Secret;

use crate::postgres::DATABASE;
use crate::process::{self, Process};
use crate::server::{self, Server};
use crate::service::Service;
use crate::worker::Worker;
use crate::{Error, Home, HomeLock, Notify, environment, files, log};

/// It runs as `hangar <COMMAND> --home HOME`, and is recognised by these arguments, so every later
/// release must know them.
pub const COMMAND: &str = "keep-running";

const BETWEEN_LOOKS: Duration = Duration::from_secs(2);
/// After each start the pause doubles, so that what keeps dying is not started without rest.
const LONGEST_PAUSE: Duration = Duration::from_secs(32);
const STOP_PATIENCE: Duration = Duration::from_secs(5);

/// Leaves one running with this process's variables, in place of any other.
pub fn start(home: &Home, database: &Secret, lock: &HomeLock) -> Result<(), Error> {
    stop(home, lock)?;
    // One from before a reboot is for `up` to replace, once its scan is done.
    Worker::forget_if_dead(home, lock)?;
    let mut command = process::in_background(home, &server::log_path(home))?;
    command.args([COMMAND, "--home"]).arg(home.path());
    command.env("DATABASE_URL", database.expose()).env_remove("HANGAR_TOKEN");
    command.envs(environment::rewritten());
    process::let_run(command.spawn()?);
    Ok(())
}

pub fn is_running(home: &Home) -> Result<bool, Error> {
    Ok(!find(home)?.is_empty())
}

/// It starts things only under the lock, so it is never stopped halfway through a start.
pub fn stop(home: &Home, _: &HomeLock) -> Result<(), Error> {
    find(home)?.iter().try_for_each(|found| found.end("The keeper", STOP_PATIENCE))
}

fn find(home: &Home) -> Result<Vec<Process>, Error> {
    let is_keeper = |process: &Process| {
        matches!(&process.arguments[..], [_, command, _, folder]
            if command == COMMAND && process.serves(home, folder))
    };
    Ok(Process::all()?.into_iter().filter(is_keeper).collect())
}

/// Returns once the home has been moved or deleted, or there is no program left to start.
pub fn run(home: &Home, database: &Secret, notify: Notify) -> Result<(), Error> {
    process::leave_session();
    let (program, build) = (env::current_exe()?, process::build());
    let mut keeper = Keeper { home, database, notify, program, build, server: None };
    let mut pause = BETWEEN_LOOKS;
    loop {
        thread::sleep(pause);
        // Another home may have taken its path, and `stop` would not know this keeper for its own.
        if !home.exists() || !files::is_same(Path::new("."), home.path()) {
            return Ok(());
        }
        pause = match keeper.look() {
            Ok(Found::AllWell) => BETWEEN_LOOKS,
            Ok(Found::Restarted) => LONGEST_PAUSE.min(pause * 2),
            Ok(Found::AnotherProgram) => {
                notify(
                    "A part of Hangar has stopped, and its program was replaced. Run `hangar up`",
                );
                return Ok(());
            }
            Err(error) => {
                // The server trims it, but may be what cannot start.
                log::trim(&server::log_path(home)).ok();
                notify(&format!("{error}. {}", error.hint()));
                LONGEST_PAUSE
            }
        };
    }
}

enum Found {
    AllWell,
    Restarted,
    AnotherProgram,
}

struct Keeper<'a> {
    home: &'a Home,
    database: &'a Secret,
    notify: Notify<'a>,
    /// Where it was at the start: an installer may move it aside.
    program: PathBuf,
    build: String,
    /// Remembered, since finding it takes a look at every process.
    server: Option<Server>,
}

impl Keeper<'_> {
    fn look(&mut self) -> Result<Found, Error> {
        if !(self.lacks_database()? || self.lacks_server()? || self.lacks_worker()) {
            return Ok(Found::AllWell);
        }
        // Whoever holds the home may be stopping or replacing one of them.
        let (Some(lock), Some(config)) = (self.home.try_lock()?, self.home.config()?) else {
            return Ok(Found::AllWell);
        };
        // Another release would upgrade the catalog, which is for the owner to ask.
        if process::build_at(&self.program) != self.build {
            return Ok(Found::AnotherProgram);
        }
        if self.lacks_database()? {
            (self.notify)("The database has stopped; starting it again");
            self.home.cluster().start(self.notify)?;
        }
        if self.lacks_server()? {
            (self.notify)("The server has stopped; starting it again");
            server::check_port(config.port)?;
            self.server = Some(Server::start(self.home, &config, self.database, &lock)?);
        }
        if self.lacks_worker() {
            (self.notify)("The worker has stopped; starting it again");
            Worker::start(self.home, &lock)?;
        }
        Ok(Found::Restarted)
    }

    fn lacks_database(&self) -> Result<bool, Error> {
        let cluster = self.home.cluster();
        Ok(cluster.url(DATABASE)?.as_ref() == Some(self.database) && cluster.pid()?.is_none())
    }

    fn lacks_server(&mut self) -> Result<bool, Error> {
        if !self.server.as_ref().is_some_and(Server::is_running) {
            self.server = Server::find(self.home)?;
        }
        Ok(self.server.is_none())
    }

    fn lacks_worker(&self) -> bool {
        Worker::has_died(self.home) && Service::installed(self.home).is_none()
    }
}
