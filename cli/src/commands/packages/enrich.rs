use std::time::Duration;

use hangar_api::enrichment::{Enrichment, NewPass, SourceStatus};
use hangar_client::Client;
use hangar_local::TokenFile;

use super::words;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::Tone;
use crate::terminal::progress::Progress;
use crate::terminal::table::{self, Column};
use crate::views::words::{ago, count, listed, number};

const POLL_INTERVAL: Duration = Duration::from_millis(400);

#[derive(clap::Args)]
pub struct Args {
    /// Ask again about what is under a day old, and what was not found
    #[arg(long)]
    force: bool,
    /// Only show how the look-ups stand
    #[arg(long, conflicts_with = "force")]
    status: bool,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    if args.status {
        return context.report(&client.enrichment().await?, text);
    }
    let ended = pass(&client, args.force).await?;
    context.report(&ended, text)?;
    let failed = ended.sources.iter().filter(|it| it.failed > 0 && it.address.is_some());
    let failed: Vec<_> = failed.map(|source| words::service(source.ecosystem)).collect();
    if failed.is_empty() {
        return Ok(Exit::Success);
    }
    Err(Failure::new(
        Exit::Failed,
        format!("Some look-ups failed, at {}", listed(&failed)),
        "What was known is kept, and the server tries again within an hour. It needs to reach these services, or HTTPS_PROXY",
    ))
}

/// Asks for a pass and waits for its end.
pub async fn pass(client: &Client, force: bool) -> Result<Enrichment, hangar_client::Error> {
    let progress = Progress::start("Looking packages up");
    let asked = client.request_pass(&NewPass { force }).await?.requested;
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let now = client.enrichment().await?;
        if now.finished >= asked {
            return Ok(now);
        }
        if let Some(so_far) = now.progress.filter(|so_far| so_far.total > 0) {
            progress.count("Looking packages up", so_far.done as usize, so_far.total as usize);
        }
    }
}

fn text(enrichment: &Enrichment) -> String {
    if enrichment.sources.iter().all(|source| source.wanted == 0) {
        return "The catalog has no public package to look up.".to_owned();
    }
    let row = |source: &SourceStatus| {
        [
            (Tone::Strong, words::service(source.ecosystem)),
            (Tone::Plain, format!("{} of {}", number(source.answered), number(source.wanted))),
            (Tone::Quiet, source.oldest_checked_at.map(ago).unwrap_or_default()),
            standing(source),
        ]
    };
    let columns = [
        Column::new("Service"),
        Column::new("Answered").numeric(),
        Column::new("Oldest answer").optional(1),
        Column::new("State"),
    ];
    let causes = enrichment.sources.iter().filter_map(|source| {
        let cause =
            format!("{}: {}", words::service(source.ecosystem), source.failure.as_ref()?.message);
        Some(format!("\n{}", Tone::Bad.paint(&cause)))
    });
    let ending = match (enrichment.progress, enrichment.finished_at) {
        (Some(so_far), _) => {
            format!("Under way: {} of {}.", number(so_far.done), number(so_far.total))
        }
        (None, Some(at)) => format!("The last pass ended {}.", ago(at)),
        (None, None) => "No pass has ended yet.".to_owned(),
    };
    let table = table::render(columns, enrichment.sources.iter().map(row));
    format!("{table}\n{}\n{ending}", String::from_iter(causes))
}

fn standing(source: &SourceStatus) -> (Tone, String) {
    match source {
        SourceStatus { address: None, .. } => {
            (Tone::Warning, "not asked: HANGAR_OFFLINE".to_owned())
        }
        SourceStatus { failed: 1.., .. } => {
            (Tone::Bad, format!("{} failed", count(source.failed, "look-up")))
        }
        _ if source.answered < source.wanted => (Tone::Warning, "waiting".to_owned()),
        _ => (Tone::Good, "done".to_owned()),
    }
}
