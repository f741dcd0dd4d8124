//! Tools in Codex's older dialect, which has a call in one line and its output in another.

use std::sync::LazyLock;

use hangar_api::facts::ToolKind;
use regex::Regex;
use serde::Deserialize;

use super::{Payload, items};
use crate::agents::patch;
use crate::json::{self, Object, Raw, TextPart};
use crate::log::Calls;
use crate::{Call, Ending, EventKind, RecordId, Text, ToolUse};

type Give<'g> = &'g mut dyn FnMut(RecordId, EventKind<'_>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments<'a> {
    #[serde(borrow)]
    cmd: Raw<'a>,
    command: Raw<'a>,
    workdir: Raw<'a>,
}

pub fn read_tool(payload: &Payload, calls: &mut Calls, give: Give) {
    let id = RecordId::of(payload.call_id.word());
    match (payload.r#type.word(), payload.name.word()) {
        ("function_call", "shell" | "shell_command" | "exec_command") => {
            let text = payload.arguments.string().unwrap_or_default();
            let Arguments { cmd, command, workdir } = json::parse(&text).unwrap_or_default();
            let line = cmd.owned().or_else(|| items::command_line(command));
            calls.begin(id, Call { folder: workdir.owned(), ..Call::shell(line) });
        }
        ("custom_tool_call", "apply_patch") => {
            calls.begin(id, patch::call_of(&payload.input.string().unwrap_or_default()));
        }
        ("custom_tool_call", "exec") => {
            for (index, command) in (0..).zip(commands_in(payload.input)) {
                calls.begin(id.nth(index), Call::shell(Some(command)));
            }
        }
        ("patch_apply_end", _) => {
            calls.finish(id);
            let ending = if payload.success.is_true() { Ending::Succeeded } else { Ending::Failed };
            let call = items::patch_of(payload.changes);
            give(id, EventKind::Tool(ToolUse { call, ending, output: Text::default() }));
        }
        ("function_call_output" | "custom_tool_call_output", _) => match calls.finish(id) {
            Some(call) => finish(id, call, payload.output, give),
            None => finish_script(id, payload.output, calls, give),
        },
        _ => {}
    }
}

/// The commands that a script for the `exec` tool spells out.
fn commands_in(script: Raw) -> Vec<String> {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"exec_command\(\s*\{\s*"?cmd"?\s*:\s*("(?:[^"\\]|\\.)*")"#)
            .expect("the pattern is valid")
    });
    let script = script.string().unwrap_or_default();
    COMMAND.captures_iter(&script).filter_map(|it| serde_json::from_str(&it[1]).ok()).collect()
}

fn finish_script(id: RecordId, output: Raw, calls: &mut Calls, give: Give) {
    let commands: Vec<_> = (0..).map_while(|index| calls.finish(id.nth(index))).collect();
    if commands.is_empty() {
        return;
    }
    let parts: Vec<Object<TextPart>> = output.parse().unwrap_or_default();
    let mut outputs: Vec<_> =
        parts.iter().map(|it| it.0.text).filter(|it| is_wrapped(*it)).collect();
    // A script prints what it likes, so only one output for each command tells whose it is.
    if outputs.len() != commands.len() {
        outputs = vec![Raw::default(); commands.len()];
    }
    for ((index, call), output) in (0..).zip(commands).zip(outputs) {
        finish(id.nth(index), call, output, give);
    }
}

/// Whether it is JSON inside a string. Its keys are found with their escapes, which spares decoding
/// it; the same words in what the command printed have more backslashes.
fn is_wrapped(output: Raw) -> bool {
    output.word().starts_with('{') && output.word().contains(r#"\"output\":"#)
}

fn finish(id: RecordId, call: Call, raw: Raw, give: Give) {
    let text = raw.word();
    let (code, output) = match is_wrapped(raw) {
        true => (number_after(text, r#"\"exit_code\":"#), Text::wrapped(raw)),
        false => {
            let (header, _) = text.split_once("Output:").unwrap_or_default();
            let code =
                number_after(header, "Exit code:").or(number_after(header, "exited with code"));
            (code, raw.into())
        }
    };
    let ending = match Ending::of_exit(code) {
        Ending::Unknown if text.starts_with("aborted") => Ending::Interrupted,
        Ending::Unknown if text.starts_with("Success.") => Ending::Succeeded,
        Ending::Unknown | Ending::ExitedBadly if call.tool == ToolKind::Patch => Ending::Failed,
        ending => ending,
    };
    give(id, EventKind::Tool(ToolUse { call, ending, output }));
}

fn number_after(text: &str, label: &str) -> Option<i64> {
    let rest = text.split_once(label)?.1.trim_start();
    rest.split(|it: char| it != '-' && !it.is_ascii_digit()).next()?.parse().ok()
}
