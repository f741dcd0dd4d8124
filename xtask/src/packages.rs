//! The programs that the tests drive, and the system's package manager that installs them.

use std::path::Path;
use std::process::Command;

use crate::postgres;
use crate::shell::{Outcome, ask, is_on_path, run};

/// A package manager installs for the system's Python, which another may hide on PATH.
const PYTHONS: [&str; 3] = ["/usr/bin/python3", "python3", "python"];
/// Where pip installs. The tests have a scratch home, so they would not see the user's packages.
const PYTHON_PACKAGES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/python");

/// In the order of [`Manager::packages`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    PostgreSQL,
    Git,
    Chromium,
    ChromeDriver,
    Shellcheck,
    Aiosmtpd,
    Flake8,
    Bubblewrap,
    Ffmpeg,
    Nginx,
    PgBouncer,
    Mypy,
}

impl Tool {
    pub const FOR_TESTS: [Self; 9] = [
        Self::PostgreSQL,
        Self::Git,
        Self::Chromium,
        Self::ChromeDriver,
        Self::Aiosmtpd,
        Self::Bubblewrap,
        Self::Ffmpeg,
        Self::Nginx,
        Self::PgBouncer,
    ];

    fn is_installed(self) -> bool {
        match self {
            Self::PostgreSQL => !postgres::folders().is_empty(),
            Self::Git => is_on_path("git"),
            Self::Chromium => {
                let places = [
                    "/Applications/Google Chrome.app",
                    "/Applications/Chromium.app",
                    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
                ];
                ["chromium", "chromium-browser", "google-chrome"].into_iter().any(is_on_path)
                    || places.iter().any(|place| Path::new(place).exists())
            }
            Self::ChromeDriver => is_on_path("chromedriver"),
            Self::Flake8 => {
                is_on_path("flake8") || Path::new(PYTHON_PACKAGES).join("flake8").exists()
            }
            Self::Mypy => is_on_path("mypy") || Path::new(PYTHON_PACKAGES).join("mypy").exists(),
            Self::Bubblewrap => !cfg!(target_os = "linux") || is_on_path("bwrap"),
            Self::Ffmpeg => is_on_path("ffmpeg") && is_on_path("ffprobe"),
            Self::Nginx => has_server("nginx"),
            Self::PgBouncer => has_server("pgbouncer"),
            Self::Shellcheck => is_on_path("shellcheck"),
            Self::Aiosmtpd => PYTHONS.into_iter().any(|python| {
                let import = ["-s", "-c", "import aiosmtpd"];
                ask(Command::new(python).env("PYTHONPATH", PYTHON_PACKAGES).args(import)).is_some()
            }),
        }
    }
}

/// The tests that need one do not run on Windows.
fn has_server(name: &str) -> bool {
    cfg!(windows) || is_on_path(name) || Path::new("/usr/sbin").join(name).exists()
}

struct Manager {
    /// The program, and its arguments before a package's name.
    install: &'static [&'static str],
    /// Its arguments to fetch the list of packages, where installing does not.
    refresh: Option<&'static str>,
    needs_root: bool,
    /// A name for each [`Tool`]; empty for one that it lacks and pip has.
    packages: [&'static str; 12],
}

