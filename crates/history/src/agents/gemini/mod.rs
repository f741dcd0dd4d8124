//! Gemini CLI: a log of messages, in which a repeated id is a newer copy.
//!
//! What a hook adds is recorded like a prompt or a tool's output, so it gives no receipt.

pub mod places;
mod replay;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use hangar_api::facts::{EditChange, Lifecycle, ToolKind};
use serde::Deserialize;

use crate::event::Emit;
use crate::json::{self, Content, Object, Raw};
use crate::log::{Calls, Dialect, Replay, Sieve};
use crate::stamp::CARRIED;
use crate::{Call, Detail, Ending, Event, EventKind, Head, RecordId, Text, ToolUse};

pub struct Gemini;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow)]
    session_id: Raw<'a>,
    start_time: Raw<'a>,
    kind: Raw<'a>,
    id: Raw<'a>,
    timestamp: Raw<'a>,
    r#type: Raw<'a>,
    content: Option<Content<'a, Object<Part<'a>>>>,
    tool_calls: Option<Vec<Object<ToolCall<'a>>>>,
    thoughts: Raw<'a>,
    /// In a header: the title, and who made the file.
    summary: Raw<'a>,
    origin: Raw<'a>,
    /// In what is `$set`: all of them anew.
    messages: Raw<'a>,
    #[serde(rename = "$set")]
    set: Raw<'a>,
    #[serde(rename = "$patch")]
    patch: Raw<'a>,
    #[serde(rename = "$rewindTo")]
    rewind_to: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Part<'a> {
    #[serde(borrow)]
    text: Raw<'a>,
    thought: Raw<'a>,
    inline_data: Raw<'a>,
    file_data: Raw<'a>,
    function_response: Object<Answer<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolCall<'a> {
    #[serde(borrow)]
    id: Raw<'a>,
    name: Raw<'a>,
    status: Raw<'a>,
    timestamp: Raw<'a>,
    args: Raw<'a>,
    result: Raw<'a>,
    result_display: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments<'a> {
    #[serde(borrow)]
    file_path: Raw<'a>,
    dir_path: Raw<'a>,
    command: Raw<'a>,
    is_background: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written {
    is_new_file: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer<'a> {
    #[serde(borrow)]
    response: Object<BTreeMap<&'a str, Raw<'a>>>,
}

impl Dialect for Gemini {
    fn read_head(&self, file: &Path, line: &str, head: &mut Head) -> bool {
        let line = json::parse::<Line>(line);
        let Some(line) = line.filter(|line| line.session_id.is_present()) else { return false };
        head.session = line.session_id.word().to_owned();
        head.started_at = line.start_time.time();
        head.is_subagent = line.kind.word() == "subagent";
        head.is_copy = line.origin.word() == CARRIED;
        head.folder = places::folder_of(file).unwrap_or_default();
        // A subagent's file is in a folder that is named for its parent.
        let parent = file.parent().and_then(Path::file_name).filter(|name| *name != "chats");
        if let Some(parent) = parent.filter(|_| head.is_subagent) {
            head.session = parent.to_string_lossy().into_owned();
        }
        true
    }

    fn replay(&self, _: &Path, detail: Detail) -> Box<dyn Replay> {
        Box::new(replay::Log::new(detail))
    }

    fn may_matter(&self, line: &[u8]) -> bool {
        static MESSAGE: LazyLock<Sieve> = LazyLock::new(|| Sieve::new(&["id"]));
        !line.starts_with(b"{\"$") && MESSAGE.finds(line)
    }

