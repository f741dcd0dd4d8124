//! What every command may need: the home, the server and the form of its output.

use std::path::{Path, PathBuf};
use std::{env, fs};

use clap::Args;
use hangar_api::access::Secret;
use hangar_client::{Authorities, Client, ServerUrl};
use hangar_local::{CA_VARIABLE, Home, TokenFile};
use hangar_registry::Settings;
use hangar_server::{DEFAULT_KEPT, Shelf};
use serde::Serialize;

use crate::failure::{Exit, Failure, Outcome};
use crate::terminal;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalArgs {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// Answer yes to any question
    #[arg(long, short, global = true)]
    yes: bool,
    /// This machine's Hangar files [env: HANGAR_HOME] [default: ~/.hangar]
    #[arg(long, global = true, value_name = "FOLDER")]
    home: Option<PathBuf>,
    /// The server's address [env: HANGAR_SERVER] [default: that of `up` or `login`]
    #[arg(long, global = true, value_name = "URL")]
    server: Option<String>,
    /// A token for that server [env: HANGAR_TOKEN] [default: the one in the home]
    #[arg(long, global = true)]
    token: Option<String>,
}

/// An environment variable. An empty one counts as unset, which clap's own `env` would refuse.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// `HANGAR_PUBLIC_URL`, checked.
pub fn public_url() -> Result<Option<String>, Failure> {
    let parsed = variable("HANGAR_PUBLIC_URL").map(|url| ServerUrl::parse(&url)).transpose();
    let url = parsed.map_err(|error| {
        Failure::new(Exit::Refused, format!("HANGAR_PUBLIC_URL: {error}"), error.hint())
    })?;
    Ok(url.map(|url| url.as_str().to_owned()))
}

/// Where packages are looked up, from the environment.
pub fn lookup_settings() -> Result<Settings, Failure> {
    Settings::from_environment().map_err(|error| Failure::new(Exit::Refused, &error, error.hint()))
}

pub fn ca_variable() -> Option<PathBuf> {
    variable(CA_VARIABLE).map(PathBuf::from)
}

pub fn read_authorities(file: &Path) -> Result<Authorities, Failure> {
    let refused = |fault: String| {
        let hint = "Name a PEM file, which has a line `-----BEGIN CERTIFICATE-----`";
        Failure::new(Exit::Refused, format!("`{}` {fault}", file.display()), hint)
    };
    let bytes = fs::read(file).map_err(|error| refused(format!("cannot be read: {error}")))?;
    Authorities::from_pem(&String::from_utf8_lossy(&bytes))
        .ok_or_else(|| refused("holds no certificate, or a damaged one".into()))
}

/// A client that trusts `HANGAR_CA_CERT`, and the certificate of a home that has joined `server`.
pub fn connect(
    server: ServerUrl,
    token: Option<Secret>,
    home: Option<&Home>,
) -> Result<Client, Failure> {
    let mut authorities = Authorities::default();
    let kept = home.map(Home::ca_path).filter(|file| file.exists());
    for file in kept.into_iter().chain(ca_variable()) {
        authorities.extend(&read_authorities(&file)?);
    }
    Ok(Client::trusting(server, token, &authorities)?)
}

/// A client of the home's own server with its own token, whatever flags and variables say.
pub fn home_client(home: &Home, token: TokenFile) -> Result<Client, Failure> {
    let server = ServerUrl::parse(&home.server_url()?.ok_or_else(no_server)?)?;
    connect(server, home.read_token(token)?, Some(home))
}

pub fn is_server_of(home: &Home, server: &ServerUrl) -> bool {
    let saved = home.server_url().ok().flatten().and_then(|url| ServerUrl::parse(&url).ok());
    saved.is_some_and(|saved| saved.is_same_server(server))
}

pub fn no_server() -> Failure {
    Failure::new(
        Exit::Unreachable,
        "No Hangar server is set up here",
        "Start one with `hangar up FOLDER`, join one with `hangar setup URL`, or name one with --server",
    )
}

fn no_operator_token(server: &ServerUrl) -> Failure {
    let hint = format!(
        "Get an operator's code with `hangar signin` on the server, and run `hangar login {} --code CODE` here",
        server.as_str()
    );
    Failure::new(
        Exit::Refused,
        "This takes an operator's token, and this machine has only its own",
        hint,
    )
}

