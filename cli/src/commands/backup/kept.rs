use clap::Subcommand;
use hangar_api::backups::{BackupList, KeptBackup};
use hangar_local::TokenFile;
use serde_json::json;

use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::table::{self, Column};
use crate::terminal::{Tone, printable};
use crate::views::words::{ago, bytes};

#[derive(Subcommand)]
pub enum Action {
    /// List them, newest first
    List,
    /// Delete one, such as one that holds what you have purged
    Delete {
        /// As the list shows it
        name: String,
    },
}

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    match action.unwrap_or(Action::List) {
        Action::List => context.report(&client.backups().await?, list),
        Action::Delete { name } => {
            context.require(&format!("Delete {} for good?", printable(&name)))?;
            client.delete_backup(&name).await?;
            context.report(&json!({ "deleted": name }), |_| "Deleted.".to_owned())
        }
    }
}

fn list(BackupList { items, folder, kept }: &BackupList) -> String {
    let policy = match (folder, kept) {
        (None, _) => "The server has no folder for backups. Set HANGAR_STATE.".to_owned(),
        (Some(folder), 0) => format!("The server takes none by itself. Its folder is {folder}."),
        (Some(folder), kept) => {
            format!("The server takes one each night, and keeps {kept} of each kind in {folder}.")
        }
    };
    let row = |it: &KeptBackup| {
        let whose = if it.foreign { ", another catalog's" } else { "" };
        [it.name.clone(), format!("{}{whose}", it.kind), ago(it.kept_at), bytes(it.bytes)]
            .map(|text| (Tone::Plain, text))
    };
    let columns = [
        Column::new("Name"),
        Column::new("Kind").optional(2),
        Column::new("Kept"),
        Column::new("Size").optional(1),
    ];
    let table = if items.is_empty() {
        "There is none yet.".to_owned()
    } else {
        table::render(columns, items.iter().map(row))
    };
    format!("{table}\n\n{}", printable(&policy))
}
