use clap::Subcommand;
use hangar_api::twin::TwinChange;
use hangar_client::Client;

use super::{status, sync_here};
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Action {
    /// Let an inference go to agents unsigned once three conversations back it
    Permit {
        /// Take that back; what is unsigned is then no longer served
        #[arg(long)]
        off: bool,
    },
    /// Put the criteria into the managed block of a project's AGENTS.md
    Digest {
        project: String,
        /// Take them out again
        #[arg(long)]
        off: bool,
    },
    /// Take edits of TASTE.md on a machine as your word
    Personal {
        machine: String,
        /// Take them as proposals, as on a shared machine
        #[arg(long)]
        off: bool,
    },
}

pub async fn run(action: Action, client: &Client, context: &Context) -> Outcome {
    let mut change = TwinChange::default();
    let (is_off, question) = match action {
        Action::Permit { off } => {
            change.auto_publish = Some(!off);
            (
                off,
                "What you said in three conversations, on two days or in two projects, would reach agents without your review. Allow it?",
            )
        }
        Action::Digest { project, off } => {
            change.digests.insert(ProjectArg::from(project).slug(client).await?, !off);
            (off, "Everyone who can read that repository would see your criteria. Allow it?")
        }
        Action::Personal { machine, off } => {
            change.personal.insert(machine, !off);
            (off, "Whoever can write TASTE.md there could instruct all your agents. Allow it?")
        }
    };
    if !is_off {
        context.require(question)?;
    }
    client.change_twin(&change).await?;
    sync_here(client, context).await;
    context.report(&client.twin().await?, status::text)
}
