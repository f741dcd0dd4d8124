use std::collections::BTreeMap;
use std::path::PathBuf;

use hangar_api::access::{LoggedIn, Login, Secret};
use hangar_api::refusal::RefusalCode;
use hangar_api::{ServerHealth, VERSION};
use hangar_client::{Authorities, Client, Error, ServerUrl};
use hangar_local::server::Server;
use hangar_local::service::Service;
use hangar_local::worker::Worker;
use hangar_local::{Admission, Config, Home, TokenFile};
use serde::Serialize;

use super::state;
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{Tone, notify, printable, prompt};

const GET_A_CODE: &str = "Get one under Machines in the web app, or with `hangar machines add`";

#[derive(clap::Args)]
#[group(id = "login_options")]
pub struct Args {
    /// The server's address, or a whole sign-in link
    url: String,
    /// A one-time code, from the Machines screen or `hangar signin` [default: ask]
    #[arg(long)]
    code: Option<String>,
    /// This machine's name in the catalog [default: its host name]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Option<String>,
    /// Trust this PEM certificate for the server, from now on [env: HANGAR_CA_CERT]
    #[arg(long, value_name = "FILE")]
    ca_cert: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Report {
    url: String,
    pub machine: String,
    home: String,
    /// Whether the home holds an operator's token too.
    pub operator: bool,
    #[serde(skip)]
    pub agent_keys: BTreeMap<String, Secret>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let home = context.home()?;
    let report = Visit::begin(args, &home, context).await?.log_in().await?;
    let has_worker = Service::installed(&home).is_some() || Worker::find(&home)?.is_some();
    context.report(&report, |report| {
        let setup = Tone::Command.paint(&format!("hangar setup {}", report.url));
        let next = format!("\nChoose its folders and start its worker with {setup}");
        report.text() + if has_worker { "" } else { &next }
    })
}

impl Report {
    pub fn text(&self) -> String {
        let (url, machine) = (printable(&self.url), Tone::Strong.paint(&self.machine));
        let role = if self.operator { ", with an operator's rights" } else { "" };
        format!("{} to {url} as {machine}{role}.", Tone::Good.paint("Logged in"))
    }
}

/// A server that is known to be a Hangar, and that the owner means to join. No code is spent yet.
pub struct Visit<'a> {
    home: &'a Home,
    client: Client,
    version: String,
    code: Option<Secret>,
    name: Option<String>,
    /// The certificates to keep.
    ca: Option<Authorities>,
    /// Whether the home has already joined this server.
    is_renewal: bool,
    /// The agents that the code is to give keys for.
    agents: Vec<String>,
}

impl<'a> Visit<'a> {
    pub async fn begin(args: Args, home: &'a Home, context: &Context) -> Result<Self, Failure> {
        let link = args.url.split_once("/signin#");
        let server = ServerUrl::parse(link.map_or(&args.url, |(url, _)| url))?;
        let code = args.code.or(link.map(|(_, code)| code.to_owned()));
        let ca = args.ca_cert.or_else(context::ca_variable);
        let ca = ca.as_deref().map(context::read_authorities).transpose()?;
        home.check_usable()?;
        let config = home.config()?.unwrap_or_else(Config::blank);
        refuse_own_server(&server, home)?;
        let joined = config.joined.as_ref().map(|joined| ServerUrl::parse(&joined.server));
        let is_renewal = joined.transpose()?.is_some_and(|joined| joined.is_same_server(&server));

        let client = match &ca {
            Some(ca) => Client::trusting(server, None, ca)?,
            None => context::connect(server, None, is_renewal.then_some(home))?,
        };
        let version = hangar_version(&client).await?;
        if !is_renewal {
            confirm_the_move(&config, client.server(), context)?;
        }
        if context.server.is_some() {
            notify("HANGAR_SERVER or --server is set, and overrules a login wherever it is");
        }
        let code = code.filter(|code| !code.trim().is_empty()).map(Secret::from);
        Ok(Self {
            home,
            client,
            version,
            code,
            name: args.name,
            ca,
            is_renewal,
            agents: Vec::new(),
        })
    }

    pub fn with_agents(self, agents: Vec<String>) -> Self {
        Self { agents, ..self }
    }

    pub async fn log_in(&self) -> Result<Report, Failure> {
        let granted = self.trade(self.code()?).await?;
        self.keep(&granted.map_err(|error| self.explain(error))?)
    }

    /// Makes do with the token of an earlier login if there is no code, or that login spent it.
    pub async fn log_in_or_resume(&self) -> Result<Report, Failure> {
        let Some(held) = self.login_in_force().await? else { return self.log_in().await };
        if let Some(code) = self.code.clone() {
            match self.trade(code).await? {
                Ok(granted) => return self.keep(&granted),
                Err(Error::Refused(refusal))
                    if matches!(
                        refusal.code,
                        RefusalCode::InvalidCode | RefusalCode::TooManyAttempts
                    ) =>
                {
                    notify(
                        "The code was not accepted, but this machine's earlier login is in force",
                    );
                }
                Err(error) => return Err(self.explain(error)),
            }
        }
        if self.name.as_ref().is_some_and(|name| name.trim() != held.machine) {
            notify("The name stays as it is: a new name takes a new code");
        }
        self.keep(&held)
    }

