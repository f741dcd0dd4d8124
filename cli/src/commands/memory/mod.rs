//! The owner's side of agents' memory: what it holds, how it reaches them, and the audit log.

mod approvals;
mod audit_log;
mod checks;
mod commitments;
mod decisions;
mod delivery;
mod expectation;
mod finding;
mod incidents;
mod journal;
mod keeping;
mod notes;
mod predicates;
mod tasks;
mod twin;
mod view;

use clap::Subcommand;
use hangar_api::notes::Seen;

pub use self::keeping::warnings;
use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Approve or reject what agents propose and Hangar finds; alone, list them
    Approvals {
        #[command(subcommand)]
        action: Option<approvals::Action>,
    },
    /// List, write and change the notes that every agent gets
    Notes {
        #[command(subcommand)]
        action: Option<notes::Action>,
    },
    /// List, write and revise what you chose and why; agents get those that bear on their task
    Decisions {
        #[command(subcommand)]
        action: Option<decisions::Action>,
    },
    /// Hold a note, a decision, a criterion or a commitment against the project's files
    #[command(subcommand)]
    Checks(checks::Action),
    /// List the checks that failed, and give your verdict
    Incidents {
        #[command(subcommand)]
        action: Option<incidents::Action>,
    },
    /// List, write and close what must get done; no agent can close one
    Commitments {
        #[command(subcommand)]
        action: Option<commitments::Action>,
    },
    /// See what agents get, allow the reading of their histories, and purge or export memory
    Memory {
        #[command(subcommand)]
        action: Option<delivery::Action>,
    },
    /// Teach your taste once, or have it learned, for every agent to read
    Twin {
        #[command(subcommand)]
        action: Option<twin::Action>,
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
            Self::Decisions { action } => decisions::run(action, context).await,
            Self::Checks(action) => checks::run(action, context).await,
            Self::Incidents { action } => incidents::run(action, context).await,
            Self::Commitments { action } => commitments::run(action, context).await,
            Self::Memory { action } => delivery::run(action, context).await,
            Self::Twin { action } => twin::run(action, context).await,
            Self::Journal(args) => journal::run(args, context).await,
            Self::Tasks { action } => tasks::run(action, context).await,
            Self::AuditLog(action) => audit_log::run(action, context).await,
        }
    }
}

#[derive(clap::Args)]
pub struct Target {
    /// As the list shows it
    pub id: String,
    /// Change nothing unless it is still at this revision
    #[arg(long, value_name = "N")]
    revision: Option<u32>,
}

impl Target {
    pub fn seen(&self) -> Seen {
        Seen { revision: self.revision }
    }
}

/// One page of a long list.
#[derive(clap::Args, Default)]
pub struct Paging {
    /// How many to show [default: 20]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Where the page before ended
    #[arg(long)]
    cursor: Option<String>,
}

impl Paging {
    fn limit(&self) -> Option<u32> {
        self.limit.or(Some(20))
    }
}

/// Words as a search takes them: one argument with spaces is a phrase.
fn search(words: &[String]) -> Option<String> {
    let phrase =
        |word: &String| if word.contains('"') { word.clone() } else { format!("\"{word}\"") };
    (!words.is_empty()).then(|| words.iter().map(phrase).collect::<Vec<_>>().join(" "))
}
