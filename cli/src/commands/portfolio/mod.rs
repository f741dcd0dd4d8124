//! Questions over a folder or over the whole catalog, and what can be done about the answers.

mod coverage;
mod finding;
pub mod inquiry;
mod keys;
mod saving;
mod space;

use clap::Subcommand;

use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Finding(finding::Command),
    #[command(flatten)]
    Keys(keys::Command),
    #[command(flatten)]
    Space(space::Command),
    #[command(flatten)]
    Saving(saving::Command),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Finding(command) => command.run(context).await,
            Self::Keys(command) => command.run(context).await,
            Self::Space(command) => command.run(context).await,
            Self::Saving(command) => command.run(context).await,
        }
    }
}
