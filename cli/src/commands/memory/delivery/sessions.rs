use hangar_api::MAX_PAGE_SIZE;
use hangar_api::facts::{CapturedSession, Fact, FactQuery, FactTally, Happening, SessionQuery};
use hangar_client::Client;

use crate::commands::memory::{Paging, view};
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};
use crate::views::words::{ago, bytes, counts, number};

#[derive(clap::Args)]
pub struct Args {
    /// Show this session's facts, oldest first
    #[arg(conflicts_with = "project")]
    id: Option<String>,
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    #[command(flatten)]
    paging: Paging,
}

pub async fn run(
    Args { id, project, paging }: Args,
    client: &Client,
    context: &Context,
) -> Outcome {
    if let Some(id) = id {
        let query =
            FactQuery { limit: paging.limit.or(Some(MAX_PAGE_SIZE)), cursor: paging.cursor };
        return context.report(&client.facts(&id, &query).await?, |page| {
            let rows =
                table::render(["When", "What"].map(Column::new), page.items.iter().map(fact));
            view::page(page, rows, "Its facts were dropped after 90 days.")
        });
    }
    let project = optional_slug(project, client).await?;
    let query = SessionQuery { project, limit: paging.limit(), cursor: paging.cursor };
    context.report(&client.sessions(&query).await?, |page| {
        let columns = ["Id", "Last active", "Project", "Agent", "Did"].map(Column::new);
        let if_empty = "No session was read. `hangar memory status` shows what may be.";
        view::page(page, table::render(columns, page.items.iter().map(session)), if_empty)
    })
}

fn session(session: &CapturedSession) -> [(Tone, String); 5] {
    let FactTally { reads, edits, commands, tests_passed, tests_failed, commits, .. } =
        session.tally;
    let did = [
        (reads, "read"),
        (edits, "edit"),
        (commands, "command"),
        (tests_passed, "passing test run"),
        (tests_failed, "failing test run"),
        (commits, "commit"),
    ];
    [
        (Tone::Strong, session.id.clone()),
        (Tone::Plain, ago(session.last_at)),
        (Tone::Plain, session.project.slug.clone()),
        (Tone::Plain, format!("{} on {}", session.agent.name(), session.machine)),
        (Tone::Plain, counts(did).unwrap_or_default()),
    ]
}

fn fact(fact: &Fact) -> [(Tone, String); 2] {
    let files = |paths: &[String], outside: bool| {
        let outside = outside.then_some("something outside the project");
        paths.iter().map(String::as_str).chain(outside).collect::<Vec<_>>().join(", ")
    };
    let what = match &fact.what {
        Happening::Read { paths, outside, .. } => format!("read {}", files(paths, *outside)),
        Happening::Edit { paths, outside, .. } => format!("edited {}", files(paths, *outside)),
        Happening::Command { family } => format!("ran a command: {family}"),
        Happening::TestResult { outcome, passed, failed, skipped } => {
            let counts = [(passed, "passed"), (failed, "failed"), (skipped, "skipped")];
            let counts = counts
                .into_iter()
                .filter_map(|(it, word)| Some(format!(", {} {word}", number((*it)?))));
            format!("tests: {outcome}{}", String::from_iter(counts))
        }
        Happening::Failure { tool, cause } => format!("{cause}: {tool}").replace('_', " "),
        Happening::Commit { id } => format!("committed {id:.12}"),
        Happening::Lifecycle { stage } => format!("session: {stage}").replace('_', " "),
        Happening::ReceiptSeen { contracts } => format!("got memory: {}", contracts.join(", ")),
        Happening::Gap { bytes: length } => format!("skipped a record of {}", bytes(*length)),
        Happening::Other => "a fact of a newer release".to_owned(),
    };
    [(Tone::Quiet, fact.at.map(ago).unwrap_or_default()), (Tone::Plain, what)]
}