const MANAGERS: [Manager; 7] = [
    Manager {
        install: &["apt-get", "install", "--yes", "--no-install-recommends"],
        refresh: Some("update"),
        needs_root: true,
        packages: [
            "postgresql",
            "git",
            "chromium",
            "chromium-driver",
            "shellcheck",
            "python3-aiosmtpd",
            "flake8",
            "bubblewrap",
            "ffmpeg",
            "nginx",
            "pgbouncer",
            "mypy",
        ],
    },
    Manager {
        install: &["dnf", "install", "--assumeyes"],
        refresh: None,
        needs_root: true,
        packages: [
            "postgresql-server",
            "git",
            "chromium",
            "chromedriver",
            "ShellCheck",
            "python3-aiosmtpd",
            "python3-flake8",
            "bubblewrap",
            "ffmpeg",
            "nginx",
            "pgbouncer",
            "python3-mypy",
        ],
    },
    Manager {
        install: &["zypper", "--non-interactive", "install"],
        refresh: None,
        needs_root: true,
        packages: [
            "postgresql-server",
            "git",
            "chromium",
            "chromedriver",
            "ShellCheck",
            "python3-aiosmtpd",
            "python3-flake8",
            "bubblewrap",
            "ffmpeg",
            "nginx",
            "pgbouncer",
            "python3-mypy",
        ],
    },
    Manager {
        install: &["pacman", "--sync", "--needed", "--noconfirm"],
        refresh: None,
        needs_root: true,
        packages: [
            "postgresql",
            "git",
            "chromium",
            "chromium",
            "shellcheck",
            "python-aiosmtpd",
            "flake8",
            "bubblewrap",
            "ffmpeg",
            "nginx",
            "pgbouncer",
            "mypy",
        ],
    },
    Manager {
        install: &["apk", "add"],
        refresh: Some("update"),
        needs_root: true,
        packages: [
            "postgresql",
            "git",
            "chromium",
            "chromium-chromedriver",
            "shellcheck",
            "py3-aiosmtpd",
            "py3-flake8",
            "bubblewrap",
            "ffmpeg",
            "nginx",
            "pgbouncer",
            "py3-mypy",
        ],
    },
    Manager {
        install: &["brew", "install"],
        refresh: None,
        needs_root: false,
        packages: [
            "postgresql@17",
            "git",
            "google-chrome",
            "chromedriver",
            "shellcheck",
            "",
            "flake8",
            "",
            "ffmpeg",
            "nginx",
            "pgbouncer",
            "mypy",
        ],
    },
    Manager {
        install: &["winget", "install", "--exact", "--id"],
        refresh: None,
        needs_root: false,
        packages: [
            "PostgreSQL.PostgreSQL.17",
            "Git.Git",
            "Google.Chrome",
            "Chromium.ChromeDriver",
            "koalaman.shellcheck",
            "",
            "",
            "",
            "Gyan.FFmpeg",
            "",
            "",
            "",
        ],
    },
];

/// Installs those of `tools` that are missing.
pub fn ensure(tools: &[Tool]) -> Outcome {
    let missing = || tools.iter().copied().filter(|tool| !tool.is_installed());
    if missing().next().is_none() {
        return Ok(());
    }
    let advice = |cause: String| {
        let names: Vec<_> = missing().map(|tool| format!("{tool:?}")).collect();
        format!("{cause}. Put these on PATH and try again: {}", names.join(", "))
    };

    let manager = MANAGERS
        .iter()
        .find(|manager| is_on_path(manager.install[0]))
        .ok_or_else(|| advice("This system has no package manager that Hangar knows".into()))?;
    if let Some(refresh) = manager.refresh {
        // One unreachable source fails the refresh, yet the others may hold all that is needed.
        let _ = run(manager.command().map_err(advice)?.arg(refresh));
    }
    for tool in missing() {
        let package = manager.packages[tool as usize];
        if package.is_empty() {
            let python = if cfg!(windows) { "python" } else { PYTHONS[0] };
            let name = format!("{tool:?}").to_lowercase();
            run(Command::new(python).args([
                "-m",
                "pip",
                "install",
                "--target",
                PYTHON_PACKAGES,
                &name,
            ]))
            .map_err(advice)?;
        } else {
            let mut install = manager.command().map_err(advice)?;
            run(install.args(&manager.install[1..]).arg(package)).map_err(advice)?;
        }
    }
    match missing().next() {
        None => Ok(()),
        Some(_) => Err(advice("The installed programs may need a new terminal to be found".into())),
    }
}

impl Manager {
    fn command(&self) -> Outcome<Command> {
        let program = self.install[0];
        if !self.needs_root || ask(Command::new("id").arg("-u")).as_deref() == Some("0") {
            let mut command = Command::new(program);
            command.env("DEBIAN_FRONTEND", "noninteractive");
            return Ok(command);
        }
        let elevator = ["sudo", "doas"].into_iter().find(|name| is_on_path(name));
        let mut command =
            Command::new(elevator.ok_or(format!("`{program}` needs root, and there is no sudo"))?);
        command.arg(program);
        Ok(command)
    }
}
