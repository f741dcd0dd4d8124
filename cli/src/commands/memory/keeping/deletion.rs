use hangar_api::forgetting::{
    Deletion, DeletionAction, DeletionCounts, DeletionPreview, DeletionQuery, DeletionRequest,
    DeletionTarget, NamedItem, Retention,
};
use hangar_api::programs::AgentProgram;
use hangar_client::Client;

use crate::commands::memory::{Paging, delivery, view};
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::progress::Progress;
use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone, printable};
use crate::views::words::{self, ago, count};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("what").required(true)))]
pub struct Args {
    /// A note, decision, criterion, observation, question, commitment, journal entry, task or session
    #[arg(group = "what")]
    id: Option<String>,
    /// Also the notes or decisions whose place it took, and those that took its
    #[arg(long, requires = "id")]
    all_versions: bool,
    /// All of this project's memory instead
    #[arg(long, group = "what")]
    project: Option<String>,
    /// All that was read from this agent's histories instead
    #[arg(long, value_name = "AGENT", group = "what", value_parser = delivery::agent)]
    source: Option<AgentProgram>,
}

pub async fn run(
    action: DeletionAction,
    args: Args,
    client: &Client,
    context: &Context,
) -> Outcome {
    let target = match (args.project, args.source) {
        (Some(typed), _) => DeletionTarget::Project {
            slug: ProjectArg::from(typed).slug_even_if_excluded(client).await?,
        },
        (_, Some(agent)) => DeletionTarget::Source { agent },
        _ => DeletionTarget::Item {
            id: args.id.unwrap_or_default(),
            all_versions: args.all_versions,
        },
    };
    let request = DeletionRequest { action, target, plan: None };
    let preview = client.preview_deletion(&request).await?;
    let text = previewed(&request, &preview);
    if preview.plan.is_none() || !context.may_act() {
        let next = if preview.plan.is_some() {
            "\n\nNothing was changed. Add --yes to do it."
        } else {
            ""
        };
        return context.report(&preview, |_| format!("{text}{next}"));
    }
    terminal::note(&format!("{text}\n"));
    context.require(&format!("{} it? This cannot be undone", verb(action)))?;
    let progress = Progress::start("Deleting");
    let deletion = client.delete(&DeletionRequest { plan: preview.plan, ..request }).await?;
    drop(progress);
    context.report(&deletion, |it| {
        format!("{}: {}. The receipt is {}.", done(action), counted(it.counts, action), it.id)
    })
}

fn verb(action: DeletionAction) -> &'static str {
    if action == DeletionAction::Purge { "Purge" } else { "Withdraw" }
}

fn done(action: DeletionAction) -> &'static str {
    if action == DeletionAction::Purge { "Purged" } else { "Withdrawn" }
}

fn counted(counts: DeletionCounts, action: DeletionAction) -> String {
    let stores = [
        (counts.notes, "note"),
        (counts.decisions, "decision"),
        (counts.commitments, "commitment"),
        (counts.criteria, "criterion"),
        (counts.observations, "observation"),
        (counts.questions, "question"),
        (counts.entries, "journal entry"),
        (counts.tasks, "task"),
        (counts.sessions, "session"),
        (counts.facts, "fact"),
        (counts.checks, "check"),
        (counts.incidents, "incident"),
        (if action == DeletionAction::Purge { counts.deliveries } else { 0 }, "stored delivery"),
    ];
    words::counts(stores).unwrap_or_else(|| "nothing".to_owned())
}

fn item(NamedItem { id, excerpt, .. }: &NamedItem) -> String {
    format!("  {}  {}", Tone::Strong.paint(id), printable(excerpt))
}

fn previewed(
    DeletionRequest { action, target, .. }: &DeletionRequest,
    preview: &DeletionPreview,
) -> String {
    let DeletionPreview { plan, counts, items, retained, unreachable, cached_on, .. } = preview;
    if plan.is_none() {
        let scope = match target {
            DeletionTarget::Source { .. } => {
                " --source covers only the sessions read from its history; `hangar notes list` has its notes."
            }
            _ => "",
        };
        return format!("There is nothing left to {action}.{scope}");
    }
    let is_purge = *action == DeletionAction::Purge;
    let mut lines = vec![format!("This would {action} {}:", counted(*counts, *action))];
    lines.extend(items.iter().map(item));
    lines.extend((!retained.is_empty()).then(|| "\nThese stay, and can be named next:".to_owned()));
    lines.extend(retained.iter().map(|it| {
        let why = match it.because {
            Retention::OtherVersion => "another version; --all-versions takes it too",
            Retention::SameWords => "holds the same words",
            Retention::AllProjects => "holds for all projects",
            Retention::OtherSupport => "found in it, but approved or backed by another source",
            Retention::Other => "related",
        };
        format!("{} {}", item(&it.item), Tone::Quiet.paint(&format!("({why})")))
    }));
    let backups = match unreachable.backups {
        0 => "Any older backup or export".to_owned(),
        kept => format!(
            "Any older backup or export, such as the server's {} (`hangar backups`),",
            count(kept, "backup")
        ),
    };
    let beyond = [
        (unreachable.delivered > 0).then(|| {
            format!(
                "It was delivered {}, and may be in agents' contexts and histories.",
                count(unreachable.delivered, "time")
            )
        }),
        (unreachable.transcripts > 0).then(|| {
            format!("The agents' own files of {} stay.", count(unreachable.transcripts, "session"))
        }),
        is_purge
            .then(|| format!("{backups} still holds the text. `hangar restore` purges it again.")),
        (!cached_on.is_empty()).then(|| {
            format!("Offline copies go at the next contact with: {}.", cached_on.join(", "))
        }),
        matches!(target, DeletionTarget::Source { .. })
            .then(|| "New sessions are still read, until `hangar memory revoke`.".to_owned()),
        (!is_purge).then(|| "The text stays in the database until it is purged.".to_owned()),
    ];
    lines.push(String::new());
    lines.extend(beyond.into_iter().flatten().map(|line| printable(&line)));
    lines.join("\n")
}

pub async fn list(paging: Paging, client: &Client, context: &Context) -> Outcome {
    let query = DeletionQuery { limit: paging.limit(), cursor: paging.cursor };
    let row = |it: &Deletion| {
        let target = match &it.target {
            DeletionTarget::Item { id, .. } => id.clone(),
            DeletionTarget::Project { slug } => format!("project {slug}"),
            DeletionTarget::Source { agent } => format!("source {agent}"),
        };
        [
            it.id.clone(),
            ago(it.at),
            done(it.action).to_owned(),
            target,
            counted(it.counts, it.action),
            it.actor.clone(),
        ]
        .map(|text| (Tone::Plain, text))
    };
    context.report(&client.deletions(&query).await?, |page| {
        let columns = ["Id", "When", "What", "Target", "Covered", "By"].map(Column::new);
        view::page(
            page,
            table::render(columns, page.items.iter().map(row)),
            "Nothing was ever withdrawn or purged.",
        )
    })
}
