use clap::Subcommand;
use hangar_api::decisions::{
    Decision, DecisionChange, DecisionHistory, DecisionQuery, DecisionRevision, DecisionState,
    NewDecision, Part, Parts,
};
use hangar_local::TokenFile;
use hangar_memory::unit::label;
use strum::VariantArray;

use super::predicates::{self, Gates};
use super::{Paging, Target, view};
use crate::commands::project::{optional_slug, slug_or_here};
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};
use crate::views::words::{ago, count};

#[derive(Subcommand)]
pub enum Action {
    /// List or search the active decisions, newest first
    List(Filter),
    /// Write a decision; each part takes up to 1,200 characters
    Add {
        /// What was decided
        #[arg(required_unless_present = "goal")]
        decision: Option<String>,
        /// The project that it is for [default: that of this folder]
        #[arg(long, conflicts_with = "everywhere")]
        project: Option<String>,
        #[command(flatten)]
        details: Details,
    },
    /// Show a decision with its history
    Show {
        /// As `hangar decisions list` shows it
        id: String,
    },
    /// Put a changed decision in the place of one; "" empties a part
    Revise {
        #[command(flatten)]
        target: Target,
        /// What was decided
        #[arg(long, value_name = "TEXT")]
        decision: Option<String>,
        #[command(flatten)]
        details: Details,
        /// Limit a decision for all projects to the one that it came from
        #[arg(long, conflicts_with = "everywhere")]
        only_its_project: bool,
    },
    /// Stop serving a decision
    Dismiss(Target),
    /// Serve a dismissed decision again
    Restore(Target),
}

#[derive(clap::Args, Default)]
pub struct Filter {
    /// Whole words that must all occur; one argument with spaces is a phrase
    words: Vec<String>,
    /// Only those that reach this project
    #[arg(long)]
    project: Option<String>,
    /// The dismissed, withdrawn and purged instead
    #[arg(long)]
    past: bool,
    #[command(flatten)]
    paging: Paging,
}

#[derive(clap::Args)]
pub struct Details {
    /// Why it was chosen
    #[arg(long, visible_alias = "why", value_name = "TEXT")]
    rationale: Option<String>,
    /// When it applies
    #[arg(long, value_name = "TEXT")]
    conditions: Option<String>,
    /// When it does not
    #[arg(long, value_name = "TEXT")]
    exceptions: Option<String>,
    /// What it is for
    #[arg(long, value_name = "TEXT")]
    goal: Option<String>,
    /// How things stood
    #[arg(long, value_name = "TEXT")]
    context: Option<String>,
    /// What had to hold
    #[arg(long, value_name = "TEXT")]
    constraints: Option<String>,
    /// What else was weighed
    #[arg(long, value_name = "TEXT")]
    alternatives: Option<String>,
    /// How it turned out
    #[arg(long, value_name = "TEXT")]
    outcome: Option<String>,
    /// Its last day, in UTC, such as 2027-03-31; "" for none
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// Make it a decision for all projects
    #[arg(long)]
    everywhere: bool,
    #[command(flatten)]
    gates: Gates,
}