#[derive(Clone)]
pub struct Context {
    pub json: bool,
    /// Whether every question is answered with yes.
    pub yes: bool,
    /// The server named by flag or variable, if any.
    pub server: Option<String>,
    home: Option<PathBuf>,
    token: Option<Secret>,
}

impl Context {
    pub fn new(args: GlobalArgs) -> Self {
        let home = args.home.or_else(|| {
            env::var_os("HANGAR_HOME").filter(|home| !home.is_empty()).map(PathBuf::from)
        });
        let token = args.token.or_else(|| variable("HANGAR_TOKEN")).map(Secret::from);
        Self {
            json: args.json,
            yes: args.yes,
            server: args.server.or_else(|| variable("HANGAR_SERVER")),
            home,
            token,
        }
    }

    pub fn home(&self) -> Result<Home, Failure> {
        Ok(Home::locate(self.home.clone())?)
    }

    /// The folder outside the database, and how many backups stay there.
    pub fn shelf(&self) -> Result<Shelf, Failure> {
        let named = variable("HANGAR_STATE").map(PathBuf::from);
        let kept = variable("HANGAR_BACKUPS_KEPT").map(|text| text.trim().parse());
        let kept = kept.unwrap_or(Ok(DEFAULT_KEPT)).map_err(|_| {
            let hint = "Set it to how many backups of each kind to keep, or to 0 to take none";
            Failure::new(Exit::Refused, "HANGAR_BACKUPS_KEPT is not a whole number", hint)
        })?;
        Ok(Shelf { state: named.or_else(|| self.home().ok()?.state()), kept })
    }

    /// A client of the named server, or else of the home's, with the named token or else `fallback`.
    pub fn client(&self, fallback: TokenFile) -> Result<Client, Failure> {
        if let (Some(server), Some(token)) = (&self.server, &self.token) {
            // This much must work with a home that is damaged, or with none.
            let server = ServerUrl::parse(server)?;
            let home = self.home().ok().filter(|home| is_server_of(home, &server));
            return connect(server, Some(token.clone()), home.as_ref());
        }
        let home = self.home()?;
        let config = home.config()?.unwrap_or_else(hangar_local::Config::blank);
        let server = self.server.clone().or_else(|| config.server_url()).ok_or_else(no_server)?;
        let server = ServerUrl::parse(&server)?;
        // A mistyped address must not be handed this home's token.
        if !is_server_of(&home, &server) {
            return connect(server, self.token.clone(), None);
        }
        let token = match &self.token {
            Some(token) => Some(token.clone()),
            None => home.read_token(fallback)?,
        };
        if token.is_none() && fallback == TokenFile::Operator && config.joined.is_some() {
            return Err(no_operator_token(&server));
        }
        connect(server, token, Some(&home))
    }

    /// The operator's client or, on a machine that joined without that token, the machine's.
    pub fn best_client(&self) -> Result<Client, Failure> {
        self.client(TokenFile::Operator).or_else(|_| self.client(TokenFile::Machine))
    }

    /// Whether a server is named, or the home has one.
    pub fn has_server(&self) -> bool {
        self.server.is_some() || self.home().is_ok_and(|it| matches!(it.server_url(), Ok(Some(_))))
    }

    /// What the catalog calls this machine, which may not be its host name.
    pub async fn machine_in_catalog(&self) -> Option<String> {
        self.client(TokenFile::Machine).ok()?.session().await.ok()?.machine
    }

    /// Asks before deleting data or granting consent. Without a terminal only `--yes` answers.
    pub fn confirm(&self, question: &str) -> Result<bool, Failure> {
        if self.yes { Ok(true) } else { terminal::prompt::confirm(question, false) }
    }

    /// Whether a command that previews can go on: it was told yes, or can ask a person.
    pub fn may_act(&self) -> bool {
        self.yes || (terminal::prompt::is_possible() && !self.json)
    }

    /// As [`Self::confirm`], and ends the command on a no.
    pub fn require(&self, question: &str) -> Result<(), Failure> {
        let declined = || Failure::new(Exit::Refused, "Nothing was changed", "Answer y to agree");
        self.confirm(question)?.then_some(()).ok_or_else(declined)
    }

    /// Prints `data` as JSON if that was asked for, and otherwise as `text` words it.
    pub fn report<T: Serialize>(&self, data: &T, text: impl FnOnce(&T) -> String) -> Outcome {
        if self.json { terminal::print_json(data) } else { terminal::print(&text(data)) }?;
        Ok(Exit::Success)
    }
}
