//! `hangar memory`: what agents get, what arrived, and what may be read to know it.

mod backfill;
mod consent;
mod offers;
mod sessions;
mod status;

use clap::Subcommand;
use hangar_agents::Program;
use hangar_api::programs::AgentProgram;
use hangar_local::TokenFile;

pub use self::backfill::this_machine;
use super::{finding, keeping};
use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Action {
    /// Show what arrived, what is verified for each agent, and what may be read
    Status {
        /// Count only this project's deliveries and facts
        #[arg(long)]
        project: Option<String>,
    },
    /// Show just what an agent would get: at a start, for a task or for a file
    Preview(offers::PreviewArgs),
    /// List what was offered to agents, or show one offer
    Deliveries(offers::ListArgs),
    /// Allow the reading of an agent's history, after a notice
    Allow(consent::AllowArgs),
    /// Stop the reading of an agent's history
    Revoke(consent::RevokeArgs),
    /// List the sessions that were read, or show the facts of one
    Sessions(sessions::Args),
    /// Read history from before it was allowed, after a preview
    Backfill(backfill::Args),
    #[command(flatten)]
    Finding(finding::Action),
    #[command(flatten)]
    Keeping(keeping::Action),
}

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = &context.client(TokenFile::Operator)?;
    match action.unwrap_or(Action::Status { project: None }) {
        Action::Status { project } => status::run(project, client, context).await,
        Action::Preview(args) => offers::preview(args, client, context).await,
        Action::Deliveries(args) => offers::list(args, client, context).await,
        Action::Allow(args) => consent::allow(args, client, context).await,
        Action::Revoke(args) => consent::revoke(args, client, context).await,
        Action::Sessions(args) => sessions::run(args, client, context).await,
        Action::Backfill(args) => backfill::run(args, client, context).await,
        Action::Finding(action) => finding::run(action, client, context).await,
        Action::Keeping(action) => keeping::run(action, client, context).await,
    }
}

pub fn agent(typed: &str) -> Result<AgentProgram, &'static str> {
    Program::named(typed)
        .and_then(Program::agent)
        .ok_or("write claude-code, codex, gemini or opencode")
}
