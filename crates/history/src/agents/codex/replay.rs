//! A Codex conversation, from the lines that its model saw. They are alike in both dialects.

use std::collections::HashMap;

use serde::Deserialize;

use super::{Line, Payload};
use crate::conversation::{Piece, speaks_of_limit};
use crate::json::{self, Content, Object, Raw};
use crate::log::Replay;
use crate::{Conversation, Detail, RecordId, Step, Tool};

/// How what the program adds in the user's role begins, where a line does not label its parts.
const OWN_OPENINGS: [&str; 8] = [
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<turn_aborted>",
    "<subagent_notification>",
    "<skill>",
    "<image",
    "</image>",
];

pub struct History {
    detail: Detail,
    pieces: Vec<Piece>,
    /// Each call's piece.
    calls: HashMap<RecordId, usize>,
    has_prompt: bool,
    found: Conversation,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Part<'a> {
    #[serde(borrow)]
    r#type: Raw<'a>,
    text: Raw<'a>,
}

#[derive(Deserialize)]
struct Metadata {
    compaction_output: bool,
}

impl History {
    pub fn new(detail: Detail) -> Self {
        let found = Conversation::default();
        Self { detail, pieces: Vec::new(), calls: HashMap::new(), has_prompt: false, found }
    }

    fn read_item(&mut self, item: &Payload, piece: &mut Piece) {
        match item.r#type.word() {
            "message" => read_message(item, piece),
            "reasoning" => piece.reasoning += 1,
            "function_call" | "custom_tool_call" | "local_shell_call" => {
                let script = || item.arguments.string().or_else(|| item.input.string());
                let input = (self.detail == Detail::Everything).then(script).flatten();
                let input = input.unwrap_or(item.action.source().into());
                let mut tool = Tool::called(item.name, &input, self.detail);
                if tool.name.is_empty() {
                    tool.name = "shell".to_owned();
                }
                self.calls.insert(RecordId::of(item.call_id.word()), self.pieces.len());
                piece.steps.push(Step::Tool(tool));
            }
            "function_call_output" | "custom_tool_call_output" => self.read_output(item),
            "image_generation_call" => piece.images += 1,
            "additional_tools" | "ghost_snapshot" | "tool_search_call" | "tool_search_output" => {}
            _ => piece.unknown += 1,
        }
    }

    fn read_output(&mut self, item: &Payload) {
        let call = self.calls.remove(&RecordId::of(item.call_id.word()));
        let piece = call.filter(|_| self.detail == Detail::Everything);
        let Some(piece) = piece.and_then(|at| self.pieces.get_mut(at)) else { return };
        let output = match item.output.parse::<Content<Object<Part>>>() {
            Some(Content::Text(text)) => text.into_owned(),
            Some(Content::List(parts)) => {
                let images = parts.iter().filter(|it| it.0.r#type.word() == "input_image");
                piece.images += images.count() as u32;
                Vec::from_iter(parts.iter().filter_map(|it| it.0.text.string())).join("\n")
            }
            None => item.output.source().to_owned(),
        };
        if let Some(Step::Tool(tool)) = piece.steps.first_mut() {
            tool.output = Some(output);
        }
    }

    fn roll_back(&mut self, prompts: usize) {
        let starts = self.pieces.iter().enumerate().rev();
        let starts = starts.filter(|(_, piece)| piece.steps.iter().any(Step::is_prompt));
        if let Some((first, _)) = starts.take(prompts).last() {
            self.pieces.drain(first..).for_each(|piece| self.found.abandon(&piece));
            self.calls.clear();
        }
    }
}

impl Replay for History {
    fn take(&mut self, text: &str) -> bool {
        let Some(line) = json::parse::<Line>(text) else { return false };
        let (payload, mut piece) = (&line.payload.0, Piece::default());
        let is_summary = || line.metadata.parse().is_some_and(|it: Metadata| it.compaction_output);
        match (line.r#type.word(), payload.r#type.word()) {
            ("session_meta", _) => self.found.is_fork |= payload.history_base.is_present(),
            // The `compacted` line repeats it.
            ("response_item", _) if is_summary() => {}
            ("response_item", _) => self.read_item(payload, &mut piece),
            // The vendor's own service leaves it blank: its summary is encrypted.
            ("compacted", _) => {
                piece.steps.extend(Step::summary(&payload.message.string().unwrap_or_default()));
            }
            ("event_msg", "thread_rolled_back") => {
                self.roll_back(payload.num_turns.parse().unwrap_or_default());
            }
            ("event_msg", "error") => self.found.ended_on_limit = speaks_of_limit(text),
            ("event_msg", _) if payload.error.is_present() => {
                self.found.ended_on_limit = speaks_of_limit(payload.error.source());
            }
            _ => {}
        }
        self.has_prompt |= !piece.steps.is_empty();
        self.found.ended_on_limit &= piece.steps.iter().all(Step::is_prompt);
        self.pieces.push(piece);
        true
    }

    fn has_prompt(&self) -> bool {
        self.has_prompt
    }

    fn finish(self: Box<Self>) -> Conversation {
        let Self { pieces, mut found, .. } = *self;
        pieces.into_iter().for_each(|piece| found.add(piece));
        found
    }
}

fn read_message(message: &Payload, piece: &mut Piece) {
    let role = message.role.word();
    if !matches!(role, "user" | "assistant") {
        return;
    }
    let kinds: Vec<Raw> = message.labels.0.content_item_kinds.parse().unwrap_or_default();
    let parts: Vec<Object<Part>> = message.content.parse().unwrap_or_default();
    for (index, Object(part)) in parts.into_iter().enumerate() {
        let is_labelled_own = kinds
            .get(index)
            .is_some_and(|kind| !kind.word().starts_with("user.") && kind.word() != "unknown");
        if role == "user" && is_labelled_own {
            continue;
        }
        match part.text.string() {
            Some(text) if role == "assistant" => piece.steps.extend(Step::reply(&text)),
            Some(text) if OWN_OPENINGS.iter().any(|opening| text.starts_with(opening)) => {}
            Some(text) => {
                // Its files have no other place for a title.
                piece.title = crate::stamp::title_in_preface(&text).map(str::to_owned);
                piece.steps.extend(Step::from_user(&text));
            }
            None if part.r#type.word().starts_with("input_") => piece.images += 1,
            None => piece.unknown += 1,
        }
    }
}
