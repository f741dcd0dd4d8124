//! Commands for where the catalog sends its news, and for what it keeps quiet about.

mod channels;
mod settings;
mod snooze;
mod view;

use clap::Subcommand;

use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Set where news is sent: a webhook, Slack, Discord, ntfy or e-mail
    #[command(subcommand)]
    Notify(Box<channels::Action>),
    /// Keep unbacked work or a silent machine out of notifications for some days; alone, list the snoozes
    Snooze(snooze::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Notify(action) => channels::run(*action, context).await,
            Self::Snooze(args) => snooze::run(args, context).await,
        }
    }
}
