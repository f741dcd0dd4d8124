//! Gemini CLI: a log of messages, in which a repeated id is a newer copy.
//!
//! What a hook adds is recorded like a prompt or a tool's output, so it gives no receipt.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use hangar_api::facts::{EditChange, Lifecycle, ToolKind};
use serde::Deserialize;

use crate::event::Emit;
use crate::json::{self, Content, Object, Raw, TextPart};
use crate::log::{Calls, Dialect, Sieve};
use crate::{Call, Ending, Event, EventKind, Head, LONGEST_RECORD, RecordId, Text, ToolUse};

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
    content: Option<Content<'a, Object<TextPart<'a>>>>,
    tool_calls: Option<Vec<Object<ToolCall<'a>>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolCall<'a> {
    #[serde(borrow)]
    id: Raw<'a>,
    name: Raw<'a>,
    status: Raw<'a>,
    timestamp: Raw<'a>,
    args: Object<Arguments<'a>>,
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResultPart<'a> {
    #[serde(borrow)]
    function_response: Answer<'a>,
}

#[derive(Deserialize)]
struct Answer<'a> {
    #[serde(borrow)]
    response: BTreeMap<&'a str, Raw<'a>>,
}

#[derive(Deserialize)]
struct Registry {
    /// Each folder, and the name of its place in the store.
    projects: BTreeMap<PathBuf, String>,
}

impl Dialect for Gemini {
    fn read_head(&self, file: &Path, line: &str, head: &mut Head) -> bool {
        let line = json::parse::<Line>(line);
        let Some(line) = line.filter(|line| line.session_id.is_present()) else { return false };
        head.session = line.session_id.word().to_owned();
        head.started_at = line.start_time.time();
        head.is_subagent = line.kind.word() == "subagent";
        head.folder = folder_of(file).unwrap_or_default();
        // A subagent's file is in a folder that is named for its parent.
        let parent = file.parent().and_then(Path::file_name).filter(|name| *name != "chats");
        if let Some(parent) = parent.filter(|_| head.is_subagent) {
            head.session = parent.to_string_lossy().into_owned();
        }
        true
    }

    fn may_matter(&self, line: &[u8]) -> bool {
        static MESSAGE: LazyLock<Sieve> = LazyLock::new(|| Sieve::new(&["id"]));
        !line.starts_with(b"{\"$") && MESSAGE.finds(line)
    }

    fn read_line(&self, line: &str, _: &Head, _: &mut Calls, emit: Emit) {
        let Some(line) = json::parse::<Line>(line) else { return };
        let (id, at) = (RecordId::of(line.id.word()), line.timestamp.time());
        let is_user = match line.r#type.word() {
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
                for (index, Object(part)) in (0..).zip(parts) {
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
        "success" => Ending::Succeeded,
        "error" => Ending::Failed,
        "cancelled" => Ending::Interrupted,
        _ => return None,
    };
    let arguments = &tool.args.0;
    let on = |kind, path: Raw| Call { paths: Vec::from_iter(path.owned()), ..Call::new(kind) };
    let mut output = Raw::default();
    let call = match tool.name.word() {
        "read_file" => on(ToolKind::Read, arguments.file_path),
        "glob" | "grep_search" | "search_file_content" | "list_directory" | "read_many_files" => {
            on(ToolKind::Search, arguments.dir_path)
        }
        "replace" => on(ToolKind::Edit, arguments.file_path),
        "write_file" => {
            let change = match tool.result_display.parse() {
                Some(Written { is_new_file: true }) => EditChange::Create,
                Some(_) => EditChange::Modify,
                None => EditChange::Unknown,
            };
            Call { change, ..on(ToolKind::Write, arguments.file_path) }
        }
        "run_shell_command" => {
            let parts: Vec<ResultPart> = tool.result.parse().unwrap_or_default();
            let answer = parts.first().and_then(|it| it.function_response.response.get("output"));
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

/// A transcript names its folder only by a hash.
fn folder_of(file: &Path) -> Option<PathBuf> {
    let place = file.ancestors().find(|folder| folder.ends_with("chats"))?.parent()?;
    let registered = || {
        let registry = small_text(&place.parent()?.with_file_name("projects.json"))?;
        let Registry { projects } = serde_json::from_str(&registry).ok()?;
        projects.into_iter().find(|(_, name)| place.ends_with(name)).map(|(folder, _)| folder)
    };
    small_text(&place.join(".project_root")).map(|root| root.trim().into()).or_else(registered)
}

fn small_text(path: &Path) -> Option<String> {
    let mut text = String::new();
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    file.take(LONGEST_RECORD as u64).read_to_string(&mut text).ok()?;
    Some(text)
}