impl Details {
    fn parts(self, decision: Option<String>) -> Parts {
        let Self {
            goal,
            context,
            constraints,
            alternatives,
            rationale,
            outcome,
            conditions,
            exceptions,
            ..
        } = self;
        Parts {
            decision,
            goal,
            context,
            constraints,
            alternatives,
            rationale,
            outcome,
            conditions,
            exceptions,
        }
    }
}

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let (changed, verb) = match action.unwrap_or(Action::List(Filter::default())) {
        Action::List(Filter { words, project, past, paging }) => {
            let query = DecisionQuery {
                project: optional_slug(project, &client).await?,
                past: Some(past),
                proposed: None,
                q: super::search(&words),
                limit: paging.limit(),
                cursor: paging.cursor,
            };
            return context.report(&client.decisions(&query).await?, |page| {
                let if_empty = "There is no such decision. `hangar decisions add` writes one.";
                view::page(page, list(&page.items), if_empty)
            });
        }
        Action::Show { id } => return context.report(&client.decision(&id).await?, history),
        Action::Add { decision, project, details } => {
            let (everywhere, valid_until) = (details.everywhere, details.until.clone());
            let project =
                if everywhere { None } else { Some(slug_or_here(project, &client).await?) };
            let predicates = details.gates.clone().over(<_>::default());
            let new = NewDecision {
                parts: details.parts(decision),
                project,
                everywhere,
                valid_until,
                predicates,
            };
            (client.write_decision(&new).await?, "Written".to_owned())
        }
        Action::Revise { target, decision, details, only_its_project } => {
            let predicates = match details.gates.is_given() {
                true => Some(
                    details
                        .gates
                        .clone()
                        .over(client.decision(&target.id).await?.decision.predicates),
                ),
                false => None,
            };
            let change = DecisionChange {
                predicates,
                revision: target.seen().revision,
                valid_until: details.until.clone(),
                everywhere: (details.everywhere || only_its_project).then_some(details.everywhere),
                parts: details.parts(decision),
            };
            let successor = client.revise_decision(&target.id, &change).await?;
            (successor, format!("It takes the place of {}", target.id))
        }
        Action::Dismiss(target) => {
            let undo = Tone::Command.paint(&format!("hangar decisions restore {}", target.id));
            let dismissed = client.dismiss_decision(&target.id, target.seen()).await?;
            return context.report(&dismissed, |it| {
                format!("{}\nDismissed. To take it back: {undo}", shown(it))
            });
        }
        Action::Restore(target) => {
            (client.restore_decision(&target.id, target.seen()).await?, "Restored".to_owned())
        }
    };
    context.report(&changed, |decision| format!("{}\n{verb}.", shown(decision)))
}

pub fn shown(decision: &Decision) -> String {
    let project = decision.project.as_ref().map(|project| project.slug.clone());
    let facts = [
        if decision.everywhere { Some("ALL PROJECTS".to_owned()) } else { project },
        decision.valid_until.map(|day| format!("until {day}")),
        (decision.checks > 0).then(|| count(decision.checks, "check")),
        Some(ago(decision.changed_at)),
    ];
    let mark = match decision.state {
        _ if decision.unverified => Tone::Bad.paint("  not served: the audit log does not hold it"),
        _ if decision.conflict => Tone::Bad.paint("  not served: another version is active too"),
        _ if decision.is_proposed() => Tone::Warning.paint("  not served until you approve it"),
        DecisionState::Active if decision.expired => Tone::Warning.paint("  expired"),
        DecisionState::Active => String::new(),
        state => Tone::Warning.paint(&format!("  {state}")),
    };
    let facts = view::facts(facts);
    let part = |part: &Part| {
        let text = decision.parts.get(*part)?.replace('\n', "\n  ");
        Some(view::indented(&format!("{}: {text}", label(*part))))
    };
    let parts: String = Part::VARIANTS.iter().filter_map(part).collect();
    let parts = parts
        + &predicates::lines(&decision.predicates)
        + &view::provenance(decision.provenance.as_deref());
    let last = view::last_delivery(decision.last_delivery.as_ref());
    format!("{}  {facts}{mark}{parts}{last}", Tone::Strong.paint(&decision.id))
}

pub fn list(decisions: &[Decision]) -> String {
    view::blocks(decisions, shown)
}

fn history(DecisionHistory { decision, revisions, relatives }: &DecisionHistory) -> String {
    let row = |it: &DecisionRevision| {
        [it.revision.to_string(), it.state.to_string(), it.decided_by.clone(), ago(it.at)]
            .map(|text| (Tone::Plain, text))
    };
    let columns = ["Revision", "State", "By", "When"].map(Column::new);
    let mut parts = vec![shown(decision), table::render(columns, revisions.iter().map(row))];
    parts.extend(
        (!relatives.is_empty()).then(|| format!("Its other versions:\n{}", list(relatives))),
    );
    parts.join("\n\n")
}
