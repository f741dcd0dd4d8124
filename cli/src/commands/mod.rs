//! One module per command, holding its arguments and what it does.

mod apps;
mod backup;
mod completions;
mod connect;
mod copies;
mod correct;
mod curate;
mod doctor;
mod down;
mod fleet;
mod handoff;
pub mod hook;
mod hooks;
mod instructions;
mod list;
mod machine;
mod memory;
mod models;
mod notify;
mod owner;
mod packages;
mod portfolio;
mod project;
mod risks;
pub mod runs;
mod scan;
mod serve;
mod show;
mod signin;
mod status;
mod technologies;
mod tokens;
mod uninstall;
mod up;
mod watch;

use std::str::FromStr;

use clap::Subcommand;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Find the projects in folders, and the work that exists nowhere else
    Scan(scan::Args),
    /// Start the catalog on this machine, scan folders into it, and print a sign-in link
    Up(up::Args),
    /// Stop what `up` started; the catalog is kept
    Down,
    /// Run this machine's worker in the foreground: keep the catalog current, and take jobs
    Watch(watch::Args),
    #[command(flatten)]
    Machine(machine::Command),
    /// Show whether the catalog is running, and what it holds
    Status(status::Args),
    /// Check this machine's setup, with the next step for each fault
    Doctor,
    /// List the catalog's projects
    List(list::Args),
    /// Show all that the catalog knows of a project
    Show(project::ProjectArg),
    #[command(flatten)]
    Packages(packages::Command),
    #[command(flatten)]
    Runs(runs::Command),
    /// List the catalog's unbacked work, with the commands that back it up
    Risks(risks::Args),
    /// List the folders in the catalog that are copies of another
    Copies(copies::Args),
    /// Override a project's name, description, icon, origin, technologies or commands
    Correct(correct::Args),
    #[command(flatten)]
    Portfolio(portfolio::Command),
    /// Check AGENTS.md and CLAUDE.md against their project, and keep Hangar's block in them
    #[command(subcommand)]
    Md(instructions::Command),
    #[command(flatten)]
    Curate(curate::Command),
    #[command(flatten)]
    Fleet(fleet::Command),
    #[command(flatten)]
    Connect(connect::Command),
    /// List the agents' conversations, or continue one in another agent
    Handoff(handoff::Args),
    /// Install, remove or show the hooks that give agents their memory unasked
    Hooks(hooks::Args),
    /// Answer an agent's or git's hook; `hooks --install` has them run this
    Hook(hook::Args),
    #[command(flatten)]
    Notify(notify::Command),
    #[command(flatten)]
    Models(models::Command),
    #[command(flatten)]
    Memory(memory::Command),
    #[command(flatten)]
    Apps(apps::Command),
    #[command(flatten)]
    Backup(backup::Command),
    /// Show or change who counts as you, which decides whose each project is
    Owner(owner::Args),
    /// List the technologies that Hangar can recognise
    Technologies,
    /// Print a one-time link that signs a browser in
    Signin(signin::Args),
    /// Make, list and revoke tokens
    #[command(subcommand)]
    Tokens(tokens::Action),
    /// Run the server alone, in the foreground, on the database at DATABASE_URL
    Serve(serve::Args),
    #[command(name = hangar_local::server::COMMAND, hide = true)]
    ServeDetached(serve::Args),
    #[command(name = hangar_local::keeper::COMMAND, hide = true)]
    KeepRunning,
    /// Remove the service, hooks, MCP entries and managed blocks, after a preview; the data is kept
    Uninstall(uninstall::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Scan(args) => scan::run(args, context).await,
            Self::Up(args) => up::run(args, context).await,
            Self::Down => down::run(context),
            Self::Watch(args) => watch::run(args, context).await,
            Self::Machine(command) => command.run(context).await,
            Self::Portfolio(command) => command.run(context).await,
            Self::Md(command) => command.run(context).await,
            Self::Curate(command) => command.run(context).await,
            Self::Fleet(command) => command.run(context).await,
            Self::Connect(command) => command.run(context).await,
            Self::Handoff(args) => handoff::run(args, context).await,
            Self::Hooks(args) => hooks::run(args, context).await,
            Self::Hook(args) => Ok(hook::run(args, context)),
            Self::Notify(command) => command.run(context).await,
            Self::Models(command) => command.run(context).await,
            Self::Memory(command) => command.run(context).await,
            Self::Apps(command) => command.run(context).await,
            Self::Backup(command) => command.run(context).await,
            Self::Status(args) => status::run(&args, context).await,
            Self::Doctor => doctor::run(context).await,
            Self::List(args) => list::run(args, context).await,
            Self::Show(args) => show::run(args, context).await,
            Self::Risks(args) => risks::run(args, context).await,
            Self::Packages(command) => command.run(context).await,
            Self::Runs(command) => command.run(context).await,
            Self::Copies(args) => copies::run(args, context).await,
            Self::Correct(args) => correct::run(args, context).await,
            Self::Owner(args) => owner::run(args, context).await,
            Self::Technologies => technologies::run(context).await,
            Self::Signin(args) => signin::run(args, context).await,
            Self::Tokens(action) => tokens::run(action, context).await,
            Self::Serve(args) => serve::run(args, context).await,
            Self::ServeDetached(args) => up::serve_detached(args, context).await,
            Self::KeepRunning => up::keep_running(context),
            Self::Uninstall(args) => uninstall::run(args, context).await,
            Self::Completions(args) => completions::run(&args),
        }
    }
}

/// Parses one of an API enum's words, so that help and suggestions list them.
fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Into<&'static str> + FromStr<Err = strum::ParseError> + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(|variant| (*variant).into()))
        .try_map(|word| word.parse::<T>())
}
