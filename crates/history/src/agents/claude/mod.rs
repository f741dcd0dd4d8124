//! Claude Code: a chain of records, among many lines of bookkeeping.

mod replay;

use std::path::Path;
use std::sync::LazyLock;

use hangar_api::capture::Site;
use hangar_api::facts::{EditChange, Lifecycle, ToolKind};
use serde::Deserialize;

use crate::event::Emit;
use crate::json::{self, Content, Object, Raw};
use crate::log::{Calls, Dialect, Replay, Sieve};
use crate::stamp::CARRIED;
use crate::{Call, Detail, Ending, Event, EventKind, Head, RecordId, ToolUse};

pub struct Claude;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    subtype: Raw<'a>,
    uuid: Raw<'a>,
    parent_uuid: Raw<'a>,
    logical_parent_uuid: Raw<'a>,
    session_id: Raw<'a>,
    timestamp: Raw<'a>,
    cwd: Raw<'a>,
    version: Raw<'a>,
    is_sidechain: Raw<'a>,
    is_meta: Raw<'a>,
    is_compact_summary: Raw<'a>,
    is_api_error_message: Raw<'a>,
    custom_title: Raw<'a>,
    ai_title: Raw<'a>,
    message: Object<Message<'a>>,
    attachment: Object<Attachment<'a>>,
    tool_use_result: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    content: Option<Content<'a, Object<Block<'a>>>>,
    id: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    text: Raw<'a>,
    id: Raw<'a>,
    name: Raw<'a>,
    input: Raw<'a>,
    tool_use_id: Raw<'a>,
    content: Raw<'a>,
    is_error: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input<'a> {
    #[serde(borrow)]
    file_path: Raw<'a>,
    notebook_path: Raw<'a>,
    path: Raw<'a>,
    command: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    hook_event: Raw<'a>,
    hook_name: Raw<'a>,
    #[serde(rename = "toolUseID")]
    tool_use_id: Raw<'a>,
    content: Raw<'a>,
    prompt: Raw<'a>,
    command_mode: Raw<'a>,
}

/// What a tool reports beside the text that the model gets.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Report<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    interrupted: Raw<'a>,
    background_task_id: Raw<'a>,
}

impl Dialect for Claude {
    fn read_head(&self, _: &Path, line: &str, head: &mut Head) -> bool {
        let Some(record) = json::parse::<Record>(line) else { return false };
        head.started_at = head.started_at.or(record.timestamp.time());
        let Some(folder) = record.cwd.owned() else { return false };
        head.folder = folder.into();
        head.session = record.session_id.word().to_owned();
        head.is_subagent = record.is_sidechain.is_true();
        head.is_copy = record.version.word().starts_with(CARRIED);
        head.version = record.version.owned();
        true
    }

    fn replay(&self, file: &Path, detail: Detail) -> Box<dyn Replay> {
        Box::new(replay::Tree::new(file, detail))
    }

    fn may_matter(&self, line: &[u8]) -> bool {
        static IN_CHAIN: LazyLock<Sieve> = LazyLock::new(|| Sieve::new(&["uuid"]));
        static WANTED: LazyLock<Sieve> =
            LazyLock::new(|| Sieve::new(&["role", "hookEvent", "compact_boundary"]));
        IN_CHAIN.finds(line) && WANTED.finds(line)
    }

