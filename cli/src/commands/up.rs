mod network;

use std::path::PathBuf;

use hangar_api::access::{NewSigninLink, Role, Secret};
use hangar_api::ingest::IngestReport;
use hangar_api::scan::ScanDocument;
use hangar_client::{Client, ServerUrl};
use hangar_local::server::{self, Server};
use hangar_local::service::Service;
use hangar_local::worker::Worker;
use hangar_local::{Config, DatabaseKind, Error, Home, HomeLock, TokenFile, keeper};
use hangar_scanner::Options;
use hangar_server::{Database, EnsuredToken, LinkBase};
use serde::Serialize;

use super::machine::state::{self, WorkerState};
use super::{scan, serve, signin};
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::log;
use crate::terminal::{Tone, notify};
use crate::views::{self, words};

#[derive(clap::Args)]
pub struct Args {
    /// Folders to scan and remember [default: all those remembered]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The port to serve on, remembered too [default: 4173]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    #[command(flatten)]
    network: network::Args,
}

#[derive(Serialize)]
struct Report {
    url: String,
    home: String,
    link: Secret,
    database: DatabaseKind,
    roots: Vec<PathBuf>,
    /// Null when there was no folder to scan.
    saved: Option<IngestReport>,
    /// Null if it did not start.
    worker: Option<WorkerState>,
    /// Null unless it serves a network.
    network: Option<network::Invitation>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    scan::check_folders(&args.paths)?;
    serve::check_variables()?;
    let public_url = context::public_url()?;
    let home = context.home()?;
    let lock = home.lock(&notify)?;
    let mut launch = Launch { home: &home, lock, started_database: false, started_server: None };

    let running = Server::find(&home)?;
    let mut config = home.config()?.unwrap_or_else(|| {
        if home.token_path(TokenFile::Operator).exists() {
            notify("config.json is missing or empty, so no folder is remembered");
        }
        let port = running.as_ref().map_or(hangar_api::DEFAULT_PORT, Server::port);
        Config { port, ..Config::default() }
    });
    refuse_if_joined(&config)?;
    args.network.apply(&mut config)?;
    config.has_catalog = true;
    config.port = args.port.unwrap_or(config.port);
    config.add_roots(&args.paths, &notify).map_err(Error::from)?;
    if running.as_ref().is_none_or(|server| server.port() != config.port) {
        server::check_port(config.port)?;
    }

    let database_url = launch.database(&mut config)?;
    let database = Database::open(database_url.expose(), &context.shelf()?).await?;
    ensure_token(&home, &launch.lock, &database, TokenFile::Operator).await?;
    let machine_token = ensure_token(&home, &launch.lock, &database, TokenFile::Machine).await?;
    launch.server(running, &config, &database_url)?;
    let client = Client::new(ServerUrl::parse(&config.url())?, Some(machine_token))?;
    client.health().await?;
    home.save_config(&config, &launch.lock)?;
    keeper::start(&home, &database_url, &launch.lock)?;
    if config.database == DatabaseKind::External && home.cluster().stop()? {
        notify("Stopped the private database, which keeps its data");
    }

    // A scan may be long, and must not hold up other commands.
    launch.keep();

    let folders = if args.paths.is_empty() { present(&config.roots) } else { args.paths };
    let options = Options { cache: home.cache(), ..Options::default() };
    let document = (!folders.is_empty()).then(|| scan::scan(&folders, options, Some(&home)));
    // A checkout that is refused must not cost the server or the link.
    let (saved, unsaved) = match &document {
        Some(document) => scan::save(&client, document)
            .await
            .map_or_else(|failure| (None, Some(failure)), |saved| (Some(saved), None)),
        None => (None, None),
    };
    // After the scan, whose cache spares it the same work.
    let (worker, unstarted) =
        start_worker(&home).map_or_else(|failure| (None, Some(failure)), |worker| (worker, None));
    let network = args.network.invite(&config, public_url.as_deref(), &database).await?;
    let url = config.url();
    let base = LinkBase { public_url: public_url.as_deref(), own_url: Some(&url) };
    let wanted = NewSigninLink { role: Role::Operator, rotate: false, other_device: false };
    let signin = database.signin_link(&wanted, base).await?;

    let Config { database, roots, .. } = config;
    let home = home.path().display().to_string();
    let report =
        Report { url, home, link: signin.link.clone(), database, roots, saved, worker, network };
    context.report(&report, |report| {
        let invitation = report.network.as_ref().map(network::Invitation::text).unwrap_or_default();
        format!(
            "{}\n\n{}\n\n{invitation}",
            summary(report, document.as_ref()),
            signin::text(&signin)
        )
    })?;
    unsaved
        .or(unstarted)
        .map_or(Ok(Exit::Success), |failure| Err(Failure { exit: Exit::Failed, ..failure }))
}

fn refuse_if_joined(config: &Config) -> Result<(), Failure> {
    let Some(joined) = &config.joined else { return Ok(()) };
    Err(Failure::new(
        Exit::Refused,
        format!("This machine reports to {}, so it needs no server of its own", joined.server),
        "Add a folder with `hangar machine add-root`. For a catalog here, run `hangar logout` \
         first, or give `up` another --home",
    ))
}

