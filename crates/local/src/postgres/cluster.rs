//! One cluster in one folder: its data, socket, log and any downloaded programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use hangar_api::access::Secret;

use super::account::Account;
use super::endpoint::Endpoint;
use super::{DATABASE, Programs, create, download, installed, postmaster};
use crate::log::{self, Bookmark};
use crate::{Error, Notify, files, process};

const DATA: &str = "data";
const DOWNLOADS: &str = "programs";
const LOG: &str = "postgres.log";
/// Written once the data exists. It says where the server listens.
const RECORD: &str = "cluster.json";

/// Long enough to replay the write-ahead log after a crash.
const PATIENCE: Duration = Duration::from_secs(120);

/// Statements hold what users typed, so they stay out of the log.
const SETTINGS: &str = "-c log_min_error_statement=panic -c log_checkpoints=off -c jit=off";

/// A cluster, which may not exist yet. Only one process at a time may start or stop it.
#[derive(Debug, Clone)]
pub struct Cluster {
    folder: PathBuf,
}

#[derive(Debug)]
pub struct Started {
    /// The connection string of [`DATABASE`].
    pub url: Secret,
    pub was_running: bool,
}

impl Cluster {
    /// `folder` is absolute, and is the cluster's to create. Its parent must exist.
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn is_recorded(&self) -> bool {
        self.folder.join(RECORD).exists()
    }

    /// The major version that wrote the data; `None` if the cluster is yet to be made.
    pub fn major(&self) -> Result<Option<u32>, Error> {
        if let Ok(target) = self.folder.read_link()
            && !self.folder.exists()
        {
            return Err(self.damaged(format!("it links to `{}`, which is gone", target.display())));
        }
        let data = self.folder.join(DATA);
        if !data.exists() {
            let was_made = self.is_recorded();
            return if was_made {
                Err(self.damaged("its `data` folder is gone"))
            } else {
                Ok(None)
            };
        }
        let major = files::read_text(&data.join("PG_VERSION"))?.and_then(|text| text.parse().ok());
        major.map(Some).ok_or_else(|| self.damaged("`data/PG_VERSION` is missing or unreadable"))
    }

    /// The installed or already downloaded programs that suit this cluster.
    pub fn programs(&self) -> Result<Option<Programs>, Error> {
        let downloaded = installed::versions_in(&self.real_folder().join(DOWNLOADS), "");
        let folders = installed::folders().into_iter().chain(downloaded);
        Ok(Programs::among(folders, self.major()?, &Account::for_folder(&self.folder)?))
    }

    /// The process id of its server, if that runs.
    pub fn pid(&self) -> Result<Option<u32>, Error> {
        Ok(postmaster::find(&self.folder.join(DATA))?.map(|process| process.pid))
    }

    /// The connection string of one of its databases; `None` if it has never been started.
    pub fn url(&self, database: &str) -> Result<Option<Secret>, Error> {
        self.endpoint()?.map(|endpoint| self.url_at(endpoint, database)).transpose()
    }

    /// Creates the cluster if need be, and returns once it takes connections.
    pub fn start(&self, notify: Notify) -> Result<Started, Error> {
        if self.pid()?.is_some() {
            if let Some(url) = self.url(DATABASE)? {
                return Ok(Started { url, was_running: true });
            }
            notify("Restarting the database, since the record of its address is lost");
            self.stop()?;
        }

        let major = self.major()?;
        let account = Account::for_folder(&self.folder)?;
        if !self.folder.exists() {
            create::make_folder(&self.folder, &account, notify)?;
        }
        let folder = self.real_folder();
        let data = folder.join(DATA);
        // The folder's mode is all that guards the socket.
        files::set_mode(&folder, 0o700)?;
        account.take(&folder)?;
        account.check_reach(&folder)?;

        let programs = match self.programs()? {
            Some(programs) => programs,
            None => self.download(major, &account, notify)?,
        };
        if major.is_none() {
            create::make_data(&folder, &data, &programs, &account, notify)?;
        }
        if postmaster::clear_stale_locks(&folder, &data)? {
            notify("The database was not shut down cleanly; recovering it");
        }

        let endpoint = Endpoint::choose(&folder, self.endpoint()?)?;
        let url = self.url_at(endpoint, DATABASE)?;
        files::write_json(&folder.join(RECORD), &endpoint)?;
        // The children of a server that was killed take a moment to notice.
        let launch = || self.launch(&programs, endpoint);
        process::poll(Duration::from_secs(5), || match launch() {
            Err(Error::PostgresFailed { output, .. }) if output.contains("still in use") => None,
            outcome => Some(outcome),
        })
        .unwrap_or_else(launch)?;
        Ok(Started { url, was_running: false })
    }

