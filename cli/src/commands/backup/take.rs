use std::io::{self, IsTerminal, Seek, Write};
use std::path::Path;

use hangar_api::backups::BackupContents;
use hangar_client::Client;
use hangar_server::{CheckedBackup, Database, is_backup};
use serde::Serialize;

use super::reach::Reach;
use super::{PIPE, described};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::{self, printable};
use crate::views::words::bytes;

#[derive(Serialize)]
struct Report {
    file: String,
    bytes: u64,
    #[serde(flatten)]
    contents: BackupContents,
}

fn unwritable(error: io::Error) -> Failure {
    let hint = "Check that its folder is there, may be written to, and has room";
    Failure::new(Exit::Failed, format!("The backup could not be written: {error}"), hint)
}

pub async fn run(file: &Path, context: &Context) -> Outcome {
    let is_piped = file == Path::new(PIPE);
    if is_piped && io::stdout().is_terminal() {
        return Err(Failure::new(
            Exit::Refused,
            "A backup is not for a terminal",
            "Name a file, or add `> FILE`",
        ));
    }
    let is_empty = |metadata: std::fs::Metadata| metadata.is_file() && metadata.len() == 0;
    let is_spare = || file.metadata().is_ok_and(is_empty) || (file.is_file() && is_backup(file));
    if !is_piped && file.exists() && !is_spare() {
        let message = format!("`{}` is there already, and is no backup", file.display());
        return Err(Failure::new(Exit::Refused, message, "Name another file"));
    }
    let reach = Reach::find(context, false)?;
    let progress = Progress::start("Backing up");
    let contents = match &reach {
        Reach::Database(direct) => {
            let database = Database::open_to_back_up(direct.url.expose()).await?;
            match is_piped {
                true => database.back_up_into(io::stdout()).await?.1,
                false => database.back_up_to(file).await?,
            }
        }
        Reach::Server(client) => {
            download(client, Some(file).filter(|_| !is_piped), &progress).await?
        }
    };
    drop(progress);
    if is_piped {
        terminal::note(&format!("Backed up {}.", described(&contents)));
        return Ok(Exit::Success);
    }
    let size = file.metadata().map_err(unwritable)?.len();
    context.report(&Report { file: file.display().to_string(), bytes: size, contents }, |report| {
        format!(
            "Backed up {} to {} ({}).\nIt holds your memory and notification passwords unencrypted, so keep it private.",
            described(&report.contents),
            printable(&report.file),
            bytes(report.bytes)
        )
    })
}

/// The server keeps its copy too.
async fn download(
    client: &Client,
    file: Option<&Path>,
    progress: &Progress,
) -> Result<BackupContents, Failure> {
    let mut partial = match file.map(std::path::absolute).transpose().map_err(unwritable)? {
        Some(file) => tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file)),
        None => tempfile::NamedTempFile::new(),
    }
    .map_err(unwritable)?;
    let kept = client.take_backup().await?;
    let (mut download, mut done) = (client.download_backup(&kept.name).await?, 0);
    while let Some(chunk) = download.next().await? {
        partial.write_all(chunk.as_ref()).map_err(unwritable)?;
        done += chunk.as_ref().len() as u64;
        progress.detail(&format!("{} of {}", bytes(done), bytes(kept.bytes)));
    }
    let contents = CheckedBackup::open(partial.path())?.contents().clone();
    match file {
        Some(file) => {
            partial.as_file().sync_all().and_then(|()| Ok(partial.persist(file).map(drop)?))
        }
        None => partial.rewind().and_then(|()| io::copy(&mut partial, &mut io::stdout()).map(drop)),
    }
    .map_err(unwritable)?;
    Ok(contents)
}
