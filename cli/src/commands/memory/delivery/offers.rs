use hangar_api::contract::{Preview, Road};
use hangar_api::deliveries::{Attempt, Delivery, DeliveryDetail, DeliveryQuery};
use hangar_api::predicates::Operation;
use hangar_api::programs::AgentProgram;
use hangar_client::Client;

use crate::commands::memory::{Paging, view};
use crate::commands::one_of;
use crate::commands::project::{optional_slug, slug_or_here};
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::table::{self, Column};
use crate::terminal::{Tone, printable};
use crate::views::words::{ago, count};

#[derive(clap::Args)]
pub struct PreviewArgs {
    /// The project [default: that of this folder]
    #[arg(long)]
    project: Option<String>,
    /// What the agent tells `hangar_context` that it will do
    #[arg(long, value_name = "TEXT")]
    task: Option<String>,
    /// A path from the project's top; without --task, what the hook adds on an edit of it
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// What the agent tells `hangar_context` that it is about to do
    #[arg(long, value_parser = one_of::<Operation>())]
    operation: Option<Operation>,
    /// Whose size limit to keep [default: claude-code]
    #[arg(long, value_parser = super::agent)]
    agent: Option<AgentProgram>,
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// Show this one, with its text
    #[arg(conflicts_with_all = ["project", "unit", "limit", "cursor"])]
    id: Option<String>,
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// Only those that held this note or decision
    #[arg(long, value_name = "ID")]
    unit: Option<String>,
    #[command(flatten)]
    paging: Paging,
}

pub async fn preview(args: PreviewArgs, client: &Client, context: &Context) -> Outcome {
    let PreviewArgs { project, task, files, operation, agent } = args;
    let project = slug_or_here(project, client).await?;
    let contract = client
        .preview_memory(&Preview { project, road: None, agent, task, files, operation })
        .await?;
    context.report(&contract, |contract| {
        let is_silent = contract.items.is_empty() && contract.manifest.is_empty();
        match contract.presentation.profile {
            Road::Edit if is_silent => {
                "No note is limited to that path, so the hook adds nothing.".into()
            }
            _ => lines(&contract.presentation.text),
        }
    })
}

fn lines(text: &str) -> String {
    text.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect()
}

pub async fn list(args: ListArgs, client: &Client, context: &Context) -> Outcome {
    let ListArgs { id, project, unit, paging } = args;
    if let Some(id) = id {
        return context.report(&client.offer(&id).await?, detail);
    }
    let project = optional_slug(project, client).await?;
    let query = DeliveryQuery { project, unit, limit: paging.limit(), cursor: paging.cursor };
    context.report(&client.offers(&query).await?, |page| {
        let columns = ["Id", "When", "Project", "To", "At", "Held", "Arrival"].map(Column::new);
        let if_empty =
            "Nothing was delivered. `hangar hooks --install` lets agents get memory unasked.";
        view::page(page, table::render(columns, page.items.iter().map(row)), if_empty)
    })
}

fn row(delivery: &Delivery) -> [(Tone, String); 7] {
    let arrival = match delivery.attempt {
        Attempt::Failed => (Tone::Bad, "not sent: the agent had gone".to_owned()),
        _ => view::arrival(delivery.reception, delivery.doubt),
    };
    [
        (Tone::Strong, delivery.id.clone()),
        (Tone::Plain, ago(delivery.at)),
        (Tone::Plain, delivery.project.slug.clone()),
        (Tone::Plain, view::recipient(delivery)),
        (Tone::Plain, delivery.event.map_or_else(|| "MCP".to_owned(), |event| event.to_string())),
        (Tone::Plain, count(delivery.units, "rule")),
        arrival,
    ]
}

fn detail(DeliveryDetail { delivery, text, items, .. }: &DeliveryDetail) -> String {
    let mut parts = vec![row(delivery).map(|(tone, text)| tone.paint(&text)).join(" · ")];
    let rows = items.iter().map(|item| {
        let (id, revision) = (item.unit.id.clone(), item.unit.revision.to_string());
        [(Tone::Plain, id), (Tone::Plain, revision), view::arrival(item.reception, delivery.doubt)]
    });
    let columns = ["Rule", "Revision", "Arrival"].map(Column::new);
    parts.extend((!items.is_empty()).then(|| table::render(columns, rows)));
    parts.push(
        text.as_deref()
            .map_or_else(|| "Its text was purged, or dropped after 30 days.".into(), lines),
    );
    parts.join("\n\n")
}
