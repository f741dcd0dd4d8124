//! A home's one worker, wherever it was started.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::log::{self, Bookmark};
use crate::process::{self, Process};
use crate::{Error, Home, HomeLock, TokenFile, environment, files};

const LOCK_FILE: &str = "worker.lock";
/// Apart from the lock, since Windows lets nobody read a locked file.
const RECORD_FILE: &str = "worker.json";
/// The worker of `up` runs as `hangar watch --home HOME --detached`. It is recognised by these
/// arguments, so every later release must know them.
const DETACHED_FLAG: &str = "--detached";

/// A command that asks whether a worker runs holds the lock for a moment.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);
const START_PATIENCE: Duration = Duration::from_secs(60);
const STOP_PATIENCE: Duration = Duration::from_secs(15);

/// The sole right to be a home's worker. It ends when dropped, or with the process.
#[derive(Debug)]
pub struct WorkerLock {
    _file: File,
}

/// What the holder of the lock says of itself. Without the lock, it tells of a worker that died.
#[derive(Serialize, Deserialize)]
struct Record {
    pid: u32,
    started_by: Starter,
    build: String,
    connection: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Starter {
    Up,
    Service,
    /// `hangar watch`, typed or scripted.
    #[serde(other)]
    Hand,
}

pub fn log_path(home: &Home) -> PathBuf {
    home.path().join("worker.log")
}

/// A background worker's first step: leaves the terminal's session, and keeps its log in bounds.
pub fn detach(home: &Home) {
    process::leave_session();
    log::keep_trimmed(log_path(home));
}

impl Home {
    /// Creates the home if need be, and makes this process its worker.
    pub fn lock_worker(&self) -> Result<WorkerLock, Error> {
        self.claim()?;
        let file = files::open_append(&self.path().join(LOCK_FILE))?.into_file();
        let try_lock = || files::try_lock(&file);
        process::poll(LOCK_PATIENCE, try_lock).ok_or_else(|| Error::WorkerRunning {
            home: self.path().into(),
            pid: record(self).map(|record| record.pid),
        })??;

        let started_by = if env::args_os().any(|argument| argument == DETACHED_FLAG) {
            Starter::Up
        } else if environment::is_service() {
            log::keep_trimmed(log_path(self));
            Starter::Service
        } else {
            Starter::Hand
        };
        let (pid, build) = (std::process::id(), process::build());
        let record = Record { pid, started_by, build, connection: connection(self) };
        files::write_json(&self.path().join(RECORD_FILE), &record)?;
        Ok(WorkerLock { _file: file })
    }
}

/// A home's running worker.
pub struct Worker {
    process: Process,
    /// None for one that is still starting, or whose home was deleted.
    record: Option<Record>,
}

impl Worker {
    pub fn find(home: &Home) -> Result<Option<Self>, Error> {
        if let Some(record) = record(home).filter(|_| is_locked(home))
            && let Some(process) = Process::with_id(record.pid)?
            && process.arguments.iter().any(|argument| argument == "watch")
        {
            return Ok(Some(Self { process, record: Some(record) }));
        }
        let detached = Process::all()?.into_iter().find(|process| {
            matches!(&process.arguments[..], [_, command, _, folder, flag]
                if command == "watch" && flag == DETACHED_FLAG && process.serves(home, folder))
        });
        Ok(detached.map(|process| Self { process, record: None }))
    }

    /// Starts this binary as the worker, and returns once the home has one.
    pub fn start(home: &Home, _: &HomeLock) -> Result<Self, Error> {
        let mut command = command(home)?;
        let bookmark = Bookmark::at_end(&log_path(home));
        let mut child = command.arg(DETACHED_FLAG).spawn()?;
        let started = process::poll(START_PATIENCE, || {
            let has_exited = !matches!(child.try_wait(), Ok(None));
            let worker = Self::holding_the_lock(home);
            (has_exited || worker.is_some()).then_some(worker)
        });
        if let Some(worker) = started.flatten() {
            process::let_run(child);
            return Ok(worker);
        }
        child.kill()?;
        child.wait()?;
        Err(Error::WorkerFailed { log: log_path(home), output: log::excerpt(&bookmark.added()) })
    }

    /// Whether the last worker was that of `up`, and ended though no command had stopped it.
    pub(crate) fn has_died(home: &Home) -> bool {
        record(home).is_some_and(|record| record.started_by == Starter::Up) && !is_locked(home)
    }

