use serde_json::{Value, json};

use super::{Recorder, Step};

pub fn play(recorder: &mut Recorder, step: Step) {
    match step {
        Step::Prompt(text) => message(recorder, "user", text.into(), Value::Null),
        Step::Reply(text) => {
            message(recorder, "assistant", json!([{ "type": "text", "text": text }]), Value::Null);
        }
        Step::Hook(text) => hook(recorder, "SessionStart", text),
        Step::Create { path, text, hook: added } => {
            let path = recorder.folder.join(path);
            let id = call(recorder, "Write", json!({ "file_path": path, "content": text }));
            added.inspect(|added| hook(recorder, "PreToolUse", added));
            let report = json!({ "type": "create", "filePath": path, "content": text });
            result(recorder, &id, "File created", false, report);
        }
        Step::Shell { command, output, code } => {
            let id = call(recorder, "Bash", json!({ "command": command }));
            let exit = if code == 0 { String::new() } else { format!("Exit code {code}\n") };
            let report = json!({ "stdout": output, "interrupted": false });
            result(recorder, &id, &format!("{exit}{output}"), code != 0, report);
        }
        Step::Compact(text) => {
            record(recorder, "system", &[("subtype", "compact_boundary".into())]);
            let summary = json!({ "role": "user", "content": text });
            record(recorder, "user", &[("message", summary), ("isCompactSummary", true.into())]);
        }
        Step::UsageLimit => {
            let text = json!([{ "type": "text", "text": "You've hit your limit" }]);
            let message = ("message", json!({ "role": "assistant", "content": text }));
            record(recorder, "assistant", &[message, ("isApiErrorMessage", true.into())]);
        }
        Step::Echo(text) => {
            let message =
                json!({ "role": "system", "content": [{ "type": "text", "text": text }] });
            recorder.line(&[("type", "api-request-blob".into()), ("message", message)]);
            let ran = json!({ "type": "hook_success", "hookEvent": "SessionStart", "content": "", "stdout": text });
            record(recorder, "attachment", &[("attachment", ran)]);
        }
    }
}

fn hook(recorder: &mut Recorder, event: &str, text: &str) {
    let added = json!({ "type": "hook_additional_context", "hookEvent": event, "content": [text] });
    record(recorder, "attachment", &[("attachment", added)]);
}

fn call(recorder: &mut Recorder, name: &str, input: Value) -> String {
    let id = format!("toolu_{}", recorder.next_id());
    let content = json!([{ "type": "tool_use", "id": id, "name": name, "input": input }]);
    message(recorder, "assistant", content, Value::Null);
    id
}

fn result(recorder: &mut Recorder, id: &str, text: &str, is_error: bool, report: Value) {
    let block =
        json!({ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error });
    message(recorder, "user", json!([block]), report);
}

fn message(recorder: &mut Recorder, role: &str, content: Value, report: Value) {
    let message = json!({ "role": role, "content": content });
    record(recorder, role, &[("message", message), ("toolUseResult", report)]);
}

fn record(recorder: &mut Recorder, kind: &str, own: &[(&str, Value)]) {
    let common = [
        ("isSidechain", recorder.parent.is_some().into()),
        ("type", kind.into()),
        ("uuid", recorder.next_id().into()),
        ("timestamp", recorder.time()),
        ("cwd", json!(recorder.folder)),
        ("sessionId", json!(recorder.parent.as_ref().unwrap_or(&recorder.session))),
        ("version", "2.1.0".into()),
    ];
    recorder.line(&[own, &common].concat());
}