    fn read_line(&self, line: &str, _: &Head, calls: &mut Calls, emit: Emit) {
        let Some(mut record) = json::parse::<Record>(line) else { return };
        let version = record.version.word();
        if version.starts_with(CARRIED) {
            return;
        }
        let (id, at) = (RecordId::of(record.uuid.word()), record.timestamp.time());
        let mut give = |id, kind| emit(Event { id, at, version: Some(version), kind });
        let said = match record.r#type.word() {
            // An agent wrote that one, to its helper.
            "user" if record.is_sidechain.is_true() => EventKind::Reply,
            "user" => EventKind::Prompt,
            "assistant" => EventKind::Reply,
            "attachment" if !record.is_sidechain.is_true() => {
                return read_attachment(&record.attachment.0, id, give);
            }
            "system" if record.subtype.word() == "compact_boundary" => {
                return give(id, EventKind::Lifecycle(Lifecycle::Compact));
            }
            _ => return,
        };
        let is_speech = !record.is_meta.is_true() && !record.is_compact_summary.is_true();
        let blocks = match record.message.0.content.take() {
            Some(Content::List(blocks)) => blocks,
            Some(Content::Text(text)) if is_speech => return give(id, said(text.into())),
            _ => return,
        };
        for (index, Object(block)) in (0..).zip(blocks) {
            match block.r#type.word() {
                "text" if is_speech => give(id.nth(index), said(block.text.into())),
                "tool_use" => calls.begin(RecordId::of(block.id.word()), call_of(&block, &record)),
                "tool_result" => {
                    if let Some(call) = calls.finish(RecordId::of(block.tool_use_id.word())) {
                        give(id.nth(index), EventKind::Tool(use_of(call, &block, &record)));
                    }
                }
                _ => {}
            }
        }
    }
}

fn read_attachment<'a>(
    attachment: &Attachment<'a>,
    id: RecordId,
    mut give: impl FnMut(RecordId, EventKind<'a>),
) {
    let site = match (attachment.r#type.word(), attachment.hook_event.word()) {
        ("hook_additional_context", "SessionStart") => Site::Start,
        ("hook_additional_context", "PreToolUse") => Site::Edit,
        ("hook_success", _) if attachment.hook_name.word() == "SessionStart:resume" => {
            // Each hook of the event leaves such a record.
            let event = RecordId::of(attachment.tool_use_id.word());
            return give(event, EventKind::Lifecycle(Lifecycle::Resume));
        }
        _ => return,
    };
    for (index, text) in (0..).zip(attachment.content.parse::<Vec<Raw>>().unwrap_or_default()) {
        give(id.nth(index), EventKind::Hook { site, text: text.into() });
    }
}

fn call_of(block: &Block, record: &Record) -> Call {
    let input: Input = block.input.parse().unwrap_or_default();
    let call = match block.name.word() {
        "Bash" | "PowerShell" => Call::shell(input.command.owned()),
        "Read" => Call::on(ToolKind::Read, input.file_path),
        "Grep" | "Glob" | "LS" => Call::on(ToolKind::Search, input.path),
        "Write" => Call::on(ToolKind::Write, input.file_path),
        "Edit" | "MultiEdit" => Call::on(ToolKind::Edit, input.file_path),
        "NotebookEdit" => Call::on(ToolKind::Notebook, input.notebook_path),
        name if name.starts_with("mcp__") => Call::new(ToolKind::Mcp),
        _ => Call::new(ToolKind::Other),
    };
    Call { folder: record.cwd.owned(), ..call }
}

fn use_of<'a>(mut call: Call, block: &Block<'a>, record: &Record) -> ToolUse<'a> {
    let has_report = matches!(call.tool, ToolKind::Write | ToolKind::Shell);
    let report: Report =
        has_report.then(|| record.tool_use_result.parse()).flatten().unwrap_or_default();
    match report.r#type.word() {
        "create" => call.change = EditChange::Create,
        "update" => call.change = EditChange::Modify,
        _ => {}
    }
    let (is_error, text) = (block.is_error.is_true(), block.content.word());
    let is_interrupted =
        report.interrupted.is_true() || (is_error && text.contains("[Request interrupted by user"));
    let ending = match is_error {
        _ if is_interrupted => Ending::Interrupted,
        true if text.starts_with("Exit code ") => Ending::ExitedBadly,
        true => Ending::Failed,
        false if report.background_task_id.is_present() => Ending::Unknown,
        false => Ending::Succeeded,
    };
    ToolUse { call, ending, output: block.content.into() }
}
