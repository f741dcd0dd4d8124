//! Connecting a model, what it writes, and what that costs.

pub mod ai;
mod bridge;
mod describe;
mod evaluate;
mod spend;

use clap::Subcommand;
use hangar_client::Client;
use hangar_local::TokenFile;
use hangar_models::{Error, Model};

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};

#[derive(Subcommand)]
pub enum Command {
    /// Show this machine's model, connect one, or disconnect it
    Ai(ai::Args),
    /// Show the five steps from an empty catalog to working memory, and the next one
    Bridge,
    /// Have a model say what a project is
    Describe(describe::Args),
    /// Show the calls made to models; set their caps, or pause them
    Spend(spend::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Ai(args) => ai::run(args, context).await,
            Self::Bridge => bridge::run(context).await,
            Self::Describe(args) => describe::run(args, context).await,
            Self::Spend(args) => spend::run(args, context).await,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Ledger(error) => error.into(),
            Error::NotConnected => Self::new(
                Exit::Refused,
                error,
                "Run `hangar ai connect PROVIDER`. `hangar ai` lists the providers",
            ),
            _ => Self::new(Exit::Failed, &error, error.hint()),
        }
    }
}

/// This machine's model, and the catalog that counts its calls.
pub fn own_model(context: &Context) -> Result<(Model, Client), Failure> {
    Ok((Model::of(&context.home()?)?, context.client(TokenFile::Machine)?))
}
