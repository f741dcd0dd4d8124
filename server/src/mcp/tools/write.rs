//! `hangar_log`, `hangar_remember` and `hangar_ask`.

use std::borrow::Cow;

use hangar_api::journal::EntryKind;
use hangar_catalog::paths;
use hangar_memory::room::WAITING_PROPOSALS;
use hangar_memory::untrusted::inline;
use hangar_memory::visible::visible_line;

use super::Call;
use crate::authorship;
use crate::http::error::ApiResult;
use crate::journal::{self, MAX_FILE_CHARS, NewEntry};
use crate::notes::{self, Proposed};
use crate::twin::questions;

pub async fn log(call: &mut Call<'_>) -> ApiResult<String> {
    let project = call.project().await?;
    let Call { db, agent, given, .. } = call;
    // Written from the project's top, a path means the same on every machine.
    let file = |typed: &str| {
        let inside = paths::below(&project.folder, typed).filter(|rest| !rest.is_empty());
        let path = visible_line(&inside.map_or_else(|| typed.to_owned(), |rest| rest.join("/")));
        match path.chars().count() {
            length if length > MAX_FILE_CHARS => {
                Err(authorship::too_long("filesTouched", length, MAX_FILE_CHARS))
            }
            _ => Ok(hangar_secrets::redact_keys(&path).into_owned()),
        }
    };
    let mut files = given.paths("filesTouched").map(file).collect::<ApiResult<Vec<_>>>()?;
    files.retain(|file| !file.is_empty());
    let closes_session = given.flag("closeSession");
    let entry = NewEntry {
        kind: given.text("kind").map_or(Ok(EntryKind::Change), str::parse)?,
        summary: given.required("summary"),
        details: given.text("details"),
        files,
        closes_session,
    };
    let id = journal::append(db, &project.family, agent.id, entry).await?;
    let closed = if closes_session { " The session is closed." } else { "" };
    Ok(format!("Logged in {} as {id}.{closed}", inline(&project.slug)))
}

/// The answer never repeats the note: no agent reads it before it is approved.
pub async fn remember(call: &mut Call<'_>) -> ApiResult<String> {
    let project = call.project().await?;
    let Call { db, agent, given, .. } = call;
    let (text, place) = (given.required("note"), given.text("where"));
    let proposed =
        notes::propose(db, &project.family, agent.id, text, place, given.flag("everywhere"));
    Ok(match proposed.await? {
        Proposed::New { note, waiting } => {
            let is_masked = matches!(hangar_secrets::redact(text), Cow::Owned(_));
            format!(
                "Proposed as {}. No agent gets it until the owner approves it.{} \
                 Waiting in {}: {waiting} of at most {WAITING_PROPOSALS}.",
                note.id,
                if is_masked { " What looked like a key was masked." } else { "" },
                inline(&project.slug),
            )
        }
        // An agent whose first answer was lost still learns the id.
        Proposed::AlreadyWaiting(id) => {
            format!("Proposed already: the same note waits for the owner. It is {id}.")
        }
        Proposed::AlreadyApproved => "The owner has already approved the same note.".into(),
    })
}

pub async fn ask(call: &mut Call<'_>) -> ApiResult<String> {
    let project = call.project().await?;
    questions::record(
        &mut call.db,
        &project.family,
        call.agent.id,
        call.given.required("question"),
    )
    .await?;
    Ok("Recorded. Hangar does not answer for the owner: ask the owner directly.".to_owned())
}
