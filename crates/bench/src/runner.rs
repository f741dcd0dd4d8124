//! Runs programs in a clean environment, and times them.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Instant;
use std::{env, thread};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;

const INHERITED: [&str; 3] = ["PATH", "PATHEXT", "SYSTEMROOT"];
/// Nothing that is timed may use the network.
const OFFLINE: [(&str, &str); 4] = [
    ("HANGAR_OFFLINE", "1"),
    ("GIT_NO_LAZY_FETCH", "1"),
    ("SYFT_CHECK_FOR_APP_UPDATE", "false"),
    ("SYFT_GOLANG_USE_PACKAGES_LIB", "false"),
];

pub struct Runner {
    _scratch: TempDir,
    pub home: PathBuf,
    pub cores: usize,
}

/// How long some commands took together, and what each printed.
pub struct Lap {
    pub seconds: f64,
    pub outputs: Vec<String>,
}

impl Runner {
    pub fn new() -> Result<Self> {
        let scratch = tempfile::tempdir().context("A scratch folder could not be made")?;
        let home = dunce::canonicalize(scratch.path())?;
        // Under root, a catalog's database runs as another account.
        #[cfg(unix)]
        fs::set_permissions(&home, std::os::unix::fs::PermissionsExt::from_mode(0o711))?;
        Ok(Self { _scratch: scratch, home, cores: thread::available_parallelism()?.get() })
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(OFFLINE).current_dir(&self.home).stdin(Stdio::null());
        command.envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.envs(["HOME", "USERPROFILE", "TEMP"].map(|name| (name, &self.home)));
        command
    }

    pub fn git(&self, repository: &Path, arguments: &str) -> Command {
        let mut git = self.command("git");
        git.arg("-C").arg(repository).args(arguments.split(' '));
        git
    }

    /// The first line that `program --version` prints. None if it is not installed.
    pub fn version(&self, program: &str) -> Option<String> {
        let said = self.command(program).arg("--version").output().ok()?.stdout;
        Some(String::from_utf8_lossy(&said).lines().next()?.to_owned())
    }

    /// Runs the commands, one per core at a time. Fails if any does.
    pub fn time(&self, commands: impl IntoIterator<Item = Command>) -> Result<Lap> {
        self.time_accepting(&[0], commands)
    }

    /// The same for a command that exits with 1 to say what it found.
    pub fn time_finder(&self, command: Command) -> Result<Lap> {
        self.time_accepting(&[0, 1], [command])
    }

    fn time_accepting(
        &self,
        codes: &[i32],
        commands: impl IntoIterator<Item = Command>,
    ) -> Result<Lap> {
        // Given a null device, some tools stop early; a pipe would time its reader too.
        let folder = tempfile::tempdir_in(&self.home)?;
        let file = |number: usize, stream| folder.path().join(format!("{number}.{stream}"));
        let commands: Vec<_> = commands.into_iter().collect();
        let numbers = 0..commands.len();
        for number in numbers.clone() {
            File::create(file(number, "out"))?;
            File::create(file(number, "err"))?;
        }
        let queue = Mutex::new(commands.into_iter().enumerate());
        let next = || queue.lock().ok()?.next();
        let work = || -> Result<()> {
            while let Some((number, mut command)) = next() {
                let open = |stream| File::options().write(true).open(file(number, stream));
                let status = command.stdout(open("out")?).stderr(open("err")?).status();
                let status =
                    status.with_context(|| format!("`{}` did not start", line(&command)))?;
                let said = || text(&file(number, "err")).unwrap_or_default();
                let is_accepted = status.code().is_some_and(|code| codes.contains(&code));
                ensure!(is_accepted, "`{}` failed: {}", line(&command), said().trim());
            }
            Ok(())
        };
        let started = Instant::now();
        thread::scope(|scope| {
            let workers: Vec<_> = (0..self.cores).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_for_each(|it| it.join().map_err(|_| anyhow!("A thread failed"))?)
        })?;
        let seconds = started.elapsed().as_secs_f64();
        let outputs = numbers.map(|number| text(&file(number, "out"))).collect::<Result<_>>()?;
        Ok(Lap { seconds, outputs })
    }
}

fn text(file: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
}

fn line(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}
