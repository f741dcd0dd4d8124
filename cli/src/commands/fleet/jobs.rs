use clap::Subcommand;
use hangar_api::Page;
use hangar_api::jobs::{Job, JobQuery, JobState};
use hangar_client::read_pages;
use hangar_local::TokenFile;

use super::follow;
use crate::commands::one_of;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};
use crate::views;
use crate::views::words::{ago, number};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only this machine's jobs
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Only jobs in this state
    #[arg(long, value_parser = one_of::<JobState>())]
    state: Option<JobState>,
    /// How many to list, newest first
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
}

#[derive(Subcommand)]
enum Action {
    /// Wait for a job to finish, showing its progress; exits 1 if it fails
    Follow { id: i64 },
    /// Withdraw a queued job, or stop a running one
    Cancel { id: i64 },
    /// Have a model try again to find memory, or go ahead if it was put off; it may pay again
    Retry { id: i64 },
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    match args.action {
        None => {
            let query =
                JobQuery { machine: args.machine, state: args.state, ..JobQuery::default() };
            let listed = read_pages(Some(args.limit), async |limit, cursor| {
                client.jobs(&JobQuery { limit: Some(limit), cursor, ..query.clone() }).await
            });
            context.report(&listed.await?, list)
        }
        Some(action @ (Action::Follow { id } | Action::Retry { id })) => {
            let job = match action {
                Action::Retry { .. } => client.retry_job(id).await?,
                _ => client.job(id).await?,
            };
            let job = follow::follow(&client, job).await?;
            context.report(&job, views::jobs::summary)?;
            Ok(follow::exit([&job]))
        }
        Some(Action::Cancel { id }) => context.report(
            &follow::follow(&client, client.cancel_job(id).await?).await?,
            views::jobs::summary,
        ),
    }
}

fn list(jobs: &Page<Job>) -> String {
    if jobs.items.is_empty() {
        return "No job to show. Finished ones are kept for 14 days.".to_owned();
    }
    let columns = [
        Column::new("Id").numeric(),
        Column::new("Job").between(16, 40),
        Column::new("Machine").between(8, 24),
        Column::new("Queued").optional(1),
        Column::new("State").between(20, 100),
    ];
    let row = |job: &Job| {
        [
            (Tone::Quiet, job.id.to_string()),
            (Tone::Strong, views::jobs::action(job)),
            (Tone::Plain, job.machine.clone()),
            (Tone::Plain, ago(job.created_at)),
            views::jobs::standing(job),
        ]
    };
    let more =
        jobs.next.as_ref().map(|_| format!("\n{} in all; --limit shows more", number(jobs.total)));
    table::render(columns, jobs.items.iter().map(row)) + &more.unwrap_or_default()
}