    fn read_line(&self, line: &str, _: &Head, _: &mut Calls, emit: Emit) {
        let Some(line) = json::parse::<Line>(line) else { return };
        let (id, at) = (RecordId::of(line.id.word()), line.timestamp.time());
        let is_user = match line.r#type.word() {
            _ if line.id.word().starts_with(CARRIED) => return,
            "user" => true,
            "gemini" => false,
            _ => return,
        };
        let mut say = |index, start: &str, text: Text<'_>| {
            let kind = match start.split_inclusive('>').next() {
                None => return,
                Some(_) if !is_user => EventKind::Reply(text),
                Some("<state_snapshot>") => EventKind::Lifecycle(Lifecycle::Compact),
                Some("<session_context>") => return,
                Some(_) => EventKind::Prompt(text),
            };
            emit(Event::new(id.nth(index), at, kind));
        };
        match &line.content {
            Some(Content::Text(text)) => say(0, text, std::borrow::Cow::from(&**text).into()),
            Some(Content::List(parts)) => {
                // The files that a prompt names with `@` follow it.
                let own = parts.iter().take_while(|it| {
                    !(is_user && it.0.text.word().contains("--- Content from referenced files ---"))
                });
                for (index, Object(part)) in (0..).zip(own) {
                    say(index, part.text.word(), part.text.into());
                }
            }
            None => {}
        }
        for Object(call) in line.tool_calls.iter().flatten() {
            if let Some(used) = use_of(call) {
                // Compaction writes the turns that it keeps again, under new ids. Calls keep theirs.
                let (id, at) = (RecordId::of(call.id.word()), call.timestamp.time().or(at));
                emit(Event::new(id, at, EventKind::Tool(used)));
            }
        }
    }
}

/// None until it has ended.
fn use_of<'a>(tool: &ToolCall<'a>) -> Option<ToolUse<'a>> {
    let mut ending = match tool.status.word() {
        _ if tool.id.word().contains(&format!("{CARRIED}_call_")) => return None,
        "success" => Ending::Succeeded,
        "error" => Ending::Failed,
        "cancelled" => Ending::Interrupted,
        _ => return None,
    };
    let arguments: Arguments = tool.args.parse().unwrap_or_default();
    let mut output = Raw::default();
    let call = match tool.name.word() {
        "read_file" => Call::on(ToolKind::Read, arguments.file_path),
        "glob" | "grep_search" | "search_file_content" | "list_directory" | "read_many_files" => {
            Call::on(ToolKind::Search, arguments.dir_path)
        }
        "replace" => Call::on(ToolKind::Edit, arguments.file_path),
        "write_file" => {
            let change = match tool.result_display.parse() {
                Some(Written { is_new_file: true }) => EditChange::Create,
                Some(_) => EditChange::Modify,
                None => EditChange::Unknown,
            };
            Call { change, ..Call::on(ToolKind::Write, arguments.file_path) }
        }
        "run_shell_command" => {
            let parts: Vec<Part> = tool.result.parse().unwrap_or_default();
            let answer =
                parts.first().and_then(|it| it.function_response.0.response.0.get("output"));
            output = answer.copied().unwrap_or_default();
            ending = match ending {
                Ending::Succeeded if arguments.is_background.is_true() => Ending::Unknown,
                Ending::Succeeded => shell_ending(output.word()),
                other => other,
            };
            Call { folder: arguments.dir_path.owned(), ..Call::shell(arguments.command.owned()) }
        }
        name if name.starts_with("mcp_") => Call::new(ToolKind::Mcp),
        _ => Call::new(ToolKind::Other),
    };
    Some(ToolUse { call, ending, output: output.into() })
}

/// The last lines give the exit code, unless it is 0. They still have their escapes.
fn shell_ending(output: &str) -> Ending {
    let mut last_lines = output.rsplit(r"\n").take(5);
    let is_bad = |line: &str| {
        line.strip_prefix("Exit Code: ").is_some_and(|code| code != "0")
            || line.strip_prefix("Signal: ").is_some_and(|signal| signal != "(none)")
    };
    match output {
        "" => Ending::Unknown,
        _ if last_lines.any(is_bad) => Ending::ExitedBadly,
        _ => Ending::Succeeded,
    }
}
