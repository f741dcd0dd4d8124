use hangar_api::capture::{BackfillPlan, BackfillRange, Backfilled};
use hangar_api::jobs::{JobResult, NewJob, Task};
use hangar_api::programs::AgentProgram;
use hangar_client::Client;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Serialize;

use crate::commands::fleet::follow;
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, printable};
use crate::views::words::{bytes, count};

#[derive(clap::Args)]
pub struct Args {
    /// claude-code, codex, gemini or opencode
    #[arg(value_parser = super::agent)]
    agent: AgentProgram,
    /// The first day, in UTC, such as 2026-11-01
    #[arg(long, value_name = "DATE")]
    from: Date,
    /// The last day [default: today]
    #[arg(long, value_name = "DATE")]
    until: Option<Date>,
    /// Only this project [default: each in which capture is allowed]
    #[arg(long)]
    project: Option<String>,
    /// The machine that has the history [default: this one]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Only show how much would be read
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Report {
    machine: String,
    plan: BackfillPlan,
    read: Option<Backfilled>,
}

pub async fn run(args: Args, client: &Client, context: &Context) -> Outcome {
    let range = BackfillRange {
        agent: args.agent,
        project: optional_slug(args.project, client).await?,
        from: args.from,
        until: args.until.unwrap_or_else(|| TimeZone::UTC.to_datetime(Timestamp::now()).date()),
    };
    let machine = match args.machine {
        Some(name) => name,
        None => this_machine(context).await?,
    };
    let job = |plan| NewJob {
        task: Task::Backfill { range: range.clone(), plan },
        machine: Some(machine.clone()),
        checkout: None,
    };
    let JobResult::BackfillPreview { plan } = follow::result(client, &job(None)).await? else {
        return Err(follow::no_answer());
    };
    let cost = match plan.model_calls {
        0 => "No model is called".to_owned(),
        calls => format!(
            "Your turns in them go to the model, in {} or more, within the daily caps",
            count(calls, "call")
        ),
    };
    let preview = printable(&format!(
        "{} of {} on {machine}, from {} to {}: {}. {cost}.",
        count(plan.sessions, "session"),
        range.agent.name(),
        range.from,
        range.until,
        bytes(plan.bytes),
    ));
    let mut read = None;
    if !args.dry_run && plan.sessions > 0 {
        terminal::note(&preview);
        context.require("Read them, for what is allowed now?")?;
        read = match follow::result(client, &job(Some(plan.id.clone()))).await? {
            JobResult::Backfill { read } => Some(read),
            _ => return Err(follow::no_answer()),
        };
    }
    context.report(&Report { machine, plan, read }, |report| match report.read {
        Some(read) => {
            format!("Read {}: {}.", count(read.sessions, "session"), count(read.facts, "fact"))
        }
        None => preview,
    })
}

pub async fn this_machine(context: &Context) -> Result<String, Failure> {
    let hint = "Name one with --machine. `hangar machines` lists them";
    context
        .machine_in_catalog()
        .await
        .ok_or_else(|| Failure::new(Exit::Refused, "This machine is not in the catalog", hint))
}