    /// Returns once its server has exited, and tells whether one ran.
    pub fn stop(&self) -> Result<bool, Error> {
        let Some(server) = postmaster::find(&self.folder.join(DATA))? else { return Ok(false) };
        // A signal needs no programs, which an upgrade may have removed under the running server.
        #[cfg(unix)]
        server.interrupt();
        #[cfg(windows)]
        if let Some(programs) = self.programs()? {
            self.pg_ctl(&programs).args(["stop", "--mode=fast", "--no-wait"]).output()?;
        }
        if !server.exits_within(PATIENCE) {
            return Err(Error::StillRunning { what: "PostgreSQL", pid: server.pid });
        }
        Ok(true)
    }

    fn launch(&self, programs: &Programs, endpoint: Endpoint) -> Result<(), Error> {
        let log = self.folder.join(LOG);
        log::trim(&log)?;
        let bookmark = Bookmark::at_end(&log);
        let marker = postmaster::marker(&self.folder.join(DATA))?;
        let options = format!("-c {marker} {} {SETTINGS}", endpoint.options());

        // A file and not a pipe, which on Windows the server would inherit and hold open.
        let complaints = tempfile::NamedTempFile::new_in(&self.folder)?;
        let mut pg_ctl = self.pg_ctl(programs);
        pg_ctl.args(["start", "--wait", "--log", LOG, "--options", &options]);
        pg_ctl.arg(format!("--timeout={}", PATIENCE.as_secs()));
        pg_ctl.stdout(Stdio::null()).stderr(complaints.reopen()?);
        #[cfg(windows)]
        process::hide_console(&mut pg_ctl);
        process::withhold_inherited_files();
        if pg_ctl.status()?.success() {
            return Ok(());
        }

        self.stop()?;
        let logged = Some(bookmark.added()).filter(|text| !text.is_empty());
        let output = logged.or(files::read_text(complaints.path())?).unwrap_or_default();
        Err(Error::PostgresFailed { folder: self.folder.clone(), output: log::excerpt(&output) })
    }

    /// It gets no path as an argument, since it would hand that to a shell unescaped.
    fn pg_ctl(&self, programs: &Programs) -> Command {
        let folder = self.real_folder();
        let mut command = programs.command("pg_ctl");
        command.env("PGDATA", folder.join(DATA)).current_dir(folder);
        command
    }

    fn download(
        &self,
        major: Option<u32>,
        account: &Account,
        notify: Notify,
    ) -> Result<Programs, Error> {
        let unusable =
            |bin: &Path| format!("the download in `{}` does not run here", bin.display());
        download::install(major, &self.real_folder().join(DOWNLOADS), notify)
            .and_then(|bin| {
                Programs::among([bin.clone()], major, account).ok_or_else(|| unusable(&bin))
            })
            .map_err(|download| Error::NoPostgres { major, download })
    }

    fn endpoint(&self) -> Result<Option<Endpoint>, Error> {
        files::read_replaceable_json(&self.folder.join(RECORD))
    }

    fn url_at(&self, endpoint: Endpoint, database: &str) -> Result<Secret, Error> {
        match endpoint {
            Endpoint::Socket => Ok(Endpoint::socket_url(&self.real_folder(), database)),
            Endpoint::Tcp { port } => {
                let password = files::read_text(&self.folder.join(create::PASSWORD_FILE))?
                    .ok_or_else(|| self.damaged("its `password` file is missing or empty"))?;
                Ok(Endpoint::tcp_url(port, &password, database))
            }
        }
    }

    /// The folder with links resolved: the server's account may be unable to follow them.
    fn real_folder(&self) -> PathBuf {
        dunce::canonicalize(&self.folder).unwrap_or_else(|_| self.folder.clone())
    }

    fn damaged(&self, cause: impl Into<String>) -> Error {
        Error::Damaged { folder: self.folder.clone(), cause: cause.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cluster_starts_once_and_stops_once() {
        let scratch = tempfile::tempdir().unwrap();
        files::set_mode(scratch.path(), 0o711).unwrap();
        let cluster = Cluster::at(scratch.path().join("it's $año, 2"));
        assert_eq!(cluster.url(DATABASE).unwrap(), None);

        let first = cluster.start(&|_| ()).unwrap();
        let second = cluster.start(&|_| ());
        assert!(cluster.stop().unwrap());
        assert!(!cluster.stop().unwrap());

        let second = second.unwrap();
        assert!(!first.was_running && second.was_running);
        assert_eq!(first.url, second.url);
        assert!(cluster.major().unwrap() >= Some(super::super::OLDEST_MAJOR));
    }
}
