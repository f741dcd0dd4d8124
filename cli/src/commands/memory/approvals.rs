use clap::Subcommand;
use hangar_api::MAX_PAGE_SIZE;
use hangar_api::notes::{Proposal, ProposalQuery};
use hangar_local::TokenFile;

use super::notes::{Edits, Target};
use super::{all_pages, view};
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::Outcome;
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

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    match action.unwrap_or(Action::List { project: None }) {
        Action::List { project } => {
            let project = optional_slug(project, &client).await?;
            let page = async |cursor| {
                let (project, limit) = (project.clone(), Some(MAX_PAGE_SIZE));
                client.proposals(&ProposalQuery { project, limit, cursor }).await
            };
            context.report(&all_pages(page).await?, |waiting| list(waiting))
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

fn list(waiting: &[Proposal]) -> String {
    if waiting.is_empty() {
        return "No proposal is waiting.".to_owned();
    }
    let proposal = |proposal: &Proposal| {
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
    format!(
        "{}\n\nDecide with {next}",
        waiting.iter().map(proposal).collect::<Vec<_>>().join("\n\n")
    )
}
