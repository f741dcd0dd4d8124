//! `search` and `assets`.

mod assets;
mod search;

use clap::Subcommand;

use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Search the text of every project
    Search(search::Args),
    /// List the images, sounds, fonts and the like that no source refers to
    Assets(assets::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Search(args) => search::run(args, context).await,
            Self::Assets(args) => assets::run(args, context).await,
        }
    }
}
