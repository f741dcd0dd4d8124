//! Commands that connect coding agents: their keys, their settings and the stdio bridge.

mod bridge;
pub mod client;
pub mod everyone;
mod install;
mod keys;
mod new_key;
mod protect;
pub mod survey;
mod trial;

use clap::Subcommand;
use hangar_agents::{Program, settings};
use hangar_client::{Client, ServerUrl};

use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};

#[derive(Subcommand)]
pub enum Command {
    /// Make a coding agent's key; with --install, put it in that agent's settings
    AgentKey(new_key::Args),
    /// List or revoke agents' keys
    AgentKeys(keys::Args),
    /// Show which agents are connected here; print, add or remove one's settings
    Connect(client::Args),
    /// Serve MCP on standard input and output, passing it to the server with HANGAR_KEY
    Mcp,
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::AgentKey(args) => new_key::run(args, context).await,
            Self::AgentKeys(args) => keys::run(args, context).await,
            Self::Connect(args) => client::run(args, context).await,
            Self::Mcp => bridge::run(context).await,
        }
    }
}

/// A client of the named server or the home's. It reads none of the home's tokens.
pub fn keyless_client(context: &Context) -> Result<Client, Failure> {
    let address = match &context.server {
        Some(named) => named.clone(),
        None => context.home()?.server_url()?.ok_or_else(context::no_server)?,
    };
    let server = ServerUrl::parse(&address)?;
    let home = context.home().ok().filter(|home| context::is_server_of(home, &server));
    context::connect(server, None, home.as_ref())
}

fn program(name: &str) -> Result<Program, Failure> {
    Program::named(name).ok_or_else(|| {
        Failure::new(
            Exit::Refused,
            format!("Hangar does not know the settings of `{name}`"),
            format!(
                "Name one of {}. For any other, `hangar agent-key NAME` prints a key",
                Program::ALL.map(Program::id).join(", ")
            ),
        )
    })
}

impl From<settings::Error> for Failure {
    fn from(error: settings::Error) -> Self {
        Self::new(Exit::Refused, &error, error.hint())
    }
}
