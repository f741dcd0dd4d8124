use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroU32;
use std::path::PathBuf;

use hangar_api::access::{NewSigninLink, Role, Secret};
use hangar_api::{DEFAULT_PORT, VERSION};
use hangar_catalog::indexes::PRIVATE_VARIABLE;
use hangar_server::{
    Certificate, Database, IpNet, LinkBase, MemorySettings, SIGNIN_LINK_LIFETIME, Server, Shelf,
};
use tokio::net::TcpListener;

use super::signin;
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::signals::stop_signal;
use crate::{log, terminal};

const CALLS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(600).expect("not zero");

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The address to listen on; 0.0.0.0 for every network
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// Keep sign-in links out of the log, which otherwise shows one until someone has signed in
    #[arg(long)]
    no_signin_link: bool,
    /// Speak HTTPS, with this PEM certificate chain
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

pub fn database_url() -> Result<Secret, Failure> {
    context::variable("DATABASE_URL").map(Secret::from).ok_or_else(|| {
        let hint = "Set it to postgres://USER:PASSWORD@HOST/DATABASE, or run `hangar up`, which brings its own database";
        Failure::new(Exit::Refused, "DATABASE_URL is not set", hint)
    })
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let url = database_url()?;
    let format = log::start()?;
    let stop = stop_signal()
        .map_err(|error| Failure::new(Exit::Refused, error, "Run the command again"))?;
    let certificate = certificate(args.tls_cert.zip(args.tls_key))?;
    let (public_url, proxies) = (context::public_url()?, trusted_proxies()?);
    let lookups = context::lookup_settings()?;
    let shelf = context.shelf()?;
    if shelf.state.is_none() {
        tracing::warn!(
            "set HANGAR_STATE to a folder: backups, purges and the audit log's ledger need it"
        );
    }
    let memory = memory_settings(shelf)?;
    let database = Database::open(url.expose(), &memory.shelf).await?;
    let private = database.private_packages(context::variable(PRIVATE_VARIABLE).as_deref()).await?;
    let server = Server::new(database, public_url, proxies, lookups.with_private(&private), memory);
    server.catch_up().await?;

    let cannot_listen = |error: io::Error| {
        let message = format!("Port {} on {} cannot be opened: {error}", args.port, args.bind);
        Failure::new(
            Exit::Refused,
            message,
            "Choose another with --port, or stop the program that has it",
        )
    };
    let listener = TcpListener::bind((args.bind, args.port)).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    tracing::info!(
        "Hangar {VERSION} is listening on {address}, with the database at {}",
        server.database.place()
    );
    if !args.no_signin_link {
        let scheme = if certificate.is_some() { "https" } else { "http" };
        let own_url = if args.bind.is_unspecified() {
            format!("{scheme}://localhost:{}", address.port())
        } else {
            format!("{scheme}://{address}")
        };
        tokio::spawn(offer_first_signin(server.clone(), own_url, format));
    }
    server
        .serve(listener, certificate, stop)
        .await
        .map_err(|error| Failure::new(Exit::Failed, error, "Start the server again"))?;
    Ok(Exit::Success)
}

/// Refuses what a server would, so that a typing error does not stop the one that is running.
pub fn check_variables() -> Result<(), Failure> {
    log::format()?;
    trusted_proxies()?;
    context::lookup_settings()?;
    memory_settings(Shelf { state: None, kept: 0 }).map(drop)
}

/// The certificate in these two files: its chain and its key.
pub fn certificate(files: Option<(PathBuf, PathBuf)>) -> Result<Option<Certificate>, Failure> {
    let loaded = files.map(|(chain, key)| Certificate::load(chain, key)).transpose();
    loaded.map_err(|error| Failure::new(Exit::Refused, &error, error.hint()))
}

fn trusted_proxies() -> Result<Vec<IpNet>, Failure> {
    let listed = context::variable("HANGAR_TRUSTED_PROXIES").unwrap_or_default();
    let parse = |text: &str| {
        text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).map_err(|_| {
            let message =
                format!("HANGAR_TRUSTED_PROXIES holds `{text}`, which is no address or network");
            Failure::new(Exit::Refused, message, "Write it like 10.0.0.2,172.16.0.0/12")
        })
    };
    listed.split([',', ' ']).filter(|text| !text.is_empty()).map(parse).collect()
}

fn memory_settings(shelf: Shelf) -> Result<MemorySettings, Failure> {
    let listed = context::variable("HANGAR_ALLOWED_HOSTS").unwrap_or_default();
    let host = |text: &str| {
        let url = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
        let host = url::Url::parse(&url).ok().and_then(|url| url.host_str().map(str::to_owned));
        host.filter(|host| !host.contains('*')).ok_or_else(|| {
            let message = format!("HANGAR_ALLOWED_HOSTS holds `{text}`, which is no host name");
            Failure::new(Exit::Refused, message, "Write it like hangar.example.com,nas.example.com")
        })
    };
    let hosts = listed.split([',', ' ']).filter(|text| !text.is_empty()).map(host);
    let rate = context::variable("HANGAR_MCP_RATE_LIMIT").map(|text| text.trim().parse());
    let calls_per_minute = rate.unwrap_or(Ok(CALLS_PER_MINUTE)).map_err(|_| {
        let hint = "Set it to the calls that one key may make in a minute, such as 600";
        Failure::new(Exit::Refused, "HANGAR_MCP_RATE_LIMIT is not a number above 0", hint)
    })?;
    Ok(MemorySettings { shelf, allowed_hosts: hosts.collect::<Result<_, _>>()?, calls_per_minute })
}

/// Keeps a working link in the log until someone has signed in.
async fn offer_first_signin(server: Server, own_url: String, format: log::Format) {
    let base = LinkBase { public_url: server.public_url.as_deref(), own_url: Some(&own_url) };
    while !server.database.has_had_signin().await.unwrap_or(false) {
        if let Ok(link) = server
            .database
            .signin_link(
                &NewSigninLink { role: Role::Operator, rotate: false, other_device: false },
                base,
            )
            .await
        {
            match format {
                log::Format::Text => terminal::note(&format!("\n{}\n", signin::text(&link))),
                log::Format::Json => {
                    tracing::info!(link = link.link.expose(), "sign in with this link")
                }
            }
        }
        tokio::time::sleep(SIGNIN_LINK_LIFETIME.unsigned_abs()).await;
    }
}
