//! The `hangar` command. It parses, calls a library and prints.

mod commands;
mod context;
mod failure;
mod log;
mod signals;
mod summary;
mod terminal;
mod views;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::commands::{Command, hook};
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

fn main() -> ExitCode {
    let Cli { command, global } = match Cli::try_parse() {
        Ok(cli) => cli,
        // Exit code 2 would have an agent refuse the edit or the prompt.
        Err(error) if is_hook() => {
            error.print().ok();
            return ExitCode::SUCCESS;
        }
        Err(error) => error.exit(),
    };
    let context = Context::new(global);
    match command {
        // It has no use for the runtime's threads.
        Command::Hook(args) => hook::run(args, &context).into(),
        command => run(command, &context),
    }
}

fn is_hook() -> bool {
    let matches = Cli::command().ignore_errors(true).try_get_matches();
    matches.is_ok_and(|matches| matches.subcommand_name() == Some("hook"))
}

#[tokio::main]
async fn run(command: Command, context: &Context) -> ExitCode {
    match command.run(context).await {
        Ok(exit) => exit.into(),
        Err(failure) => failure.report(),
    }
}
