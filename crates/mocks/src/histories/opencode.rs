use rusqlite::{Connection, params};
use serde_json::{Value, json};

use super::{Recorder, Step};

pub const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS project (id text PRIMARY KEY, worktree text NOT NULL,
        time_created integer, time_updated integer, sandboxes text NOT NULL);
    CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text,
        version text, time_created integer, time_updated integer,
        project_id text, slug text, path text, title text, revert text);
    CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text,
        time_created integer, time_updated integer, data text);
    CREATE INDEX IF NOT EXISTS message_session_idx ON message (session_id, time_created, id);
    CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text, session_id text,
        time_created integer, time_updated integer, data text);
    CREATE INDEX IF NOT EXISTS part_session_idx ON part (session_id);
    CREATE INDEX IF NOT EXISTS part_message_idx ON part (message_id, id);";

pub fn play(recorder: &mut Recorder, step: Step) {
    let added = |text, metadata| json!({ "type": "text", "text": text, "synthetic": true, "metadata": metadata });
    match step {
        Step::Prompt(text) => part(recorder, "user", json!({ "type": "text", "text": text })),
        Step::Reply(text) => part(recorder, "assistant", json!({ "type": "text", "text": text })),
        Step::Hook(text) => part(recorder, "user", added(text, json!({ "hangar": "start" }))),
        Step::Echo(text) => part(recorder, "user", added(text, Value::Null)),
        Step::Compact(text) => {
            part(recorder, "user", json!({ "type": "compaction" }));
            let summary = json!({ "role": "assistant", "summary": true });
            message(recorder, summary, json!({ "type": "text", "text": text }));
        }
        Step::UsageLimit => {
            let error = json!({ "name": "APIError", "data": { "statusCode": 429 } });
            let refused = json!({ "role": "assistant", "error": error });
            message(recorder, refused, json!({ "type": "step-start" }));
        }
        Step::Create { path, text, hook } => {
            let input = json!({ "filePath": recorder.folder.join(path), "content": text });
            let metadata =
                json!({ "exists": false, "hangar": hook.map(|it| json!({ "edit": it })) });
            tool(recorder, "write", input, hook.unwrap_or("Wrote it"), metadata);
        }
        Step::Shell { command, output, code } => {
            tool(recorder, "bash", json!({ "command": command }), output, json!({ "exit": code }));
        }
    }
}

/// Its row is written when it starts, and again when it has ended.
fn tool(recorder: &mut Recorder, name: &str, input: Value, output: &str, metadata: Value) {
    let mut data =
        json!({ "type": "tool", "tool": name, "state": { "status": "running", "input": input } });
    part(recorder, "assistant", data.clone());
    recorder.records -= 1;
    data["state"] =
        json!({ "status": "completed", "input": input, "output": output, "metadata": metadata });
    part(recorder, "assistant", data);
}

fn part(recorder: &mut Recorder, role: &str, data: Value) {
    message(recorder, json!({ "role": role }), data);
}

fn message(recorder: &mut Recorder, about: Value, data: Value) {
    let (id, now) = (recorder.next_id(), recorder.now().as_millisecond());
    let Recorder { session, file, folder, parent, records, database, .. } = recorder;
    let database = database.get_or_insert_with(|| {
        let database = Connection::open(file).unwrap();
        database.execute_batch(SCHEMA).unwrap();
        database
    });
    let run =
        |statement, values: &[&dyn rusqlite::ToSql]| database.execute(statement, values).unwrap();
    run("BEGIN IMMEDIATE", &[]);
    run(
        "INSERT OR IGNORE INTO session (id, parent_id, directory, version, time_created, time_updated, project_id)
         VALUES (?1, ?2, ?3, '1.19.0', ?4, ?4, 'global')",
        params![*session, *parent, folder.to_str(), now],
    );
    run(
        "INSERT OR IGNORE INTO message VALUES (?1, ?2, ?3, ?3, ?4)",
        params![id, *session, now, about.to_string()],
    );
    run(
        "INSERT INTO part VALUES (?1, ?1, ?2, ?3, ?3, ?4)
         ON CONFLICT DO UPDATE SET time_updated = ?3, data = ?4",
        params![id, *session, now, data.to_string()],
    );
    run("COMMIT", &[]);
    *records += 1;
}
