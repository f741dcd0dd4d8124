//! An OpenCode conversation: its messages in order of time, each with its parts.

use std::path::Path;

use rusqlite::{Connection, OptionalExtension, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::open;
use super::parts::{Added, Part, State};
use crate::conversation::{Piece, speaks_of_limit};
use crate::json::{self, Raw, lossy};
use crate::{Conversation, Detail, Step, Tool};

/// How a title begins until a model has written one.
const UNTITLED: &str = "New session - ";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    role: Raw<'a>,
    summary: Raw<'a>,
    error: Raw<'a>,
}

/// Where an undo has gone back to. The messages stay until the next prompt.
#[derive(Deserialize)]
struct Revert {
    #[serde(rename = "messageID")]
    message_id: String,
}

pub fn whole(file: &Path, session: &str, detail: Detail) -> Result<Conversation> {
    let mut database = open(file)?;
    let snapshot = database.transaction()?;
    read(&snapshot, session, detail, |_| false)
}

/// Up to its first prompt, with the ending that its last message gives.
pub fn ends(file: &Path, session: &str) -> Result<Conversation> {
    let database = open(file)?;
    let start = read(&database, session, Detail::Speech, |found| !found.steps.is_empty())?;
    let last = "SELECT data FROM message WHERE session_id = ?1
                ORDER BY time_created DESC, id DESC LIMIT 1";
    let ending = database.query_row(last, [session], |row| {
        let data = lossy(row.get_ref(0)?.as_bytes().unwrap_or_default());
        Ok(json::parse::<Message>(&data).is_some_and(|it| speaks_of_limit(it.error.source())))
    });
    Ok(Conversation { ended_on_limit: ending.optional()?.unwrap_or_default(), ..start })
}

fn read(
    database: &Connection,
    session: &str,
    detail: Detail,
    is_enough: impl Fn(&Conversation) -> bool,
) -> Result<Conversation> {
    let about = "SELECT title, revert FROM session WHERE id = ?1";
    let (title, revert): (Option<String>, Option<String>) =
        database.query_row(about, [session], |row| row.try_into())?;
    let revert = revert.and_then(|text| serde_json::from_str::<Revert>(&text).ok());
    let title = title.filter(|title| !title.starts_with(UNTITLED));
    let (mut found, mut is_undone) = (Conversation { title, ..Conversation::default() }, false);
    let mut messages = database
        .prepare("SELECT id, data FROM message WHERE session_id = ?1 ORDER BY time_created, id")?;
    let mut parts = database.prepare("SELECT data FROM part WHERE message_id = ?1 ORDER BY id")?;
    let mut messages = messages.query([session])?;
    while !is_enough(&found)
        && let Some(row) = messages.next()?
    {
        let id: String = row.get(0)?;
        let data = lossy(row.get_ref(1)?.as_bytes().unwrap_or_default());
        let message: Message = json::parse(&data).unwrap_or_default();
        let (mut piece, mut rows) = (Piece::default(), parts.query([&id])?);
        while let Some(row) = rows.next()? {
            match json::parse(&lossy(row.get_ref(0)?.as_bytes().unwrap_or_default())) {
                Some(part) => read_part(&part, &message, detail, &mut piece),
                None => piece.unknown += 1,
            }
        }
        is_undone |= revert.as_ref().is_some_and(|revert| revert.message_id == id);
        found.ended_on_limit = speaks_of_limit(message.error.source());
        if is_undone { found.abandon(&piece) } else { found.add(piece) }
    }
    if found.steps.is_empty() {
        // A later release keeps its messages in this table, which an earlier one lacks.
        let later = "SELECT count(*) FROM session_message WHERE session_id = ?1";
        found.left_behind.unknown_records +=
            database.query_row(later, [session], |row| row.get(0)).unwrap_or(0);
    }
    Ok(found)
}

fn read_part(part: &Part, message: &Message, detail: Detail, piece: &mut Piece) {
    let text = || part.text.string().unwrap_or_default();
    match (part.r#type.word(), message.role.word()) {
        ("text", _) if part.synthetic.is_true() => {}
        ("text", "user") => piece.steps.extend(Step::from_user(&text())),
        ("text", "assistant") if message.summary.is_true() => {
            piece.steps.extend(Step::summary(&text()));
        }
        ("text", "assistant") => piece.steps.extend(Step::reply(&text())),
        ("tool", _) => {
            let mut tool = Tool::called(part.tool, part.state.0.input.source(), detail);
            if detail == Detail::Everything {
                read_result(&part.state.0, &mut tool, piece);
            }
            piece.steps.push(Step::Tool(tool));
        }
        ("reasoning", _) => piece.reasoning += 1,
        ("file", _) => piece.images += 1,
        (
            "step-start" | "step-finish" | "snapshot" | "patch" | "compaction" | "agent" | "retry"
            | "subtask",
            _,
        ) => {}
        _ => piece.unknown += 1,
    }
}

fn read_result(state: &State, tool: &mut Tool, piece: &mut Piece) {
    let attachments: Vec<IgnoredAny> = state.attachments.parse().unwrap_or_default();
    piece.images += attachments.len() as u32;
    piece.offloaded_outputs += u32::from(state.metadata.0.output_path.is_present());
    tool.failed = state.status.word() == "error";
    tool.output = if tool.failed { state.error } else { state.output }.owned();
    // The target's own hooks deliver its memory as it stands by then.
    let added = state.metadata.0.hangar.parse().and_then(|it: Added| it.edit.string());
    if let Some((output, added)) = tool.output.as_mut().zip(added) {
        *output = output.replace(&*added, "").trim_end().to_owned();
    }
}