/// Sees that the home has a worker: one that runs already, or the service's, or one of its own.
fn start_worker(home: &Home) -> Result<Option<WorkerState>, Failure> {
    let lock = home.lock(&notify)?;
    // `down` may have run during the scan.
    if Server::find(home)?.is_none() {
        return Ok(None);
    }
    state::retire_outdated_worker(home, &lock)?;
    let worker = match (Worker::find(home)?, Service::installed(home)) {
        (Some(worker), _) => Some(worker),
        (None, Some(service)) => {
            service.restart(&lock)?;
            service.await_worker()
        }
        (None, None) => Some(Worker::start(home, &lock)?),
    };
    Ok(worker.as_ref().map(WorkerState::from))
}

/// The server that `up` leaves behind.
pub async fn serve_detached(args: serve::Args, context: &Context) -> Outcome {
    server::detach(&context.home()?);
    serve::run(args, context).await
}

/// The keeper that `up` leaves behind.
pub fn keep_running(context: &Context) -> Outcome {
    let url = serve::database_url()?;
    log::start()?;
    keeper::run(&context.home()?, &url, &|line| tracing::warn!("{line}"))?;
    Ok(Exit::Success)
}

/// The home's token, which is written anew if the database does not know it.
pub async fn ensure_token(
    home: &Home,
    lock: &HomeLock,
    database: &Database,
    file: TokenFile,
) -> Result<Secret, Failure> {
    let host = hangar_local::machine_name();
    let (role, machine) = match file {
        TokenFile::Operator => (Role::Operator, None),
        TokenFile::Machine => (Role::Machine, Some(host.as_str())),
    };
    let held = home.read_token(file)?;
    let label = format!("{role}@{host}-{}", home.short_id());
    match database.ensure_token(&label, role, machine, held).await? {
        EnsuredToken::Kept(token) => Ok(token),
        EnsuredToken::Issued(token) => {
            if home.config_path().exists() {
                notify(&format!("{} was missing or revoked; wrote a new one", file.name()));
            }
            home.save_token(file, &token, lock)?;
            Ok(token)
        }
    }
}

/// One run of `up`. Unless it is kept, it stops what it started.
struct Launch<'a> {
    home: &'a Home,
    lock: HomeLock,
    started_database: bool,
    started_server: Option<Server>,
}

impl Launch<'_> {
    /// Chooses the database, starts it if it is the private one, and returns its address.
    fn database(&mut self, config: &mut Config) -> Result<Secret, Error> {
        let cluster = self.home.cluster();
        if let Some(url) = context::variable("DATABASE_URL") {
            if config.database == DatabaseKind::Private {
                notify("Using the database of DATABASE_URL, not a private one");
            }
            config.database = DatabaseKind::External;
            return Ok(url.into());
        }
        if config.database == DatabaseKind::External {
            if cluster.major()?.is_none() {
                return Err(Error::DatabaseUrlMissing { config: self.home.config_path() });
            }
            notify("DATABASE_URL is not set this time, so the catalog is the private one again");
        }
        config.database = DatabaseKind::Private;
        let started = cluster.start(&notify)?;
        self.started_database = !started.was_running;
        Ok(started.url)
    }

    fn server(
        &mut self,
        running: Option<Server>,
        config: &Config,
        url: &Secret,
    ) -> Result<(), Error> {
        if let Some(server) = running {
            let Some(difference) = server.difference(config, url) else { return Ok(()) };
            notify(&format!("Restarting the server, since {difference}"));
            // Or, if the new server fails, it would bring back the old one with the old settings.
            keeper::stop(self.home, &self.lock)?;
            server.stop(&self.lock)?;
        }
        self.started_server = Some(Server::start(self.home, config, url, &self.lock)?);
        Ok(())
    }

    fn keep(mut self) {
        self.started_database = false;
        self.started_server = None;
    }
}

impl Drop for Launch<'_> {
    fn drop(&mut self) {
        let server = self.started_server.take().and_then(|server| {
            keeper::stop(self.home, &self.lock).and_then(|()| server.stop(&self.lock)).err()
        });
        let database = self.started_database.then(|| self.home.cluster().stop().err()).flatten();
        server.into_iter().chain(database).for_each(|error| notify(&error.to_string()));
    }
}

/// A root on an unplugged drive is skipped, and stays remembered.
pub fn present(roots: &[PathBuf]) -> Vec<PathBuf> {
    let (present, absent): (Vec<_>, _) = roots.iter().cloned().partition(|root| root.is_dir());
    for root in absent {
        notify(&format!("Skipping `{}`, which is not there now", root.display()));
    }
    present
}

fn summary(report: &Report, scan: Option<&ScanDocument>) -> String {
    let found = match scan {
        Some(scan) => {
            let roots: Vec<_> =
                scan.roots.iter().map(|root| words::local_path(&root.path)).collect();
            let roots = Tone::Quiet.paint(&format!("in {}", roots.join(", ")));
            format!("{}  {roots}", views::scan::totals(scan))
        }
        None => format!("No folder to scan. Add one: {}", Tone::Command.paint("hangar up FOLDER")),
    };
    let stop = Tone::Quiet.paint("(`hangar down` stops it)");
    format!("{} at {} {stop}\n{found}", Tone::Good.paint("Hangar is running"), report.url)
}
