//! A rollout in the older dialect, which Codex goes on in, and which needs no numbering.

use std::path::Path;

use hangar_history::stamp::CARRIED;
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Copy, Message};
use crate::Error;
use crate::files::{self, Out, json_line};

/// In Codex's own order, which readers rely on.
#[derive(Serialize)]
struct Line<'a> {
    timestamp: &'a str,
    r#type: &'a str,
    payload: Value,
}

pub fn write(sessions: &Path, copy: &Copy) -> Result<String, Error> {
    let random = copy.random("session", 0);
    let millisecond = copy.now.as_millisecond().unsigned_abs();
    let id = uuid::Builder::from_unix_timestamp_millis(
        millisecond,
        &std::array::from_fn(|at| random[at]),
    );
    let (id, time) = (id.into_uuid().to_string(), copy.time());
    let local = TimeZone::system().to_datetime(copy.now);
    let day = ["%Y", "%m", "%d"].map(|part| local.strftime(part).to_string());
    let name = format!("rollout-{}-{id}.jsonl", local.strftime("%Y-%m-%dT%H-%M-%S"));
    let path = day.iter().chain([&name]).fold(sessions.to_owned(), |path, part| path.join(part));
    let line = |out: &mut Out, kind, payload| {
        json_line(out, &Line { timestamp: &time, r#type: kind, payload })
    };
    // The model reads the item, and the screen shows the event.
    let say = |out: &mut Out, (role, part, event), text: &str| {
        let content = json!([{ "type": part, "text": text }]);
        line(out, "response_item", json!({ "type": "message", "role": role, "content": content }))?;
        line(out, "event_msg", json!({ "type": event, "message": text }))
    };
    files::create(&path, |out| {
        // Without a provider, it is listed under whichever is active.
        let meta = json!({
            "id": id, "timestamp": time, "cwd": copy.folder_text(), "originator": CARRIED,
            "cli_version": "0.0.0", "source": "cli",
        });
        line(out, "session_meta", meta)?;
        copy.messages.iter().try_for_each(|message| match message {
            Message::User(text) => say(out, ("user", "input_text", "user_message"), text),
            Message::Assistant(text) => say(out, ("assistant", "output_text", "agent_message"), text),
            Message::Call(call) => {
                let arguments = serde_json::to_string(&call.input)?;
                let asked = json!({ "type": "function_call", "name": call.name, "arguments": arguments, "call_id": call.id });
                line(out, "response_item", asked)?;
                let answered = json!({ "type": "function_call_output", "call_id": call.id, "output": call.output });
                line(out, "response_item", answered)
            }
        })
    })?;
    Ok(id)
}
