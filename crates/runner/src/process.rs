//! One child process, and all that it starts.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::log::Log;

/// Every process of a run inherits this, with the run's id, even one that leaves its group.
pub const MARK: &str = "HANGAR_RUN";
const TICK: Duration = Duration::from_millis(20);
const LAST_OUTPUT_PATIENCE: Duration = Duration::from_secs(1);
const ANSWER_PATIENCE: Duration = Duration::from_secs(60);
/// Those that are being killed may still start others.
const MOST_ROUNDS: usize = 50;

pub struct Running {
    child: Child,
    log: Arc<Mutex<Log>>,
    /// Hangs up when the output has ended.
    output: mpsc::Receiver<()>,
}

impl Running {
    pub fn start(mut command: Command, log: Log) -> io::Result<Self> {
        let (mut reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000); // No window.
        let (child, log) = (command.spawn()?, Arc::new(Mutex::new(log)));
        let ((open, output), shared) = (mpsc::channel(), log.clone());
        thread::spawn(move || {
            let (_open, mut buffer) = (open, [0; 16 << 10]);
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                shared.lock().unwrap_or_else(PoisonError::into_inner).add(&buffer[..length]);
            }
        });
        Ok(Self { child, log, output })
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// None if it still runs after `patience`.
    pub fn wait(&mut self, patience: Duration) -> io::Result<Option<ExitStatus>> {
        let deadline = Instant::now() + patience;
        loop {
            let status = self.child.try_wait()?;
            if status.is_some() || Instant::now() >= deadline {
                return Ok(status);
            }
            thread::sleep(TICK);
        }
    }

    /// Kills what is left of it, and takes the last of its output.
    pub fn end(&mut self, run: Option<&str>) {
        kill_group(self.child.id());
        self.child.kill().ok();
        self.child.wait().ok();
        run.inspect(|run| kill_marked(run));
        self.output.recv_timeout(LAST_OUTPUT_PATIENCE).ok();
    }
}

/// What a quick command printed or, if it failed, its last line.
pub fn ask(command: Command) -> Result<String, String> {
    let mut running = Running::start(command, Log::default()).map_err(|error| error.to_string())?;
    let status = running.wait(ANSWER_PATIENCE).ok().flatten();
    running.end(None);
    let said = running.log().text();
    match status {
        Some(status) if status.success() => Ok(said),
        Some(status) => {
            let cause = said.lines().find(|line| line.starts_with("ERROR"));
            Err(cause.or(said.trim().lines().last()).map_or(status.to_string(), str::to_owned))
        }
        None => Err("it did not answer within a minute".to_owned()),
    }
}

/// Kills a process that leads its own group, and the rest of that group.
pub fn kill_group(leader: u32) {
    #[cfg(unix)]
    if let Ok(group) = i32::try_from(leader) {
        use nix::sys::signal::{Signal, killpg};
        killpg(nix::unistd::Pid::from_raw(group), Signal::SIGKILL).ok();
    }
    #[cfg(windows)]
    Command::new("taskkill").args(["/T", "/F", "/PID", &leader.to_string()]).output().ok();
}

/// All but the caller.
pub fn kill_marked(run: &str) {
    let mark = format!("{MARK}={run}");
    let details = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always).without_tasks();
    for _ in 0..MOST_ROUNDS {
        let Ok(mut system) = System::new() else { return };
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        let marked = system
            .processes()
            .values()
            .filter(|it| it.pid().as_u32() != std::process::id())
            .filter(|it| it.environ().iter().any(|entry| *entry == *mark));
        if marked.filter(|process| process.kill()).count() == 0 {
            return;
        }
        thread::sleep(TICK);
    }
}
