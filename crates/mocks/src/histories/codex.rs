use serde_json::{Value, json};

use super::{Format, Recorder, Step};

const HOOK: &str = "hooks.additional_context";

pub fn play(recorder: &mut Recorder, step: Step) {
    if recorder.records == 0 {
        let parent = recorder.parent.clone();
        let source = parent.as_ref().map_or("cli".into(), |_| json!({ "subagent": "review" }));
        let meta = json!({
            "id": recorder.session, "session_id": parent.as_ref().unwrap_or(&recorder.session),
            "cwd": recorder.folder, "originator": "codex_cli", "cli_version": "0.177.0", "source": source,
        });
        line(recorder, "session_meta", "meta", meta);
    }
    let (id, is_older) = (recorder.next_id(), recorder.format == Format::OlderCodex);
    let item = |recorder: &mut Recorder, item: Value| {
        line(recorder, "event_msg", "item_completed", json!({ "item": item }));
    };
    match step {
        Step::Prompt(text) | Step::Reply(text) => {
            let (role, event, kind) = match step {
                Step::Prompt(_) => ("user", "user_message", "UserMessage"),
                _ => ("assistant", "agent_message", "AgentMessage"),
            };
            line(recorder, "response_item", "message", message(role, "user.text", text));
            match is_older {
                true => line(recorder, "event_msg", event, json!({ "message": text })),
                false => {
                    item(recorder, json!({ "type": kind, "id": id, "content": [{ "text": text }] }))
                }
            }
        }
        Step::Hook(text) => {
            line(recorder, "response_item", "message", message("developer", HOOK, text));
        }
        Step::Create { path, text, hook } => {
            let patch = format!("*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch");
            call(recorder, &id, &format!("await tools.apply_patch({})", json!(patch)));
            hook.inspect(|text| play(recorder, Step::Hook(text)));
            let path = recorder.folder.join(path).display().to_string();
            let changes = json!({ path: { "type": "add", "content": text } });
            let id = format!("exec-{id}");
            match is_older {
                true => {
                    let end = json!({ "call_id": id, "success": true, "changes": changes });
                    line(recorder, "event_msg", "patch_apply_end", end);
                }
                false => item(
                    recorder,
                    json!({ "type": "FileChange", "id": id, "status": "completed", "changes": changes }),
                ),
            }
        }
        Step::Shell { command, output, code } => {
            call(
                recorder,
                &id,
                &format!("text(await tools.exec_command({{cmd:{}}}))", json!(command)),
            );
            if !is_older {
                let run = json!({
                    "type": "CommandExecution", "id": id, "command": ["/bin/bash", "-c", command],
                    "aggregated_output": output, "exit_code": code,
                });
                item(recorder, run);
            }
            let printed = json!({ "exit_code": code, "output": output }).to_string();
            let parts = json!([{ "text": "Script completed" }, { "text": printed }]);
            let output = json!({ "call_id": id, "output": parts });
            line(recorder, "response_item", "custom_tool_call_output", output);
        }
        Step::Compact(text) => {
            let again = json!({ "message": text, "replacement_history": [message("developer", HOOK, text)] });
            line(recorder, "compacted", "summary", again);
        }
        Step::UsageLimit => {
            let error = json!({ "codex_error_info": "usage_limit_exceeded" });
            line(recorder, "event_msg", "task_complete", json!({ "error": error }));
        }
        Step::Echo(text) => {
            line(
                recorder,
                "response_item",
                "message",
                message("developer", "permissions.instructions", text),
            );
            line(recorder, "event_msg", "token_count", json!({ "info": { "total_tokens": 25 } }));
        }
    }
}

fn message(role: &str, kind: &str, text: &str) -> Value {
    json!({
        "role": role, "content": [{ "type": "input_text", "text": text }],
        "internal_chat_message_metadata_passthrough": { "content_item_kinds": [kind] },
    })
}

fn call(recorder: &mut Recorder, id: &str, script: &str) {
    let call = json!({ "call_id": id, "name": "exec", "input": script });
    line(recorder, "response_item", "custom_tool_call", call);
}

fn line(recorder: &mut Recorder, kind: &str, payload_kind: &str, payload: Value) {
    let (time, fields) = (recorder.time(), payload.to_string());
    let ordinal = match recorder.format {
        Format::OlderCodex => String::new(),
        _ => format!(r#""ordinal":{},"#, recorder.records),
    };
    let payload = format!(r#"{{"type":"{payload_kind}",{}"#, &fields[1..]);
    recorder.raw_line(&format!(
        r#"{{"timestamp":{time},{ordinal}"type":"{kind}","payload":{payload}}}"#
    ));
}
