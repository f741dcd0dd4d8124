//! The owner's side of agents' memory: proposals, notes, the journal, tasks and the audit log.

mod approvals;
mod audit_log;
mod journal;
mod notes;
mod tasks;
mod view;

use clap::Subcommand;
use hangar_api::Page;

use crate::context::Context;
use crate::failure::{Failure, Outcome};

#[derive(Subcommand)]
pub enum Command {
    /// Approve or reject the notes that agents propose; alone, list them
    Approvals {
        #[command(subcommand)]
        action: Option<approvals::Action>,
    },
    /// List, write and change the notes that every agent gets
    Notes {
        #[command(subcommand)]
        action: Option<notes::Action>,
    },
    /// List or search what agents say they did
    Journal(journal::Args),
    /// List, add and close the tasks that you share with agents
    Tasks {
        #[command(subcommand)]
        action: Option<tasks::Action>,
    },
    /// List or verify the chain of decisions and refused credentials
    #[command(subcommand)]
    AuditLog(audit_log::Action),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Approvals { action } => approvals::run(action, context).await,
            Self::Notes { action } => notes::run(action, context).await,
            Self::Journal(args) => journal::run(args, context).await,
            Self::Tasks { action } => tasks::run(action, context).await,
            Self::AuditLog(action) => audit_log::run(action, context).await,
        }
    }
}

async fn all_pages<T>(
    page: impl AsyncFn(Option<String>) -> Result<Page<T>, hangar_client::Error>,
) -> Result<Vec<T>, Failure> {
    let Page { mut items, mut next, .. } = page(None).await?;
    while next.is_some() {
        let more = page(next).await?;
        items.extend(more.items);
        next = more.next;
    }
    Ok(items)
}
