use clap::Subcommand;
use hangar_api::incidents::{DeliveredBefore, Incident, IncidentQuery, IncidentVerdict, Judgement};
use hangar_local::TokenFile;
use hangar_memory::check;

use super::{Paging, checks, view};
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::{Tone, printable};
use crate::views::words::ago;

#[derive(Subcommand)]
pub enum Action {
    /// List those that wait for a verdict, newest first
    List(Filter),
    /// Say that it is real
    Confirm {
        /// As the list shows it
        id: String,
    },
    /// Say that the check was wrong
    FalsePositive {
        /// As the list shows it
        id: String,
    },
}

#[derive(clap::Args, Default)]
pub struct Filter {
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// Only those of this note, decision or commitment
    #[arg(long, value_name = "ID")]
    unit: Option<String>,
    /// Those that have a verdict instead
    #[arg(long)]
    judged: bool,
    #[command(flatten)]
    paging: Paging,
}

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let (id, verdict) = match action.unwrap_or(Action::List(Filter::default())) {
        Action::List(Filter { project, unit, judged, paging }) => {
            let (project, limit) = (optional_slug(project, &client).await?, paging.limit());
            let query =
                IncidentQuery { project, unit, judged: Some(judged), limit, cursor: paging.cursor };
            return context.report(&client.incidents(&query).await?, |page| {
                let mut parts: Vec<String> = page.items.iter().map(shown).collect();
                let next = Tone::Command.paint("hangar incidents confirm|false-positive ID");
                parts.extend((!judged).then(|| format!("Decide with {next}")));
                view::page(
                    page,
                    parts.join("\n\n"),
                    if judged { "No incident has a verdict." } else { "No incident is waiting." },
                )
            });
        }
        Action::Confirm { id } => (id, IncidentVerdict::Confirmed),
        Action::FalsePositive { id } => (id, IncidentVerdict::FalsePositive),
    };
    context.report(&client.judge(&id, Judgement { verdict }).await?, shown)
}

/// What was expected, and what was found where.
pub fn evidence(Incident { expect, observation, passes_now, .. }: &Incident) -> String {
    let when = Tone::Quiet.paint(&format!(
        "in {}, {}",
        checks::place(observation),
        ago(observation.observed_at)
    ));
    let now = if *passes_now {
        format!("\n  {}", Tone::Good.paint("It passes again now."))
    } else {
        String::new()
    };
    format!(
        "Expected: {}\n  {} {when}{now}",
        printable(&check::clause(expect)),
        checks::outcome(&observation.finding)
    )
}

fn shown(incident: &Incident) -> String {
    let verdict = incident.verdict.map(|verdict| verdict.to_string().replace('_', " "));
    let facts = [
        Some(incident.project.slug.clone()),
        Some(format!("{} of {}", incident.purpose, incident.unit.id)),
        verdict,
    ];
    let delivered = match (incident.delivered_before, &incident.delivery) {
        (DeliveredBefore::Yes, Some(id)) => {
            format!("The agent that edited the file had been given this rule ({id}).")
        }
        _ => "Whether an agent had been given this rule before is unknown.".to_owned(),
    };
    format!(
        "{}  {}{}\n{}\n{}",
        Tone::Strong.paint(&incident.id),
        view::facts(facts),
        view::indented(&incident.text),
        evidence(incident),
        Tone::Quiet.paint(&delivered)
    )
}