    pub(crate) fn holding_the_lock(home: &Home) -> Option<Self> {
        let worker = is_locked(home).then(|| Self::find(home).ok())??;
        worker.filter(|worker| worker.record.is_some())
    }

    pub fn pid(&self) -> u32 {
        self.process.pid
    }

    pub fn started_by(&self) -> Starter {
        self.record.as_ref().map_or(Starter::Up, |record| record.started_by)
    }

    /// Whether it runs the binary that this process does.
    pub fn is_current_build(&self) -> bool {
        self.record.as_ref().is_none_or(|record| record.build == process::build())
    }

    /// What sets it apart from a worker that was started now in the same way, if anything.
    pub fn difference(&self, home: &Home) -> Option<String> {
        let Some(record) = &self.record else { return Some("it has lost its home".into()) };
        if !self.is_current_build() {
            return Some("the hangar program has changed".into());
        }
        let mut after_flag = self.process.arguments.iter().skip_while(|word| *word != "--home");
        let named = after_flag.nth(1).filter(|_| record.started_by != Starter::Hand);
        if named.is_some_and(|named| !files::is_same(named.as_ref(), home.path())) {
            return Some("its home has moved".into());
        }
        if record.connection != connection(home) {
            return Some("its server or its token has changed".into());
        }
        // Only the worker of `up` takes its environment from whoever runs the command.
        let mut names = environment::KEPT.iter().filter(|_| record.started_by == Starter::Up);
        let changed = names.find(|name| self.process.variable(name) != environment::value(name))?;
        Some(format!("{changed} has changed"))
    }

    /// Lets it tell the server that it is leaving, and returns once it has exited. Tells whether
    /// there was such a worker.
    pub fn stop_if_started_by(
        starter: Starter,
        home: &Home,
        lock: &HomeLock,
    ) -> Result<bool, Error> {
        let found = Self::find(home)?.filter(|worker| worker.started_by() == starter);
        if let Some(worker) = &found {
            // A job that is cut short goes back to the queue, and the next start catches up.
            worker.process.end("The worker", STOP_PATIENCE)?;
            // A process loses its arguments a moment before its lock.
            process::poll(LOCK_PATIENCE, || (!is_locked(home)).then_some(()));
        }
        if starter == Starter::Up {
            Self::forget_if_dead(home, lock)?;
        }
        Ok(found.is_some())
    }

    /// After this the keeper does not start it again.
    pub(crate) fn forget_if_dead(home: &Home, _: &HomeLock) -> io::Result<()> {
        match Self::has_died(home) {
            true => files::remove_if_present(&home.path().join(RECORD_FILE)),
            false => Ok(()),
        }
    }
}

/// `hangar watch --home HOME`, out of sight, writing to the log.
pub(crate) fn command(home: &Home) -> io::Result<Command> {
    let log = log_path(home);
    log::trim(&log)?;
    let mut command = process::in_background(home, &log)?;
    command.args(["watch", "--home"]).arg(home.path());
    for name in environment::WITHHELD {
        command.env_remove(name);
    }
    command.envs(environment::rewritten());
    Ok(command)
}

fn record(home: &Home) -> Option<Record> {
    files::read_json(&home.path().join(RECORD_FILE)).ok()?
}

fn is_locked(home: &Home) -> bool {
    let file = File::open(home.path().join(LOCK_FILE));
    file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// A digest of the server, the token and the certificate that a worker would start with.
fn connection(home: &Home) -> String {
    let file = |path: PathBuf| files::read_text(&path).ok().flatten();
    let parts = [
        home.server_url().ok().flatten(),
        file(home.token_path(TokenFile::Machine)),
        file(home.ca_path()),
    ];
    hex::encode(&Sha256::digest(parts.map(Option::unwrap_or_default).join("\n"))[..8])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_home_has_one_worker_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::locate(Some(folder.path().join("home"))).unwrap();
        let first = home.lock_worker().unwrap();
        let refused = home.lock_worker().unwrap_err().to_string();
        assert!(refused.contains(&format!("process {}", std::process::id())), "{refused}");
        drop(first);
        home.lock_worker().unwrap();
        assert!(home.is_hidden_from_git() && !home.exists());
    }
}
