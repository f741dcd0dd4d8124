//! Finding, ending and detaching processes.
//!
//! A process id alone proves nothing, since the system reuses it. Callers judge a [`Process`] by
//! its arguments.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, UNIX_EPOCH};
use std::{env, io};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, Signal, System, UpdateKind};

use crate::{Error, Home, files};

/// A live process. What the system keeps from this account is empty.
pub struct Process {
    pub pid: u32,
    pub arguments: Vec<OsString>,
    pub folder: Option<PathBuf>,
}

impl Process {
    pub fn all() -> io::Result<Vec<Self>> {
        Self::read(ProcessesToUpdate::All)
    }

    pub fn with_id(pid: u32) -> io::Result<Option<Self>> {
        Ok(Self::read(ProcessesToUpdate::Some(&[Pid::from_u32(pid)]))?.pop())
    }

    fn read(which: ProcessesToUpdate) -> io::Result<Vec<Self>> {
        let details = ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always);
        let system = snapshot(which, details)?;
        let processes = system.processes().values().map(|process| Self {
            pid: process.pid().as_u32(),
            arguments: process.cmd().to_vec(),
            folder: process.cwd().map(PathBuf::from),
        });
        // One that has exited and awaits its parent has no arguments.
        Ok(processes.filter(|process| !process.arguments.is_empty()).collect())
    }

    /// The value that a variable had when the process started.
    pub fn variable(&self, name: &str) -> Option<String> {
        self.inspect(|process| {
            let mut entries =
                process.environ().iter().filter_map(|it| it.to_str()?.split_once('='));
            // Windows spells `PATH` as `Path`.
            let is_it =
                |key: &str| key == name || (cfg!(windows) && key.eq_ignore_ascii_case(name));
            entries.find(|(key, _)| is_it(key)).map(|(_, value)| value.to_owned())
        })?
    }

    /// Whether one that was started in a home, and given it as the argument `named`, is `home`'s.
    pub fn serves(&self, home: &Home, named: &OsStr) -> bool {
        // Its working folder follows a home that was moved, and is gone with one that was deleted.
        match &self.folder {
            Some(working) if working.exists() => files::is_same(working, home.path()),
            _ => Path::new(named) == home.path(),
        }
    }

    /// Asks it to finish, kills it if it will not, and returns once it has exited.
    pub fn end(&self, what: &'static str, patience: Duration) -> Result<(), Error> {
        self.terminate();
        if !self.exits_within(patience) {
            self.kill();
            if !self.exits_within(patience) {
                return Err(Error::StillRunning { what, pid: self.pid });
            }
        }
        Ok(())
    }

    /// Asks it to finish. Windows has no such request, so there it is killed.
    pub fn terminate(&self) {
        self.inspect(|process| process.kill_with(Signal::Term).unwrap_or_else(|| process.kill()));
    }

    #[cfg(unix)]
    pub fn interrupt(&self) {
        self.inspect(|process| process.kill_with(Signal::Interrupt));
    }

    pub fn kill(&self) {
        self.inspect(sysinfo::Process::kill);
    }

    pub fn is_running(&self) -> bool {
        self.inspect(|_| ()).is_some()
    }

    pub fn exits_within(&self, patience: Duration) -> bool {
        poll(patience, || (!self.is_running()).then_some(())).is_some()
    }

    /// Runs `look` if the id still stands for this process.
    fn inspect<T>(&self, look: impl FnOnce(&sysinfo::Process) -> T) -> Option<T> {
        let pid = Pid::from_u32(self.pid);
        let details = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
        let system = snapshot(ProcessesToUpdate::Some(&[pid]), details).ok()?;
        system.process(pid).filter(|process| process.cmd() == self.arguments).map(look)
    }
}

fn snapshot(which: ProcessesToUpdate, details: ProcessRefreshKind) -> io::Result<System> {
    let unlisted = |error| io::Error::other(format!("failed to list processes: {error}"));
    let mut system = System::new().map_err(unlisted)?;
    let details = details.with_cmd(UpdateKind::Always).without_tasks();
    system.refresh_processes_specifics(which, true, details);
    Ok(system)
}

/// Tells one build of this program from the next: a build from source changes only the date.
pub fn build() -> String {
    build_at(&env::current_exe().unwrap_or_default())
}

pub fn build_at(program: &Path) -> String {
    let modified = program.metadata().and_then(|metadata| metadata.modified());
    let age = modified.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    format!("{}+{}", hangar_api::VERSION, age.unwrap_or_default().as_millis())
}

/// Calls `attempt` until it gives a value or `patience` runs out.
pub fn poll<T>(patience: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + patience;
    loop {
        let outcome = attempt();
        if outcome.is_some() || Instant::now() >= deadline {
            return outcome;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// This program, to run out of sight: in the home, writing to `log`, and with no pipe of ours.
pub fn in_background(home: &Home, log: &Path) -> io::Result<Command> {
    let output = files::open_append(log)?.into_file();
    let mut command = Command::new(env::current_exe()?);
    command.current_dir(home.path());
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
    #[cfg(windows)]
    hide_console(&mut command);
    withhold_inherited_files();
    Ok(command)
}

/// Leaves a child to itself, and clears it from the process table if this process outlives it.
pub fn let_run(mut child: std::process::Child) {
    std::thread::spawn(move || child.wait());
}

/// Lets this process outlive its terminal.
pub fn leave_session() {
    // This fails only in a process that someone started by hand, which may keep its terminal.
    #[cfg(unix)]
    let _ = nix::unistd::setsid();
}

/// Keeps the files that this process inherited from its children. A background child that held
/// a pipe open would keep whoever reads it waiting for ever.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call takes a descriptor that nothing here owns")]
pub fn withhold_inherited_files() {
    use nix::libc::{F_SETFD, FD_CLOEXEC, fcntl};

    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let descriptors = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    for descriptor in descriptors.filter(|&descriptor| descriptor > 2) {
        // SAFETY: setting this flag touches no memory, and fails harmlessly on a closed descriptor.
        unsafe { fcntl(descriptor, F_SETFD, FD_CLOEXEC) };
    }
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot yet stop handle inheritance")]
pub fn withhold_inherited_files() {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    for handle in
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()]
    {
        // SAFETY: clearing this flag touches no memory, and fails harmlessly on a null handle.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// Gives a child a hidden console of its own, so that it outlives the terminal. On Unix the child
/// does the same for itself, by starting a session.
#[cfg(windows)]
pub fn hide_console(command: &mut Command) {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let flags = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
    std::os::windows::process::CommandExt::creation_flags(command, flags);
}
