use clap::Subcommand;
use hangar_api::decisions::{Decision, DecisionChange, DecisionQuery, Parts};
use hangar_api::notes::{NoteChange, Proposal, ProposalQuery};
use hangar_client::{Client, read_pages};
use hangar_local::TokenFile;
use serde::Serialize;

use super::notes::Edits;
use super::{Target, decisions, view};
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::Tone;

#[derive(Subcommand)]
pub enum Action {
    /// List the proposals and the challenged notes that wait, oldest first
    List {
        /// Only this project's
        #[arg(long)]
        project: Option<String>,
    },
    /// Approve a proposal or a challenged note, as it is or with changes
    Approve {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        edits: Edits,
    },
    /// Reject a proposal or a challenged note
    Reject(Target),
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Waiting {
    Note(Box<Proposal>),
    Decision {
        text: String,
        #[serde(flatten)]
        decision: Box<Decision>,
    },
}

fn is_decision(target: &Target) -> bool {
    target.id.starts_with("d-")
}

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    match action.unwrap_or(Action::List { project: None }) {
        Action::List { project } => {
            let project = optional_slug(project, &client).await?;
            let notes = read_pages(None, async |limit, cursor| {
                let (project, limit) = (project.clone(), Some(limit));
                client.proposals(&ProposalQuery { project, limit, cursor }).await
            });
            let notes = notes.await?.items.into_iter().map(|it| Waiting::Note(it.into()));
            let found = read_pages(None, async |limit, cursor| {
                let (project, limit, proposed) = (project.clone(), Some(limit), Some(true));
                let query = DecisionQuery { project, proposed, limit, cursor, ..<_>::default() };
                client.decisions(&query).await
            });
            let found = found.await?.items.into_iter().rev().map(|it| Waiting::Decision {
                text: it.parts.headline().into(),
                decision: it.into(),
            });
            let waiting = Vec::from_iter(notes.chain(found));
            context.report(&waiting, |waiting| list(waiting))
        }
        Action::Approve { target, edits } if is_decision(&target) => {
            let proposed = require_proposed(&target, &client).await?;
            let change = for_a_decision(edits.over(proposed.predicates, &target))?;
            let approved = client.revise_decision(&target.id, &change).await?;
            context.report(&approved, |it| format!("{}\nApproved.", decisions::shown(it)))
        }
        Action::Reject(target) if is_decision(&target) => {
            require_proposed(&target, &client).await?;
            let rejected = client.dismiss_decision(&target.id, target.seen()).await?;
            let undo = Tone::Command.paint(&format!("hangar decisions restore {}", rejected.id));
            context.report(&rejected, |it| {
                format!("{}\nRejected. To take it back: {undo}", decisions::shown(it))
            })
        }
        Action::Approve { target, edits } => {
            let approved =
                client.approve(&target.id, &edits.change(&target, &client).await?).await?;
            context.report(&approved, |note| view::decided("Approved", note))
        }
        Action::Reject(target) => {
            let rejected = client.reject(&target.id, target.seen()).await?;
            context.report(&rejected, |note| view::decided("Rejected", note))
        }
    }
}

async fn require_proposed(
    Target { id, .. }: &Target,
    client: &Client,
) -> Result<Decision, Failure> {
    let refused = || {
        Failure::new(
            Exit::Refused,
            format!("`{id}` is not waiting"),
            "`hangar decisions` changes others",
        )
    };
    let decision = client.decision(id).await?.decision;
    decision.is_proposed().then_some(decision).ok_or_else(refused)
}

fn for_a_decision(change: NoteChange) -> Result<DecisionChange, Failure> {
    let NoteChange {
        revision,
        text,
        place: None,
        valid_until,
        everywhere,
        replaces: None,
        predicates,
    } = change
    else {
        return Err(Failure::new(
            Exit::Refused,
            "--where and --replaces are for notes",
            "Leave them out",
        ));
    };
    let parts = Parts { decision: text, ..Parts::default() };
    Ok(DecisionChange { revision, parts, valid_until, everywhere, predicates })
}

fn list(waiting: &[Waiting]) -> String {
    if waiting.is_empty() {
        return "No proposal is waiting.".to_owned();
    }
    let proposal = |waiting: &Waiting| {
        let proposal = match waiting {
            Waiting::Note(proposal) => proposal,
            Waiting::Decision { decision, .. } => return decisions::shown(decision),
        };
        let mut lines = vec![view::note(&proposal.note)];
        let similar = proposal.similar.iter().map(|it| format!("    like {}: {}", it.id, it.text));
        lines.extend(similar.map(|line| Tone::Quiet.paint(&line)));
        lines.extend((!proposal.fits).then(|| {
            let room = view::room(proposal.room);
            Tone::Warning.paint(&format!("    No room ({room}): use --replaces, --text or --where"))
        }));
        lines.join("\n")
    };
    let next = Tone::Command.paint("hangar approvals approve|reject ID");
    format!("{}\n\nDecide with {next}", view::blocks(waiting, proposal))
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use hangar_api::predicates::Predicates;
    use hangar_memory::predicate::syntax;

    use super::*;

    #[derive(Parser)]
    struct Typed {
        #[command(subcommand)]
        action: Action,
    }

    #[test]
    fn a_decision_keeps_the_condition_that_its_approval_does_not_name() {
        let typed = Typed::parse_from(["approvals", "approve", "d-1", "--when", "path:src"]);
        let Action::Approve { target, edits } = typed.action else { panic!("not an approval") };
        let except_when = Some(syntax::parse("operation:read").unwrap());
        let current = Predicates { applies_when: None, except_when: except_when.clone() };
        let changed = for_a_decision(edits.over(current, &target)).unwrap().predicates.unwrap();
        assert!(changed.applies_when.is_some());
        assert_eq!(changed.except_when, except_when);
    }
}
