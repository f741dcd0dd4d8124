//! Runs that a machine's worker makes, and the catalog keeps.

use std::time::Duration;

use clap::Subcommand;
use hangar_api::jobs::JobState;
use hangar_api::runs::{NewRuns, ProposalState, Run, RunQuery, RunReport};
use hangar_client::Client;
use hangar_local::TokenFile;

use super::view::{self, Narrator};
use crate::commands::fleet::follow::{self, Patience};
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, Tone};
use crate::views;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// Only the proposals that wait for you
    #[arg(long)]
    waiting: bool,
    /// How many to list
    #[arg(long, default_value_t = 30)]
    limit: u32,
}

#[derive(Subcommand)]
enum Action {
    /// Show a run, following it to its end
    Show {
        id: i64,
        /// With every step's log
        #[arg(long)]
        logs: bool,
        /// Print only its patch
        #[arg(long, conflicts_with = "logs")]
        patch: bool,
    },
    /// Stop a run
    Cancel { id: i64 },
    /// Turn a proposal down, and delete its branch unless you have added to it
    Discard { id: i64 },
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let job = match args.action {
        None => {
            let (project, proposal) = (
                optional_slug(args.project, &client).await?,
                args.waiting.then_some(ProposalState::Waiting),
            );
            let query =
                RunQuery { project, proposal, limit: Some(args.limit), ..RunQuery::default() };
            return context.report(&client.runs(&query).await?, view::list);
        }
        Some(Action::Show { id, logs, patch }) => {
            let run = to_its_end(&client, client.run(id).await?).await?;
            if patch && !context.json {
                return print_patch(&run.report);
            }
            return context.report(&run, |run| match logs {
                true => format!("{}\n\n{}", view::logs(&run.report), view::run(run)),
                false => view::run(run),
            });
        }
        Some(Action::Cancel { id }) => client.cancel_job(client.run(id).await?.id).await?,
        Some(Action::Discard { id }) => client.discard_run(id).await?,
    };
    let job = follow::follow(&client, job).await?;
    context.report(&job, views::jobs::summary)?;
    Ok(follow::exit([&job].into_iter().filter(|job| job.state != JobState::Cancelled)))
}

fn print_patch(report: &RunReport) -> Outcome {
    terminal::print_exactly(report.patch.as_deref().unwrap_or_default())?;
    if report.patch_is_cut {
        let warning = "The patch is cut short. Its branch has the whole change";
        terminal::note(&Tone::Warning.paint(warning));
    }
    Ok(Exit::Success)
}

pub async fn run_one(
    client: &Client,
    wanted: &NewRuns,
    context: &Context,
) -> Result<RunReport, Failure> {
    let mut queued = client.create_runs(wanted).await?;
    if let Some(skipped) = queued.skipped.pop() {
        let report = view::unrun(skipped.verdict, skipped.detail, skipped.upgrade, wanted);
        return context.report(&report, |report| view::report(report, None)).map(|_| report);
    }
    let run = queued.items.pop().ok_or_else(follow::no_answer)?;
    let aside = format!(
        "Run {0} on {1}. It goes on if you leave; `hangar runs cancel {0}` stops it.",
        run.id, run.job.machine
    );
    terminal::note(&Tone::Quiet.paint(&aside));
    let run = to_its_end(client, run).await?;
    context.report(&run, view::run).map(|_| run.report)
}

/// Or until it is left waiting for a machine that is offline.
async fn to_its_end(client: &Client, mut run: Run) -> Result<Run, Failure> {
    let (mut narrator, mut patience) = (Narrator::default(), Patience::default());
    while run.job.state == JobState::Running
        || (run.job.state == JobState::Queued && run.job.machine_online)
    {
        tokio::time::sleep(POLL_INTERVAL).await;
        run = patience.bear(client.run(run.id).await)?.unwrap_or(run);
        narrator.tell(&run.report);
    }
    Ok(run)
}
