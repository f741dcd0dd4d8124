use hangar_api::Page;
use hangar_api::journal::{EntryKind, JournalEntry, JournalQuery};
use hangar_local::TokenFile;

use super::view;
use crate::commands::one_of;
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::views::words::ago;

#[derive(clap::Args)]
pub struct Args {
    /// Whole words that must all occur; one argument with spaces is a phrase
    words: Vec<String>,
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// Only entries of this kind
    #[arg(long, value_parser = one_of::<EntryKind>())]
    kind: Option<EntryKind>,
    /// Only this agent's
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Show each entry's details and files too
    #[arg(long, short)]
    verbose: bool,
    /// How many entries to show
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: u32,
    /// Start after this entry
    #[arg(long, value_name = "ID")]
    cursor: Option<String>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let Args { words, project, kind, agent, verbose, limit, cursor } = args;
    let client = context.client(TokenFile::Operator)?;
    let q = super::search(&words);
    let project = optional_slug(project, &client).await?;
    let query = JournalQuery { project, q, kind, agent, limit: Some(limit), cursor };
    context.report(&client.journal(&query).await?, |page| list(page, verbose))
}

fn list(page: &Page<JournalEntry>, verbose: bool) -> String {
    let entry = |entry: &JournalEntry| {
        let JournalEntry { id, project, kind, summary, details, files, .. } = entry;
        let (agent, when) = (view::author(Some(&entry.agent)), ago(entry.at));
        let facts = Tone::Quiet.paint(&format!("{} · {kind} · {agent} · {when}", project.slug));
        let mut text = format!("{}  {facts}{}", Tone::Strong.paint(id), view::indented(summary));
        if verbose {
            text.extend(details.as_deref().map(view::indented));
            text.extend(
                (!files.is_empty())
                    .then(|| view::indented(&format!("Files: {}", files.join(", ")))),
            );
        }
        text
    };
    let entries = view::blocks(&page.items, entry);
    view::page(page, entries, "There is no such entry. Agents write them with `hangar_log`.")
}
