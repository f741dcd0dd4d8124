use std::fs;

use serde_json::{Value, json};

use super::{Recorder, Step};

pub fn play(recorder: &mut Recorder, step: Step) {
    if recorder.records == 0 {
        let chats = recorder.file.ancestors().find(|folder| folder.ends_with("chats")).unwrap();
        fs::write(chats.with_file_name(".project_root"), recorder.folder.to_str().unwrap())
            .unwrap();
        let kind = if recorder.parent.is_some() { "subagent" } else { "main" };
        let (id, time) = (json!(recorder.session), recorder.time());
        recorder.line(&[("sessionId", id), ("startTime", time), ("kind", kind.into())]);
    }
    let id = recorder.next_id();
    let mut say =
        |author, text: &str| message(recorder, &id, author, json!([{ "text": text }]), json!([]));
    match step {
        Step::Prompt(text) => say("user", text),
        Step::Reply(text) => say("gemini", text),
        Step::Hook(text) => say("user", &format!("<hook_context>\n{text}\n</hook_context>")),
        Step::UsageLimit => say("error", "You have exhausted your daily quota on this model."),
        Step::Compact(text) => say("user", &format!("<state_snapshot>{text}</state_snapshot>")),
        Step::Create { path, text, hook } => {
            let output = format!("Created\n{}", hook.unwrap_or_default());
            tool(recorder, "write_file", json!({ "file_path": path, "content": text }), &output);
        }
        Step::Shell { command, output, code } => {
            let exit = if code == 0 { String::new() } else { format!("\nExit Code: {code}") };
            let output = format!("Output: {output}{exit}\nProcess Group PGID: 7");
            tool(recorder, "run_shell_command", json!({ "command": command }), &output);
        }
        Step::Echo(text) => recorder.line(&[("$set", json!({ "memoryScratchpad": text }))]),
    }
}

/// Its message is written before the call, after it, and once more with the next change.
fn tool(recorder: &mut Recorder, name: &str, arguments: Value, output: &str) {
    let id = recorder.next_id();
    let mut call = json!({ "id": format!("{name}-{id}"), "name": name, "args": arguments, "status": "scheduled" });
    message(recorder, &id, "gemini", "".into(), json!([call]));
    call["status"] = "success".into();
    call["result"] = json!([{ "functionResponse": { "response": { "output": output } } }]);
    call["resultDisplay"] = json!({ "isNewFile": true });
    for _ in 0..2 {
        message(recorder, &id, "gemini", "".into(), json!([call]));
    }
}

fn message(recorder: &mut Recorder, id: &str, author: &str, content: Value, calls: Value) {
    let time = recorder.time();
    recorder.line(&[
        ("id", id.into()),
        ("timestamp", time),
        ("type", author.into()),
        ("content", content),
        ("toolCalls", calls),
    ]);
}