    fn held_token(&self) -> Result<Option<Secret>, Failure> {
        Ok(if self.is_renewal { self.home.read_token(TokenFile::Machine)? } else { None })
    }

    async fn login_in_force(&self) -> Result<Option<LoggedIn>, Failure> {
        let Some(machine_token) = self.held_token()? else { return Ok(None) };
        let machine = match self.client.with_token(machine_token.clone()).session().await {
            Ok(session) => session.machine,
            Err(Error::Refused(refusal)) if refusal.code == RefusalCode::Unauthenticated => None,
            Err(Error::BadRequest(_)) => None,
            Err(error) => return Err(error.into()),
        };
        Ok(machine.map(|machine| LoggedIn {
            machine,
            machine_token,
            operator_token: None,
            agent_keys: BTreeMap::new(),
        }))
    }

    fn code(&self) -> Result<Secret, Failure> {
        let typed = match &self.code {
            Some(code) => return Ok(code.clone()),
            None if prompt::is_possible() => {
                notify(&format!("Joining takes a one-time code. {GET_A_CODE}."));
                prompt::line("Code")?
            }
            None => String::new(),
        };
        if typed.is_empty() {
            let hint = format!("{GET_A_CODE}, and pass it with --code");
            return Err(Failure::new(Exit::Refused, "Joining takes a one-time code", hint));
        }
        Ok(typed.into())
    }

    /// The inner error is the server's.
    async fn trade(&self, code: Secret) -> Result<Result<LoggedIn, Error>, Failure> {
        // A home that cannot be written must not cost the code.
        drop(self.home.lock(&notify)?);
        let login = Login {
            code,
            machine: self.name.clone().unwrap_or_else(hangar_local::machine_name),
            exact_name: self.name.is_some(),
            previous_token: self.held_token()?,
            agents: self.agents.clone(),
        };
        let granted = self.client.login(&login).await;
        if self.is_renewal
            && granted.as_ref().is_ok_and(|granted| granted.operator_token.is_some())
            && let Ok(Some(replaced)) = self.home.read_token(TokenFile::Operator)
        {
            // It may be revoked already, and nothing must now keep the new tokens from being saved.
            self.client.with_token(replaced).revoke_own_token().await.ok();
        }
        Ok(granted)
    }

    fn explain(&self, error: Error) -> Failure {
        use RefusalCode::{MethodNotAllowed, NotFound};
        match error {
            Error::Refused(refusal) if matches!(refusal.code, NotFound | MethodNotAllowed) => {
                let message =
                    format!("The server runs Hangar {}, which no machine can join", self.version);
                Failure::new(Exit::Refused, message, format!("Update the server to {VERSION}"))
            }
            other => other.into(),
        }
    }

    fn keep(&self, granted: &LoggedIn) -> Result<Report, Failure> {
        let (home, server) = (self.home, self.client.server().as_str());
        let lock = home.lock(&notify)?;
        let before = home.policy()?.classes;
        if !self.is_renewal && home.server_url()?.is_some() {
            state::stop_unmanaged_worker(home, &lock)?;
        }
        let ca = self.ca.as_ref().map(Authorities::pem);
        let admission = Admission { server, is_renewal: self.is_renewal, granted, ca };
        let after = home.join(&admission, &lock)?.policy().classes;
        state::retire_outdated_worker(home, &lock)?;

        for class in before.difference(&after) {
            notify(&format!(
                "This server gets no `{class}` jobs until you run `{}`",
                class.allow_command()
            ));
        }
        if Server::find(home)?.is_some() {
            notify("This machine's own catalog is kept, and its server runs until `hangar down`");
        }
        Ok(Report {
            url: server.into(),
            machine: granted.machine.clone(),
            home: home.path().display().to_string(),
            operator: home.read_token(TokenFile::Operator)?.is_some(),
            agent_keys: granted.agent_keys.clone(),
        })
    }
}

/// Refuses an address at which something else answers, before it is shown a code.
async fn hangar_version(client: &Client) -> Result<String, Failure> {
    match client.health().await {
        Ok(health) if health.service == ServerHealth::SERVICE => Ok(health.version),
        Err(error @ (Error::Unreachable { .. } | Error::Refused(_))) => Err(error.into()),
        other => {
            let cause = other.err().map(|error| format!(": {error}")).unwrap_or_default();
            Err(Failure::new(
                Exit::Unreachable,
                format!("No Hangar answers at `{}`{cause}", client.server().as_str()),
                "Give the address of the web app's first page, with its port and its http or https",
            ))
        }
    }
}

fn refuse_own_server(server: &ServerUrl, home: &Home) -> Result<(), Failure> {
    if Server::find(home)?.is_some_and(|own| server.is_local_port(own.port())) {
        return Err(Failure::new(
            Exit::Refused,
            format!("`{}` is the server that `hangar up` runs for this very home", server.as_str()),
            "Run this line on the machine that should join it. The code is unspent",
        ));
    }
    Ok(())
}

fn confirm_the_move(config: &Config, server: &ServerUrl, context: &Context) -> Result<(), Failure> {
    let now = match &config.joined {
        Some(joined) => format!("has joined {}, whose tokens it would lose", joined.server),
        None if config.has_catalog => {
            "has a catalog of its own, which is kept and comes back with `hangar logout`".into()
        }
        None => return Ok(()),
    };
    context.require(&format!("This machine {now}. Report to {} instead?", server.as_str()))
}
