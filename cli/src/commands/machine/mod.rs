//! Commands that set this machine up, and run its worker.

mod login;
mod logout;
mod roots;
mod service;
mod settings;
mod setup;
pub mod state;

use clap::Subcommand;

use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Join this machine to a server: log in, connect agents, choose folders, install the service
    Setup(setup::Args),
    /// Trade a one-time code for this machine's tokens; the first step of `setup`
    Login(login::Args),
    /// Leave the joined server: remove the service and the tokens
    Logout,
    /// Show or change this machine's folders, job classes, editor and rescue folder
    Machine(settings::Args),
    /// Keep this machine's worker running, from one login or boot to the next
    #[command(subcommand)]
    Service(service::Action),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Setup(args) => setup::run(args, context).await,
            Self::Login(args) => login::run(args, context).await,
            Self::Logout => logout::run(context).await,
            Self::Machine(args) => settings::run(args, context),
            Self::Service(action) => service::run(action, context),
        }
    }
}
