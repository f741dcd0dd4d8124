//! Rows in OpenCode's database, in one transaction. Its own import leaves half a session behind
//! when it fails, and would have to be started.
//!
//! The database also holds credentials. No statement here names their tables.

use std::io;
use std::path::Path;
use std::time::Duration;

use hangar_history::stamp::CARRIED;
use rusqlite::{Connection, OpenFlags, OptionalExtension, TransactionBehavior, params};
use serde_json::{Value, json};

use super::{Copy, Message};
use crate::Error;

const BUSY_PATIENCE: Duration = Duration::from_secs(5);
/// OpenCode moves a session from here to its project when it next starts there, if the
/// session names that project's top folder.
const NO_PROJECT: &str = "global";

pub fn write(file: &Path, copy: &Copy) -> Result<String, Error> {
    insert(file, copy).map_err(|cause| {
        let text = cause.to_string();
        match ["no such ", "no column", "NOT NULL"].iter().any(|sign| text.contains(sign)) {
            true => Error::TooNew(hangar_api::programs::AgentProgram::Opencode),
            false => Error::Unwritable { path: file.to_owned(), cause: io::Error::other(text) },
        }
    })
}

/// As its own: six bytes of the time and a count, by which they sort, and then random ones.
fn id(prefix: &str, order: i64, copy: &Copy, index: usize) -> String {
    format!(
        "{prefix}_{:012x}{:.14}",
        order & 0xffff_ffff_ffff,
        hex::encode(copy.random(prefix, index))
    )
}

fn insert(file: &Path, copy: &Copy) -> rusqlite::Result<String> {
    let mut database = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    database.busy_timeout(BUSY_PATIENCE)?;
    let rows = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let (now, folder) = (copy.now.as_millisecond(), copy.folder_text());
    let (project, top) = project_of(&rows, copy)?;
    let model = last_model(&rows)?;
    let session = id("ses", !(now << 12), copy, 0);
    let inner = copy
        .folder
        .strip_prefix(&top)
        .unwrap_or(Path::new(""))
        .to_string_lossy()
        .replace('\\', "/");
    rows.execute(
        "INSERT INTO session (id, project_id, slug, directory, path, title, version, time_created, time_updated)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?3, ?7, ?7)",
        params![session, project, CARRIED, if project == NO_PROJECT { &top } else { &folder }, inner, copy.title, now],
    )?;
    let mut add_message = rows.prepare(
        "INSERT INTO message (id, session_id, time_created, time_updated, data) VALUES (?1, ?2, ?3, ?3, ?4)",
    )?;
    let mut add_part = rows.prepare(
        "INSERT INTO part (id, message_id, session_id, time_created, time_updated, data)
         VALUES (?1, ?2, ?3, ?4, ?4, ?5)",
    )?;
    let mut prompt = String::new();
    for (index, (message, at)) in
        copy.messages.iter().zip(now - copy.messages.len() as i64..).enumerate()
    {
        let own = id("msg", at << 12, copy, index);
        let mut about = json!({
            "role": "assistant", "parentID": prompt, "time": { "created": at, "completed": at },
            "agent": "build", "mode": "build", "path": { "cwd": folder, "root": top }, "finish": "stop",
            "providerID": model["providerID"],
            "modelID": model["modelID"], "cost": 0,
            "tokens": { "input": 0, "output": 0, "reasoning": 0, "cache": { "read": 0, "write": 0 } },
        });
        // A part for each message: text after a call would reach the model before its result.
        let part = match message {
            Message::User(text) => {
                about = json!({ "role": "user", "time": { "created": at }, "agent": "build", "model": model });
                prompt.clone_from(&own);
                json!({ "type": "text", "text": text })
            }
            Message::Assistant(text) => json!({ "type": "text", "text": text }),
            Message::Call(call) => {
                let (status, key) =
                    if call.failed { ("error", "error") } else { ("completed", "output") };
                json!({ "type": "tool", "tool": call.name, "callID": call.id, "state": {
                    "status": status, "input": call.input, key: call.output, "title": "", "metadata": {},
                    "time": { "start": at, "end": at },
                } })
            }
        };
        add_message.execute(params![own, session, at, about.to_string()])?;
        add_part.execute(params![
            id("prt", at << 12, copy, index),
            own,
            session,
            at,
            part.to_string()
        ])?;
    }
    drop((add_message, add_part));
    rows.commit()?;
    Ok(session)
}

/// Its id and its top folder.
fn project_of(rows: &Connection, copy: &Copy) -> rusqlite::Result<(String, String)> {
    let top = hangar_scanner::outline::top(&copy.folder).to_string_lossy().into_owned();
    let known = "SELECT id, time_updated FROM project WHERE worktree = ?1
                 UNION ALL SELECT project_id, time_updated FROM session WHERE directory = ?2
                 ORDER BY 2 DESC LIMIT 1";
    let known =
        rows.query_row(known, params![top, copy.folder_text()], |row| row.get(0)).optional()?;
    if known.is_none() {
        let add = "INSERT INTO project (id, worktree, time_created, time_updated, sandboxes)
                   VALUES (?1, '/', ?2, ?2, '[]') ON CONFLICT (id) DO NOTHING";
        rows.execute(add, params![NO_PROJECT, copy.now.as_millisecond()])?;
    }
    Ok((known.unwrap_or_else(|| NO_PROJECT.to_owned()), top))
}

/// A resumed session uses the model that it names, so it names the one last used. With none, a
/// name that its screen passes over: it shows no message that lacks one.
fn last_model(rows: &Connection) -> rusqlite::Result<Value> {
    let last = "SELECT data -> 'model' FROM message
                WHERE CASE WHEN json_valid(data) THEN data ->> 'role' = 'user' AND data -> 'model' IS NOT NULL END
                  AND session_id NOT IN (SELECT id FROM session WHERE parent_id IS NOT NULL)
                ORDER BY rowid DESC LIMIT 1";
    let model: Option<String> = rows.query_row(last, [], |row| row.get(0)).optional()?;
    let model = model.and_then(|model| serde_json::from_str(&model).ok());
    Ok(model.unwrap_or_else(|| json!({ "providerID": CARRIED, "modelID": "none-chosen" })))
}
