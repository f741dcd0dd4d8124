//! Codex: what the model saw, in `response_item` lines, and what the screen showed, in `event_msg`.
//!
//! Lines with an `ordinal` report each tool's run as an item. In the older dialect, a call and its
//! output have to be put together.

mod items;
mod older;
mod replay;

use std::path::Path;
use std::sync::LazyLock;

use hangar_api::capture::Site;
use hangar_api::facts::Lifecycle;
use serde::Deserialize;

use crate::event::Emit;
use crate::json::{self, Object, Raw, TextPart};
use crate::log::{Calls, Dialect, Replay, Sieve};
use crate::stamp::CARRIED;
use crate::{Detail, Event, EventKind, Head, RecordId};

pub struct Codex;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    timestamp: Raw<'a>,
    ordinal: Raw<'a>,
    payload: Object<Payload<'a>>,
    metadata: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    role: Raw<'a>,
    content: Raw<'a>,
    #[serde(rename = "internal_chat_message_metadata_passthrough")]
    labels: Object<Labels<'a>>,
    message: Raw<'a>,
    item: Object<items::Item<'a>>,
    call_id: Raw<'a>,
    name: Raw<'a>,
    arguments: Raw<'a>,
    input: Raw<'a>,
    output: Raw<'a>,
    changes: Raw<'a>,
    success: Raw<'a>,
    action: Raw<'a>,
    error: Raw<'a>,
    num_turns: Raw<'a>,
    history_base: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Labels<'a> {
    /// One for each part of the content.
    #[serde(borrow)]
    content_item_kinds: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta<'a> {
    #[serde(borrow)]
    id: Raw<'a>,
    /// In a subagent's file, that of the thread at the top.
    session_id: Raw<'a>,
    cwd: Raw<'a>,
    originator: Raw<'a>,
    forked_from_id: Raw<'a>,
    cli_version: Raw<'a>,
    history_mode: Raw<'a>,
    source: Object<Source<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Source<'a> {
    #[serde(borrow)]
    subagent: Raw<'a>,
}

#[derive(Deserialize)]
struct FirstLine<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    timestamp: Raw<'a>,
    payload: Meta<'a>,
}

impl Dialect for Codex {
    fn read_head(&self, _: &Path, line: &str, head: &mut Head) -> bool {
        let first = json::parse::<FirstLine>(line);
        let Some(first) = first.filter(|it| it.r#type.word() == "session_meta") else {
            return false;
        };
        let meta = first.payload;
        head.is_subagent = meta.source.0.subagent.is_present();
        let has_parent = head.is_subagent && meta.session_id.is_present();
        head.session = if has_parent { meta.session_id } else { meta.id }.word().to_owned();
        head.folder = meta.cwd.owned().unwrap_or_default().into();
        head.started_at = first.timestamp.time();
        head.is_fork = meta.forked_from_id.is_present();
        head.is_copy = meta.originator.word() == CARRIED;
        head.is_too_new = !matches!(meta.history_mode.word(), "" | "legacy" | "paginated");
        head.version = meta.cli_version.owned().filter(|_| !head.is_copy);
        true
    }

    fn replay(&self, _: &Path, detail: Detail) -> Box<dyn Replay> {
        Box::new(replay::History::new(detail))
    }

    fn may_matter(&self, line: &[u8]) -> bool {
        /// Codex names a line's type before its payload.
        const TYPE_WITHIN: usize = 200;
        static NUMBERED: LazyLock<Sieve> = LazyLock::new(|| Sieve::new(&["ordinal"]));
        static IDLE: LazyLock<Sieve> = LazyLock::new(|| {
            Sieve::new(&[
                "token_count",
                "token_usage_record",
                "reasoning",
                "turn_context",
                "world_state",
                "additional_tools",
                "thread_settings_applied",
            ])
        });
        static ALSO_AN_ITEM: LazyLock<Sieve> = LazyLock::new(|| {
            Sieve::new(&[
                "custom_tool_call",
                "custom_tool_call_output",
                "function_call",
                "function_call_output",
            ])
        });
        let start = &line[..line.len().min(TYPE_WITHIN)];
        // Up to the payload's second key, so that no word of a short message is taken for a type.
        let payload = memchr::memmem::find(start, b"\"payload\"").unwrap_or_default();
        let types = &start[..memchr::memchr(b',', &start[payload..]).map_or(0, |at| payload + at)];
        !(IDLE.finds(types) || (NUMBERED.finds(types) && ALSO_AN_ITEM.finds(types)))
    }

    fn read_line(&self, text: &str, head: &Head, calls: &mut Calls, emit: Emit) {
        let Some(line) = json::parse::<Line>(text) else { return };
        let (at, payload) = (line.timestamp.time(), &line.payload.0);
        if head.is_copy && at <= head.started_at {
            return;
        }
        let offset = calls.offset();
        let own_id = || RecordId::of(text).nth(offset);
        let mut give = |id, kind: EventKind<'_>| emit(Event::new(id, at, kind));
        match (line.r#type.word(), payload.r#type.word()) {
            // Its `replacement_history` repeats what came before.
            ("compacted", _) => give(own_id(), EventKind::Lifecycle(Lifecycle::Compact)),
            ("response_item", "message") if payload.role.word() == "developer" => {
                for (index, text) in (0..).zip(added_by_hooks(payload)) {
                    let hook = EventKind::Hook { site: Site::AnyHook, text: text.into() };
                    give(own_id().nth(index), hook);
                }
            }
            ("event_msg", "item_completed") => {
                if let Some((id, kind)) = payload.item.0.event() {
                    give(id, kind);
                }
            }
            _ if line.ordinal.is_present() => {}
            ("event_msg", "user_message") => {
                give(own_id(), EventKind::Prompt(payload.message.into()));
            }
            ("event_msg", "agent_message") => {
                give(own_id(), EventKind::Reply(payload.message.into()));
            }
            ("event_msg" | "response_item", _) => older::read_tool(payload, calls, &mut give),
            _ => {}
        }
    }
}

fn added_by_hooks<'a>(message: &Payload<'a>) -> Vec<Raw<'a>> {
    const KIND: &str = "hooks.additional_context";
    let kinds: Vec<Raw> = message.labels.0.content_item_kinds.parse().unwrap_or_default();
    if kinds.iter().all(|kind| kind.word() != KIND) {
        return Vec::new();
    }
    let parts: Vec<Object<TextPart>> = message.content.parse().unwrap_or_default();
    let labelled = kinds.into_iter().zip(parts);
    labelled.filter(|(kind, _)| kind.word() == KIND).map(|(_, part)| part.0.text).collect()
}
