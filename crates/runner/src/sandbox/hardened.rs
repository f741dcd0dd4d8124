//! The system's own sandbox: bubblewrap on Linux, and sandbox-exec on macOS.

use std::path::{Path, PathBuf};
use std::process::Command;

use hangar_api::runs::{Downgrade, DowngradeCause, Isolation};

use super::tools::Tools;
use super::{downgrade, environment, path};
use crate::process;
use crate::scratch::Scratch;

pub const PROGRAM: &str = if cfg!(target_os = "macos") { "sandbox-exec" } else { "bwrap" };

/// All that is seen of Linux itself, and only to read.
#[rustfmt::skip]
const SYSTEM: [&str; 13] = [
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix", "/home/linuxbrew",
    "/run/systemd/resolve", "/run/current-system", "/sys/devices/system/cpu",
];

pub struct Hardened {
    program: PathBuf,
    /// The home, and the folders that hold projects.
    hidden: Vec<PathBuf>,
    tools: Tools,
}

impl Hardened {
    pub fn find(
        programs: &[&str],
        hidden: Vec<PathBuf>,
        scratch: &Scratch,
    ) -> Result<Self, Downgrade> {
        let refusal = |cause, detail: Option<String>| downgrade(Isolation::Hardened, cause, detail);
        if !cfg!(any(target_os = "linux", target_os = "macos")) {
            return Err(refusal(DowngradeCause::NoSandbox, None));
        }
        let program = which::which(PROGRAM)
            .map_err(|_| refusal(DowngradeCause::NoSandbox, Some(PROGRAM.into())))?;
        let hardened = Self { program, tools: Tools::find(programs, &hidden), hidden };
        let mut trial = hardened.command(scratch);
        trial.args(["/bin/sh", "-c", ":"]).current_dir(scratch.work());
        process::ask(trial).map_err(|said| refusal(DowngradeCause::SandboxFailed, Some(said)))?;
        Ok(hardened)
    }

    /// A toolchain may need files that are hidden, and that must not be held against a project.
    pub(super) fn can_start(&self, program: &str, scratch: &Scratch) -> bool {
        let mut trial = self.command(scratch);
        trial
            .args([program, if program == "go" { "version" } else { "--version" }])
            .current_dir(scratch.work());
        trial
            .envs(environment::allowed(&scratch.work().to_string_lossy()))
            .env("PATH", path(scratch));
        process::ask(trial).is_ok()
    }

    /// It takes the step's program next, and has no variable but the version managers'.
    pub(super) fn command(&self, scratch: &Scratch) -> Command {
        let mut command = Command::new(&self.program);
        command.env_clear().envs(self.tools.variables.iter().cloned());
        match cfg!(target_os = "macos") {
            true => self.add_profile(&mut command, &scratch.work()),
            false => self.add_mounts(&mut command, &scratch.work()),
        }
        command
    }

    fn add_mounts(&self, command: &mut Command, work: &Path) {
        command.args([
            "--unshare-all",
            "--share-net",
            "--die-with-parent",
            "--new-session",
            "--cap-drop",
            "ALL",
        ]);
        command.args(["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]);
        for folder in SYSTEM {
            command.args(["--ro-bind-try", folder, folder]);
        }
        let in_system = |folder: &&PathBuf| {
            SYSTEM.iter().any(|it| folder.starts_with(it) && **folder != Path::new(it))
        };
        let covered = Vec::from_iter(self.hidden.iter().filter(in_system));
        for folder in &covered {
            command.arg("--tmpfs").arg(folder);
        }
        let is_seen = |folder: &Path| {
            SYSTEM.iter().any(|it| folder.starts_with(it))
                && !covered.iter().any(|it| folder.starts_with(it))
        };
        for folder in self.tools.folders.iter().filter(|it| !is_seen(it)) {
            command.arg("--ro-bind-try").args([folder, folder]);
        }
        command.arg("--bind").args([work, work]).arg("--");
    }

    /// Paths go in as parameters, so that none is read as part of the profile. A later rule wins.
    fn add_profile(&self, command: &mut Command, work: &Path) {
        let mut profile = r#"(version 1) (allow default) (deny file-write*) (allow file-write* (subpath "/dev"))"#.to_owned();
        let denied = self.hidden.iter().map(|folder| ("deny file-read-data", &**folder));
        let readable = self.tools.folders.iter().map(|folder| ("allow file-read-data", &**folder));
        for (number, (rule, folder)) in
            denied.chain(readable).chain([("allow file-read-data file-write*", work)]).enumerate()
        {
            profile += &format!(r#" ({rule} (subpath (param "P{number}")))"#);
            command.arg("-D").arg(format!("P{number}={}", folder.display()));
        }
        command.args(["-p", &profile]);
    }
}
