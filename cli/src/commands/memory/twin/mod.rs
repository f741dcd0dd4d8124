//! The Twin: the owner's taste, learned once and read by every agent.

mod criteria;
mod critic;
mod questions;
mod settings;
mod status;

use clap::Subcommand;
use hangar_api::jobs::{JobClass, JobState};
use hangar_api::studies::StudyPurpose;
use hangar_client::Client;
use hangar_local::TokenFile;

use super::finding::{StudyArgs, study};
use crate::commands::fleet::follow;
use crate::context::{self, Context};
use crate::failure::{Failure, Outcome};
use crate::terminal::{self, Tone};
use crate::views;

#[derive(Subcommand)]
pub enum Action {
    /// Show how far it has come, and what to do next (the default)
    Status,
    #[command(flatten)]
    Criteria(criteria::Action),
    /// Have the model note what your unread turns say of your taste
    Observe(StudyArgs),
    /// Have the model sum the new observations up as criteria, a topic a call
    #[command(alias = "synthesize")]
    Synthesise(StudyArgs),
    #[command(flatten)]
    Settings(settings::Action),
    #[command(flatten)]
    Questions(questions::Action),
    #[command(flatten)]
    Critic(critic::Action),
}

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    match action.unwrap_or(Action::Status) {
        Action::Status => {
            sync_here(&client, context).await;
            context.report(&client.twin().await?, status::text)
        }
        Action::Criteria(action) => criteria::run(action, &client, context).await,
        Action::Observe(args) => study(StudyPurpose::Observe, args, &client, context).await,
        Action::Synthesise(args) => study(StudyPurpose::Synthesise, args, &client, context).await,
        Action::Settings(action) => settings::run(action, &client, context).await,
        Action::Questions(action) => questions::run(action, &client, context).await,
        Action::Critic(action) => critic::run(action, &client, context).await,
    }
}

/// Does this machine's part at once, whether or not its worker runs. That one catches up on a failure.
async fn sync_here(client: &Client, context: &Context) {
    let Ok(home) = context.home() else { return };
    let may_write = home.policy().is_ok_and(|policy| policy.classes.contains(&JobClass::Write));
    if may_write
        && context::is_server_of(&home, client.server())
        && let Ok(machine) = context::home_client(&home, TokenFile::Machine)
        && let Ok(orders) = hangar_worker::sync_taste(&home, &machine).await
        && let Some(problem) = orders.problem
    {
        terminal::note(&Tone::Warning.paint(&problem));
    }
}

/// Waits for the one call that an answer takes.
async fn await_answer(job: Option<i64>, client: &Client) -> Result<(), Failure> {
    let Some(id) = job else { return Ok(()) };
    let job = follow::follow(client, client.job(id).await?).await?;
    match job.state {
        JobState::Failed | JobState::Cancelled => follow::result_of(client, job).await.map(drop),
        JobState::Succeeded => Ok(()),
        _ => {
            terminal::note(&views::jobs::summary(&job));
            Ok(())
        }
    }
}

/// A line of outside text that backs the one above it.
fn aside(line: &str) -> String {
    format!("\n    {}", Tone::Quiet.paint(&line.replace('\n', " ")))
}
