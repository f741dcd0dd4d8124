use clap::builder::NonEmptyStringValueParser;
use hangar_api::curation::Merge;
use hangar_api::projects::ProjectCheckout;
use hangar_local::TokenFile;

use super::with_undo;
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::{self, Tone};
use crate::views::words::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArg,
    /// The project that takes its checkouts, and keeps its own slug and corrections
    #[arg(long, value_name = "PROJECT", value_parser = NonEmptyStringValueParser::new())]
    into: String,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let from = args.project.slug(&client).await?;
    let into = ProjectArg::from(args.into).slug(&client).await?;
    let moved = client.project(&from).await?.checkouts;
    let merged = client.merge(&into, &Merge { from: from.clone() }).await?;
    // A server from before agents' keys refuses this.
    let keys = client.agent_keys().await.map(|keys| keys.items).unwrap_or_default();
    for key in keys.iter().filter(|key| key.projects.contains(&merged.slug)) {
        let warning = format!("The key `{}` now reads the memory of both.", key.label);
        terminal::note(&Tone::Warning.paint(&warning));
    }
    context.report(&merged, |merged| {
        let done = format!(
            "{from} is now part of {into}, which has {}. Its slug leads there too.",
            count(merged.checkouts.len(), "checkout")
        );
        // A linked worktree follows its main checkout.
        let follows = |checkout: &ProjectCheckout| {
            let main = checkout.git.as_ref().and_then(|git| git.worktree_of.as_ref());
            moved.iter().any(|other| other.machine == checkout.machine && Some(&other.path) == main)
        };
        let splits = moved.iter().filter(|checkout| !follows(checkout));
        let splits = splits.map(|checkout| format!("split {into} --checkout {}", checkout.id));
        with_undo(&done, &Vec::from_iter(splits).join("; hangar "))
    })
}
