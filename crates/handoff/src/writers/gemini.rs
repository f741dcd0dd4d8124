//! A log of messages in the folder's place, which is marked first if it is new.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use hangar_history::gemini_places::{MARKER, place_for};
use hangar_history::stamp::{CARRIED, SAID};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Copy, Message};
use crate::Error;
use crate::files::{self, json_line};

/// On resuming, it drops a prompt that begins so.
const DROPPED: [&str; 4] = ["/", "?", "<hook_context>", "<session_context>"];

pub fn write(places: &Path, copy: &Copy) -> Result<String, Error> {
    let place = place_for(places, &copy.folder);
    let (marker, made) = (place.join(MARKER), files::missing(&place));
    let is_new = !marker.exists();
    if is_new {
        files::create(&marker, |out| out.write_all(copy.folder_text().as_bytes()))?;
    }
    write_log(&place.join("chats"), copy).inspect_err(|_| {
        if is_new {
            std::fs::remove_file(&marker).ok();
            files::remove_empty(&made);
        }
    })
}

fn write_log(chats: &Path, copy: &Copy) -> Result<String, Error> {
    let (id, time) = (copy.uuid("session", 0), copy.time());
    let name = format!("session-{}-{id:.8}.jsonl", copy.now.strftime("%Y-%m-%dT%H-%M"));
    let header = json!({
        "sessionId": id, "projectHash": hex::encode(Sha256::digest(copy.folder_text())), "startTime": time,
        "lastUpdated": time, "kind": "main", "summary": copy.title, "origin": CARRIED,
    });
    files::create(&chats.join(name), |out| {
        json_line(out, &header)?;
        for (index, message) in copy.messages.iter().enumerate() {
            let mut record = match message {
                Message::User(text) => {
                    json!({ "type": "user", "content": [{ "text": kept(text) }] })
                }
                Message::Assistant(text) => json!({ "type": "gemini", "content": text }),
                Message::Call(call) => {
                    let (status, key) =
                        if call.failed { ("error", "error") } else { ("success", "output") };
                    let answer = json!({ "id": call.id, "name": call.name, "response": { key: call.output } });
                    let mut record = json!({ "type": "gemini", "content": "", "toolCalls": [{
                        "id": call.id, "name": call.name, "args": call.input, "status": status,
                        "timestamp": time, "result": [{}],
                    }] });
                    record["toolCalls"][0]["result"][0]["functionResponse"] = answer;
                    record
                }
            };
            record["id"] = format!("{CARRIED}-{}", copy.uuid("message", index)).into();
            record["timestamp"] = json!(time);
            json_line(out, &record)?;
        }
        Ok(())
    })?;
    Ok(id)
}

fn kept(prompt: &str) -> Cow<'_, str> {
    match DROPPED.iter().any(|start| prompt.trim_start().starts_with(start)) {
        true => format!("{SAID}{prompt}").into(),
        false => prompt.into(),
    }
}
