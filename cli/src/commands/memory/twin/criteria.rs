use clap::Subcommand;
use hangar_api::criteria::{
    Criterion, CriterionChange, CriterionQuery, CriterionState, Holdback, NewCriterion,
    Observation, ObservationQuery, Support,
};
use hangar_client::Client;

use super::{aside, sync_here};
use crate::commands::memory::predicates::{self, Gates};
use crate::commands::memory::{Paging, Target, view};
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::views::words::{ago, count};

#[derive(Subcommand)]
pub enum Action {
    /// List the criteria, newest first, with the quotes behind them
    List {
        /// Only those that reach this project
        #[arg(long)]
        project: Option<String>,
        /// The vetoed, replaced, withdrawn and purged instead
        #[arg(long)]
        past: bool,
        #[command(flatten)]
        paging: Paging,
    },
    /// Write a criterion, which agents get at once; needs no model
    Teach {
        /// Up to 300 characters
        text: String,
        #[command(flatten)]
        details: Details,
    },
    /// Make a criterion your word, as it is or with changes; it also undoes a veto
    Sign {
        #[command(flatten)]
        target: Target,
        /// Other words for it
        #[arg(long)]
        text: Option<String>,
        /// Make it one for all projects, which leaves its quotes behind
        #[arg(long, conflicts_with = "project")]
        everywhere: bool,
        #[command(flatten)]
        details: Details,
    },
    /// Stop serving a criterion, and keep it from being inferred again
    Veto(Target),
    /// List what the model noted in your turns, newest first
    Observations {
        /// Only this topic's
        #[arg(long)]
        topic: Option<String>,
        #[command(flatten)]
        paging: Paging,
    },
}

#[derive(clap::Args)]
pub struct Details {
    /// design, frontend, backend, cli, testing, copy, workflow, tooling, data, other, or your own
    #[arg(long)]
    topic: Option<String>,
    /// Limit it to this project
    #[arg(long)]
    project: Option<String>,
    #[command(flatten)]
    gates: Gates,
}

pub async fn run(action: Action, client: &Client, context: &Context) -> Outcome {
    // An edit of TASTE.md that came first counts first.
    sync_here(client, context).await;
    let (changed, verdict) = match action {
        Action::List { project, past, paging } => {
            let project = optional_slug(project, client).await?;
            let query = CriterionQuery {
                project,
                past: Some(past),
                limit: paging.limit(),
                cursor: paging.cursor,
            };
            return context.report(&client.criteria(&query).await?, |page| {
                let if_empty = "There is no such criterion. `hangar twin teach TEXT` writes one.";
                view::page(page, view::blocks(&page.items, shown), if_empty)
            });
        }
        Action::Observations { topic, paging } => {
            let query = ObservationQuery { topic, limit: paging.limit(), cursor: paging.cursor };
            return context.report(&client.observations(&query).await?, |page| {
                let if_empty = "Nothing has been noted. `hangar twin` names the next step.";
                view::page(page, view::blocks(&page.items, observation), if_empty)
            });
        }
        Action::Teach { text, details: Details { topic, project, gates } } => {
            let project = optional_slug(project, client).await?;
            let new = NewCriterion { text, topic, project, predicates: gates.over(<_>::default()) };
            (client.teach(&new).await?, "Signed. Agents get it from now on.".to_owned())
        }
        Action::Sign { target, text, everywhere, details: Details { topic, project, gates } } => {
            let predicates = match gates.is_given() {
                true => Some(gates.over(client.criterion(&target.id).await?.predicates)),
                false => None,
            };
            let project = optional_slug(project, client).await?.or(everywhere.then(String::new));
            let change = CriterionChange {
                revision: target.seen().revision,
                text,
                topic,
                project,
                predicates,
            };
            (
                client.sign(&target.id, &change).await?,
                "Signed. Agents get it from now on.".to_owned(),
            )
        }
        Action::Veto(target) => {
            let undo = Tone::Command.paint(&format!("hangar twin sign {}", target.id));
            (
                client.veto(&target.id, target.seen()).await?,
                format!("Vetoed. To take it back: {undo}"),
            )
        }
    };
    sync_here(client, context).await;
    context.report(&changed, |it| format!("{}\n{verdict}", shown(it)))
}

fn standing(it: &Criterion) -> Option<(Tone, String)> {
    let waits = |why: &str| (Tone::Warning, format!("waits for you: {why}"));
    Some(match (it.state, it.holdback) {
        _ if it.unverified => (Tone::Bad, "not served: the audit log does not hold it".to_owned()),
        _ if it.served && it.doubted_on.is_some() => {
            waits(&format!("its line was deleted on {}", it.doubted_on.as_ref()?))
        }
        (CriterionState::Signed, _) => return None,
        (CriterionState::Inferred, _) if it.served => {
            (Tone::Good, "inferred, and served by your standing permission".to_owned())
        }
        (CriterionState::Inferred, Some(Holdback::ThinSupport)) => {
            waits("too few conversations back it")
        }
        (CriterionState::Inferred, Some(Holdback::NearVeto)) => {
            waits("it is close to one that you vetoed")
        }
        (CriterionState::Inferred, Some(Holdback::NoRoom)) => waits("TASTE.md is full"),
        (CriterionState::Inferred, _) => waits("a model inferred it"),
        (CriterionState::Proposed, _) => match &it.replaces {
            Some(id) => waits(&format!("it would replace {id}")),
            None => waits(&format!("from {}", it.decided_by)),
        },
        (state, _) => (Tone::Warning, state.to_string()),
    })
}

fn shown(it: &Criterion) -> String {
    let place = it.project.as_ref().map_or("ALL PROJECTS", |project| &project.slug);
    let checks = (it.checks > 0).then(|| count(it.checks, "check"));
    let facts = view::facts([
        Some(place.to_owned()),
        Some(it.topic.clone()),
        checks,
        Some(ago(it.changed_at)),
    ]);
    let mark =
        standing(it).map(|(tone, words)| tone.paint(&format!("  {words}"))).unwrap_or_default();
    let Support { conversations, days, projects } = it.support;
    let support = (conversations > 0).then(|| {
        let (days, projects) = (count(days, "day"), count(projects, "project"));
        aside(&format!(
            "Said in {}, on {days} and in {projects}:",
            count(conversations, "conversation")
        ))
    });
    let evidence = String::from_iter(support.into_iter().chain(it.evidence.iter().map(quotes)));
    let (text, when) = (view::indented(&it.text), predicates::lines(&it.predicates));
    format!("{}  {facts}{mark}{text}{when}{evidence}", Tone::Strong.paint(&it.id))
}

fn quotes(it: &Observation) -> String {
    let line = |quote| {
        aside(&format!("“{quote}” ({}, {}, {})", it.agent.name(), it.project.slug, ago(it.at)))
    };
    it.quotes.iter().map(line).collect()
}

fn observation(it: &Observation) -> String {
    let facts = view::facts([Some(it.topic.clone()), Some(it.kind.to_string())]);
    format!("{}  {facts}{}{}", Tone::Strong.paint(&it.id), view::indented(&it.referent), quotes(it))
}
