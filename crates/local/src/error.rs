//! What can go wrong on this machine, and the next step for each.

use std::io;
use std::path::PathBuf;

use crate::postgres::{OLDEST_MAJOR, SEARCH_VARIABLE, install_command};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),

    #[error("This account has no home folder to keep Hangar's files in")]
    NoHomeFolder,

    #[error("`{}` holds other files and is not a Hangar home", .0.display())]
    NotAHome(PathBuf),

    #[error("The home `{}` belongs to another account", .0.display())]
    ForeignHome(PathBuf),

    #[error("Another `hangar` command is still working on `{}`", .0.display())]
    Busy(PathBuf),

    #[error("`{}` is not valid: {cause}", path.display())]
    InvalidFile { path: PathBuf, cause: String },

    #[error("`{}` was written by a newer Hangar (format {format})", path.display())]
    NewerFormat { path: PathBuf, format: u32 },

    #[error("This home keeps its catalog in the database of DATABASE_URL, which is not set")]
    DatabaseUrlMissing { config: PathBuf },

    #[error("Port {0} is taken by another program")]
    PortTaken(u16),

    #[error("Port {port} cannot be opened: {cause}")]
    PortRefused { port: u16, cause: io::Error },

    #[error("{} is not installed, and {download}", wanted(*major))]
    NoPostgres {
        /// The version that existing data needs.
        major: Option<u32>,
        /// Why downloading it did not help.
        download: String,
    },

    #[error("PostgreSQL refuses to run as root, and there is no `postgres` or `nobody` account")]
    NoAccount,

    #[error("The account `{account}`, which runs PostgreSQL, cannot enter `{}`", folder.display())]
    OutOfReach { account: String, folder: PathBuf },

    #[error("The private database could not be created:\n{output}")]
    CreateFailed { output: String },

    #[error("The private database in `{}` is damaged: {cause}", folder.display())]
    Damaged { folder: PathBuf, cause: String },

    #[error("The private database did not start:\n{output}")]
    PostgresFailed { folder: PathBuf, output: String },

    #[error("The server did not start:\n{output}")]
    ServerFailed { log: PathBuf, output: String },

    #[error("A worker{} already runs for `{}`", in_process(*pid), home.display())]
    WorkerRunning { home: PathBuf, pid: Option<u32> },

    #[error("The worker did not start:\n{output}")]
    WorkerFailed { log: PathBuf, output: String },

    #[error("This account has no service manager to use. {cause}")]
    NoServiceManager { cause: String },

    #[error("`{command}` failed:\n{output}")]
    ManagerFailed { command: String, output: String },

    #[error("`{text}` cannot go into a service's file: it {fault}")]
    UnfitForService { text: String, fault: &'static str },

    #[error("{what} (process {pid}) did not stop")]
    StillRunning { what: &'static str, pid: u32 },
}

impl Error {
    /// The next step.
    pub fn hint(&self) -> String {
        match self {
            Self::Io(_) => "Check that path's permissions and the free space on its disk".into(),
            Self::NoHomeFolder => "Name a folder with `--home` or HANGAR_HOME".into(),
            Self::NotAHome(path) => format!(
                "Give `--home` a new or empty folder, such as `{}`",
                path.join(".hangar").display()
            ),
            Self::ForeignHome(_) => {
                "Run Hangar as its owner (without sudo), or choose another with `--home`".into()
            }
            Self::Busy(_) => "Wait for it to finish, then try again".into(),
            Self::InvalidFile { .. } => {
                "Correct the file, or move it aside and run `hangar up` or `hangar setup` to write a new one".into()
            }
            Self::NewerFormat { .. } => "Update Hangar".into(),
            Self::DatabaseUrlMissing { config } => format!(
                "Set DATABASE_URL again. To start an empty private database instead, set \
                 \"database\" to \"private\" in `{}`",
                config.display()
            ),
            Self::PortTaken(_) => {
                "Stop that program, or choose another port: `hangar up --port N`".into()
            }
            Self::PortRefused { .. } => "Choose a port above 1023: `hangar up --port N`".into(),
            Self::NoPostgres { major, .. } => format!(
                "Install it: `{}`. Or name its `bin` folder in {SEARCH_VARIABLE}, or use another \
                 database with DATABASE_URL",
                install_command(*major)
            ),
            Self::NoAccount => "Run Hangar as an ordinary user, or set DATABASE_URL".into(),
            Self::OutOfReach { .. } => {
                "Let that account pass through each folder above it (`chmod o+x`)".into()
            }
            Self::CreateFailed { .. } => {
                "Remove the cause above and try again, or set DATABASE_URL".into()
            }
            Self::Damaged { folder, .. } => format!(
                "Nothing was deleted. Restore `{}` from a backup, or move it aside and run \
                 `hangar up` to start an empty catalog",
                folder.display()
            ),
            Self::PostgresFailed { folder, .. } => format!(
                "Nothing was deleted. Remove the cause above and try again. If the data is \
                 damaged, restore `{}` from a backup, or move it aside to start an empty catalog",
                folder.display()
            ),
            Self::ServerFailed { log, .. } | Self::WorkerFailed { log, .. } => format!("Its log is `{}`", log.display()),
            Self::NoServiceManager { .. } => "Keep `hangar watch` running by other means, such as your init system or tmux".into(),
            Self::ManagerFailed { .. } => "Remove the cause above, and run `hangar service install`".into(),
            Self::UnfitForService { .. } => "Give it a plainer name, or run `hangar watch` yourself".into(),
            Self::WorkerRunning { .. } => {
                "It takes up new folders by itself: `hangar machine add-root FOLDER`. To run one \
                 here instead, first stop it: `hangar down`, `hangar service uninstall`, or Ctrl-C \
                 in its terminal"
                    .into()
            }
            Self::StillRunning { .. } => "Try `hangar down` again, or end that process".into(),
        }
    }
}

fn in_process(pid: Option<u32>) -> String {
    pid.map(|pid| format!(" (process {pid})")).unwrap_or_default()
}

fn wanted(major: Option<u32>) -> String {
    match major {
        Some(major) => format!("PostgreSQL {major}, which wrote this home's data,"),
        None => format!("PostgreSQL {OLDEST_MAJOR} or newer"),
    }
}
