//! Connecting a model, what it writes, and what that costs.

mod ai;
mod describe;
mod spend;

use clap::Subcommand;

use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Show this machine's model, connect one, or disconnect it
    Ai(ai::Args),
    /// Have a model say what a project is
    Describe(describe::Args),
    /// Show the calls made to models; set their caps, or pause them
    Spend(spend::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Ai(args) => ai::run(args, context),
            Self::Describe(args) => describe::run(args, context).await,
            Self::Spend(args) => spend::run(args, context).await,
        }
    }
}
