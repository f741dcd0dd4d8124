//! The server that `hangar up` leaves running in the background.

use std::ffi::OsString;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io};

use hangar_api::access::Secret;
use hangar_api::dependencies::Ecosystem;
use strum::VariantArray;

use crate::log::{self, Bookmark};
use crate::process::{self, Process, build};
use crate::{Config, Error, Home, HomeLock, TlsFiles};

/// The hidden command that the server runs as: `hangar <COMMAND> --home HOME --port PORT …`.
/// A running server is recognised by these arguments, so every later release must know them.
pub const COMMAND: &str = "serve-detached";

/// Tells one build of the binary from the next, in the server's environment.
const BUILD_VARIABLE: &str = "HANGAR_BUILD";

const START_PATIENCE: Duration = Duration::from_secs(60);
const STOP_PATIENCE: Duration = Duration::from_secs(15);

pub fn url(port: u16) -> String {
    format!("http://{}", address(port))
}

pub fn log_path(home: &Home) -> PathBuf {
    home.path().join("server.log")
}

/// Refuses a port that a server could not listen on.
pub fn check_port(port: u16) -> Result<(), Error> {
    // Outside Linux, binding loopback succeeds beside a program that listens on every address.
    if is_listening(port) {
        return Err(Error::PortTaken(port));
    }
    match TcpListener::bind(address(port)) {
        Ok(_) => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(Error::PortTaken(port)),
        Err(cause) => Err(Error::PortRefused { port, cause }),
    }
}

/// The server's own first step: leaves the terminal's session, and keeps its log within bounds.
pub fn detach(home: &Home) {
    process::leave_session();
    log::keep_trimmed(log_path(home));
}

/// A home's running server.
pub struct Server {
    process: Process,
    port: u16,
}

impl Server {
    /// Looks among the running processes, so there is no pid file to go stale or to get lost.
    pub fn find(home: &Home) -> Result<Option<Self>, Error> {
        Ok(Process::all()?.into_iter().find_map(|process| {
            let [_, command, _, folder, _, port, ..] = &process.arguments[..] else { return None };
            if command != COMMAND {
                return None;
            }
            let port = port.to_str()?.parse().ok()?;
            process.serves(home, folder).then_some(Self { process, port })
        }))
    }

    /// Starts this binary as the server, and returns once it listens.
    pub fn start(
        home: &Home,
        config: &Config,
        database: &Secret,
        _: &HomeLock,
    ) -> Result<Self, Error> {
        let port = config.port;
        let log = log_path(home);
        log::trim(&log)?;
        let bookmark = Bookmark::at_end(&log);

        let mut command = process::in_background(home, &log)?;
        command.args([COMMAND, "--home"]).arg(home.path()).args(["--port", &port.to_string()]);
        command.args(listening_arguments(config));
        command.env("DATABASE_URL", database.expose()).env(BUILD_VARIABLE, build());
        command.env_remove("HANGAR_TOKEN");
        let mut child = command.spawn()?;

        let listens = process::poll(START_PATIENCE, || match child.try_wait() {
            Ok(None) => is_listening(port).then_some(true),
            _ => Some(false),
        });
        if listens == Some(true)
            && let Ok(Some(process)) = Process::with_id(child.id())
        {
            process::let_run(child);
            return Ok(Self { process, port });
        }
        child.kill()?;
        child.wait()?;
        Err(Error::ServerFailed { log, output: log::excerpt(&bookmark.added()) })
    }

    pub fn pid(&self) -> u32 {
        self.process.pid
    }

    pub(crate) fn is_running(&self) -> bool {
        self.process.is_running()
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Whether it runs the binary that this process does.
    pub fn is_current_build(&self) -> bool {
        self.process.variable(BUILD_VARIABLE) == Some(build())
    }

    /// The connection string that it was started with, which no file holds.
    pub fn database_url(&self) -> Option<Secret> {
        self.process.variable("DATABASE_URL").map(Secret::from)
    }

    /// The `HANGAR_STATE` that it was started with, from the folder that it runs in.
    pub fn named_state(&self) -> Option<PathBuf> {
        let named = self.process.variable("HANGAR_STATE").filter(|it| !it.trim().is_empty())?;
        Some(self.process.folder.clone().unwrap_or_default().join(named))
    }

    /// What sets it apart from the server that [`Self::start`] would start now, if anything.
    pub fn difference(&self, config: &Config, database: &Secret) -> Option<&'static str> {
        let differs = |name: &str| self.process.variable(name) != env::var(name).ok();
        if self.port != config.port {
            Some("the port has changed")
        } else if self.database_url().as_ref() != Some(database) {
            Some("the database has changed")
        } else if self.process.folder.as_ref().is_some_and(|folder| !folder.exists()) {
            Some("its home was deleted")
        } else if !self.is_current_build() {
            Some("the hangar program has changed")
        } else if self.process.arguments.get(6..) != Some(&listening_arguments(config)) {
            Some("the way it listens has changed")
        } else if differs("HANGAR_PUBLIC_URL") {
            Some("HANGAR_PUBLIC_URL has changed")
        } else if differs("HANGAR_TRUSTED_PROXIES") {
            Some("HANGAR_TRUSTED_PROXIES has changed")
        } else if ["HANGAR_STATE", "HANGAR_ALLOWED_HOSTS", "HANGAR_MCP_RATE_LIMIT"]
            .into_iter()
            .any(differs)
        {
            Some("the settings for agents have changed")
        } else if differs("HANGAR_BACKUPS_KEPT") {
            Some("HANGAR_BACKUPS_KEPT has changed")
        } else if differs(crate::LOG_FORMAT_VARIABLE) {
            Some("HANGAR_LOG_FORMAT has changed")
        } else if lookup_variables().any(|name| differs(&name)) {
            Some("the settings for looking packages up have changed")
        } else {
            None
        }
    }

    /// Lets it finish its requests, and returns once it has exited and freed its port.
    pub fn stop(self, _: &HomeLock) -> Result<(), Error> {
        // All its state is in the database, so killing it loses nothing that was acknowledged.
        self.process.end("The server", STOP_PATIENCE)?;
        // A process loses its arguments a moment before its sockets.
        process::poll(Duration::from_secs(1), || (!is_listening(self.port)).then_some(()));
        Ok(())
    }
}

fn lookup_variables() -> impl Iterator<Item = String> {
    let registries =
        Ecosystem::VARIANTS.iter().map(|it| format!("HANGAR_REGISTRY_{it}").to_uppercase());
    let others = [
        "HANGAR_OFFLINE",
        "HANGAR_OSV_URL",
        "HANGAR_DEPS_DEV_URL",
        "HANGAR_PRIVATE_PACKAGES",
        "HTTPS_PROXY",
        "https_proxy",
    ];
    registries.chain(others.map(str::to_owned))
}

fn address(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

fn is_listening(port: u16) -> bool {
    TcpStream::connect_timeout(&address(port), Duration::from_millis(250)).is_ok()
}

/// The arguments that say where and how the server listens, after the port.
fn listening_arguments(config: &Config) -> Vec<OsString> {
    let mut arguments = vec!["--no-signin-link".into()];
    if config.network {
        arguments.extend(["--bind".into(), Ipv4Addr::UNSPECIFIED.to_string().into()]);
    }
    if let Some(TlsFiles { cert, key }) = &config.tls {
        arguments.extend(["--tls-cert".into(), cert.into(), "--tls-key".into(), key.into()]);
    }
    arguments
}
