//! One module per command, holding its arguments and what it does.

mod completions;
mod list;
mod risks;
mod scan;
mod serve;
mod show;
mod signin;
mod tokens;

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
    /// List the catalog's projects
    List(list::Args),
    /// Show all that the catalog knows of a project
    Show(show::Args),
    /// List the catalog's unbacked work, with the commands that back it up
    Risks(risks::Args),
    /// Print a one-time link that signs a browser in
    Signin(signin::Args),
    /// Make, list and revoke tokens
    #[command(subcommand)]
    Tokens(tokens::Action),
    /// Run the server alone, in the foreground, on the database at DATABASE_URL
    Serve(serve::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Scan(args) => scan::run(args, context).await,
            Self::List(args) => list::run(args, context).await,
            Self::Show(args) => show::run(args, context).await,
            Self::Risks(args) => risks::run(args, context).await,
            Self::Signin(args) => signin::run(args, context).await,
            Self::Tokens(action) => tokens::run(action, context).await,
            Self::Serve(args) => serve::run(args).await,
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
