//! Optional apps, and the videos that the first one makes.

mod manage;
mod video;
mod view;

use clap::Subcommand;

use crate::context::Context;
use crate::failure::{Exit, Outcome};

#[derive(Subcommand)]
pub enum Command {
    /// List, install and set up the optional apps
    Apps(manage::Args),
    /// Make a short video of a project; alone, list those that were made
    Video(video::Args),
    /// Be an installed app. Its host runs this
    #[command(subcommand, hide = true)]
    App(Bundled),
}

#[derive(Subcommand)]
pub enum Bundled {
    Video,
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Apps(args) => manage::run(args, context).await,
            Self::Video(args) => video::run(args, context).await,
            Self::App(Bundled::Video) => {
                hangar_video::serve().await;
                Ok(Exit::Success)
            }
        }
    }
}
