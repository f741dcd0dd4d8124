//! The `hangar` command. It parses, calls a library and prints.

mod commands;
mod context;
mod failure;
mod terminal;
mod views;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::context::{Context, GlobalArgs};

/// A self-hosted catalog of every project on your machines
#[derive(Parser)]
#[command(name = "hangar", version, max_term_width = 100)]
#[command(
    after_help = "Start with `hangar scan ~/code`, or `hangar up ~/code` to see it in a browser."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[tokio::main]
async fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    match command.run(&Context::new(global)).await {
        Ok(exit) => exit.into(),
        Err(failure) => failure.report(),
    }
}
