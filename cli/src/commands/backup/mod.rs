//! `backup`, `restore`, `rollback` and `backups`.

mod kept;
mod reach;
mod restore;
mod rollback;
mod take;

use std::path::PathBuf;

use clap::Subcommand;
use hangar_api::backups::BackupContents;

use crate::context::Context;
use crate::failure::Outcome;
use crate::views::words::{ago, count};

/// For standard input or output, in place of a file.
const PIPE: &str = "-";

#[derive(Subcommand)]
pub enum Command {
    /// Write the whole catalog and its memory to a file, while the server goes on
    Backup {
        /// - for standard output
        file: PathBuf,
    },
    /// Put a backup in the catalog's place, after checking it; what is there now is kept
    Restore {
        /// A file, - for standard input, or a name from `hangar backups`
        file: PathBuf,
    },
    /// Put the catalog back as it was before its last upgrade, for the earlier release to open
    Rollback,
    /// List or delete the backups that the server keeps
    Backups {
        #[command(subcommand)]
        action: Option<kept::Action>,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Backup { file } => take::run(&file, context).await,
            Self::Restore { file } => restore::run(&file, context).await,
            Self::Rollback => rollback::run(context).await,
            Self::Backups { action } => kept::run(action, context).await,
        }
    }
}

fn described(backup: &BackupContents) -> String {
    let taken = backup.taken_at.strftime("%Y-%m-%d %H:%M UTC");
    format!("{}, as of {taken} ({})", count(backup.projects, "project"), ago(backup.taken_at))
}
