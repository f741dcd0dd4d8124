//! Tools in Codex's older dialect, which has a call in one line and its output in another.

use std::borrow::Cow;
use std::sync::LazyLock;

use hangar_api::facts::ToolKind;
use regex::Regex;
use serde::Deserialize;

use super::{Payload, items};
use crate::agents::patch;
use crate::json::{Content, Object, Raw, TextPart};
use crate::log::Calls;
use crate::{Call, Ending, EventKind, RecordId, Text, ToolUse};

type Give<'g> = &'g mut dyn FnMut(RecordId, EventKind<'_>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments<'a> {
    #[serde(borrow)]
    cmd: Raw<'a>,
    command: Raw<'a>,
}

/// An output that is JSON inside a string.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outcome<'a> {
    #[serde(borrow)]
    output: Raw<'a>,
    exit_code: Option<i64>,
    metadata: Object<Exit>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Exit {
    exit_code: Option<i64>,
}

pub fn read_tool(payload: &Payload, calls: &mut Calls, give: Give) {
    let id = RecordId::of(payload.call_id.word());
    match (payload.r#type.word(), payload.name.word()) {
        ("function_call", "shell" | "shell_command" | "exec_command") => {
            let text = payload.arguments.string().unwrap_or_default();
            let Arguments { cmd, command } = serde_json::from_str(&text).unwrap_or_default();
            calls.begin(id, Call::shell(cmd.owned().or_else(|| items::command_line(command))));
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
            Some(call) => finish(id, call, &Text::from(payload.output).decode(), give),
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
    let mut outputs = match output.parse::<Content<Object<TextPart>>>() {
        Some(Content::List(parts)) => parts.iter().filter_map(|it| it.0.text.string()).collect(),
        _ => Vec::new(),
    };
    outputs.retain(|text| outcome_in(text).is_some());
    // A script prints what it likes, so only one output for each command tells whose it is.
    if outputs.len() != commands.len() {
        outputs = vec![Cow::Borrowed(""); commands.len()];
    }
    for ((index, call), output) in (0..).zip(commands).zip(outputs) {
        finish(id.nth(index), call, &output, give);
    }
}

fn outcome_in(text: &str) -> Option<Outcome<'_>> {
    serde_json::from_str::<Outcome>(text).ok().filter(|outcome| outcome.output.is_present())
}

fn finish(id: RecordId, call: Call, text: &str, give: Give) {
    let (code, output) = match outcome_in(text) {
        Some(it) => (it.exit_code.or(it.metadata.0.exit_code), it.output.into()),
        None => (exit_code_in(text), Cow::Borrowed(text).into()),
    };
    let ending = match Ending::of_exit(code) {
        Ending::Unknown if text.starts_with("aborted") => Ending::Interrupted,
        Ending::Unknown if text.starts_with("Success.") => Ending::Succeeded,
        Ending::Unknown | Ending::ExitedBadly if call.tool == ToolKind::Patch => Ending::Failed,
        ending => ending,
    };
    give(id, EventKind::Tool(ToolUse { call, ending, output }));
}

fn exit_code_in(text: &str) -> Option<i64> {
    text.lines().take_while(|line| *line != "Output:").find_map(|line| {
        let code =
            line.strip_prefix("Exit code: ").or(line.strip_prefix("Process exited with code "));
        code?.parse().ok()
    })
}
