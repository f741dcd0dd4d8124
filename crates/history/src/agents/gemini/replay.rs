//! Replays Gemini CLI's log, but keeps the turns that a compaction takes out of it.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Line, Part, ToolCall};
use crate::conversation::{Piece, speaks_of_limit};
use crate::json::{self, Content, Object, Raw};
use crate::log::Replay;
use crate::stamp::SAID;
use crate::{Conversation, Detail, RecordId, Step, Tool};

pub struct Log {
    detail: Detail,
    messages: Vec<Message>,
    by_id: HashMap<RecordId, usize>,
    /// A summary whose compaction has yet to remove what it replaces.
    compacting: Option<usize>,
    has_prompt: bool,
    found: Conversation,
}

struct Message {
    id: RecordId,
    is_users: bool,
    said: Piece,
    calls: Piece,
    fate: Fate,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Live,
    Abandoned,
    /// A compaction wrote it again, or made it up.
    Repeat,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Patch<'a> {
    #[serde(borrow)]
    updates: Vec<Object<Line<'a>>>,
    remove_ids: Vec<Raw<'a>>,
}

impl Log {
    pub fn new(detail: Detail) -> Self {
        Self {
            detail,
            messages: Vec::new(),
            by_id: HashMap::new(),
            compacting: None,
            has_prompt: false,
            found: Conversation::default(),
        }
    }

    fn put(&mut self, line: &Line) {
        let (id, kind) = (RecordId::of(line.id.word()), line.r#type.word());
        let known = self.by_id.get(&id).copied();
        match kind {
            "user" | "gemini" => self.found.ended_on_limit &= kind == "user",
            "error" | "info" | "warning" => {
                let texts = said(line, false).steps;
                let mut texts = texts.iter().filter_map(Step::speech);
                return self.found.ended_on_limit |= texts.any(speaks_of_limit);
            }
            // An update gives only what changed.
            "" if known.is_some() => {}
            _ => return self.found.left_behind.unknown_records += 1,
        }
        let at = known.unwrap_or_else(|| {
            let (said, calls, is_users) = (Piece::default(), Piece::default(), kind == "user");
            self.messages.push(Message { id, is_users, said, calls, fate: Fate::Live });
            self.messages.len() - 1
        });
        self.by_id.insert(id, at);
        let message = &mut self.messages[at];
        if line.content.is_some() {
            let reasoning = message.said.reasoning;
            message.said = said(line, message.is_users);
            message.said.reasoning = message.said.reasoning.max(reasoning);
        }
        if let Some(calls) = line.tool_calls.as_ref().filter(|_| !kind.is_empty()) {
            message.calls = Piece::default();
            calls.iter().for_each(|call| read_call(&call.0, self.detail, &mut message.calls));
        }
        self.has_prompt |= !message.said.steps.is_empty();
        if known.is_none() && matches!(message.said.steps[..], [Step::Summary { .. }]) {
            self.compacting = Some(at);
        }
    }

    /// What `is_removed` picks is gone, unless a compaction removes it.
    fn remove(&mut self, is_removed: impl Fn(RecordId) -> bool) {
        let live = |message: &&mut Message| message.fate == Fate::Live;
        match self.compacting.take() {
            Some(summary) if self.messages[..summary].iter().any(|it| is_removed(it.id)) => {
                self.messages[summary + 1..].iter_mut().for_each(|it| it.fate = Fate::Repeat);
            }
            _ => {
                let removed = self.messages.iter_mut().filter(live).filter(|it| is_removed(it.id));
                removed.for_each(|it| it.fate = Fate::Abandoned);
            }
        }
    }

    fn replace(&mut self, messages: &[Object<Line>]) {
        messages.iter().for_each(|message| self.put(&message.0));
        let kept: HashSet<_> = messages.iter().map(|it| RecordId::of(it.0.id.word())).collect();
        let is_summary = |it: &Message| matches!(it.said.steps[..], [Step::Summary { .. }]);
        let is_compacted = self.messages.iter().any(|it| is_summary(it) && kept.contains(&it.id));
        if self.compacting.is_some() || !is_compacted {
            self.remove(|id| !kept.contains(&id));
        }
    }
}

impl Replay for Log {
    fn take(&mut self, line: &str) -> bool {
        let Some(line) = json::parse::<Line>(line) else { return false };
        if line.id.is_present() {
            self.put(&line);
        }
        let set: Line = line.set.parse().unwrap_or_default();
        for header in [&line, &set] {
            self.found.title = header.summary.owned().or(self.found.title.take());
            header.messages.parse::<Vec<_>>().inspect(|messages| self.replace(messages));
        }
        let Patch { updates, remove_ids } = line.patch.parse().unwrap_or_default();
        for Object(update) in &updates {
            if self.by_id.contains_key(&RecordId::of(update.id.word())) {
                self.put(update);
            }
        }
        if !remove_ids.is_empty() {
            let removed: HashSet<_> = remove_ids.iter().map(|id| RecordId::of(id.word())).collect();
            self.remove(|id| removed.contains(&id));
        }
        if line.rewind_to.is_present()
            && let Some(&first) = self.by_id.get(&RecordId::of(line.rewind_to.word()))
        {
            let rewound = self.messages[first..].iter_mut().filter(|it| it.fate == Fate::Live);
            rewound.for_each(|message| message.fate = Fate::Abandoned);
        }
        true
    }

    fn has_prompt(&self) -> bool {
        self.has_prompt
    }

    fn finish(self: Box<Self>) -> Conversation {
        let Self { mut messages, mut found, .. } = *self;
        // It takes back a prompt that the vendor refused, which is the very one to go on from.
        let mut spoken = messages
            .iter_mut()
            .filter(|it| !it.said.steps.is_empty() || !it.calls.steps.is_empty());
        if let Some(last) =
            spoken.next_back().filter(|it| it.is_users && it.fate == Fate::Abandoned)
        {
            last.fate = Fate::Live;
        }
        for Message { said, calls, fate, .. } in messages {
            match fate {
                Fate::Live => [said, calls].into_iter().for_each(|piece| found.add(piece)),
                Fate::Abandoned if said.steps.is_empty() => found.abandon(&calls),
                Fate::Abandoned => found.abandon(&said),
                Fate::Repeat => {}
            }
        }
        found
    }
}

fn said(line: &Line, is_users: bool) -> Piece {
    let thoughts: Vec<IgnoredAny> = line.thoughts.parse().unwrap_or_default();
    let mut piece = Piece { reasoning: thoughts.len() as u32, ..Piece::default() };
    let step = |text: &str| match is_users {
        true => from_user(text),
        false => Step::reply(text)
            .filter(|_| !text.starts_with("[The previous response was interrupted")),
    };
    match &line.content {
        Some(Content::Text(text)) => piece.steps.extend(step(text)),
        Some(Content::List(parts)) => {
            for Object(part) in parts {
                piece.images += u32::from(part.is_file());
                match part.thought.is_true() {
                    true => piece.reasoning = piece.reasoning.max(1),
                    false => piece.steps.extend(part.text.string().and_then(|it| step(&it))),
                }
            }
        }
        None => {}
    }
    piece
}

fn from_user(text: &str) -> Option<Step> {
    let text = without_hooks(text);
    if text.starts_with("<session_context>") {
        return None;
    }
    match text.starts_with("<state_snapshot>") {
        true => Step::summary(&text),
        false => Step::from_user(text.strip_prefix(SAID).unwrap_or(&text)),
    }
}

/// The target's own hooks deliver its memory as it stands by then.
fn without_hooks(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("<hook_context>")
        && let Some((_, after)) = after.split_once("</hook_context>")
    {
        kept.push_str(before.trim_end());
        rest = if kept.is_empty() { after.trim_start() } else { after };
    }
    kept + rest
}

fn read_call(call: &ToolCall, detail: Detail, piece: &mut Piece) {
    let mut tool = Tool::called(call.name, call.args.source(), detail);
    tool.failed = matches!(call.status.word(), "error" | "cancelled");
    let parts = (detail == Detail::Everything).then(|| call.result.parse::<Vec<Object<Part>>>());
    for Object(part) in parts.flatten().unwrap_or_default() {
        piece.images += u32::from(part.is_file());
        let response = &part.function_response.0.response.0;
        let given = response.get("output").or(response.get("error")).unwrap_or(&part.text);
        if given.is_present() {
            let text = given.string().unwrap_or(given.source().into());
            piece.offloaded_outputs += u32::from(text.contains("For full output see: "));
            tool.output.get_or_insert_default().push_str(&without_hooks(&text));
        }
    }
    if call.status.word() == "success" {
        tool.output.get_or_insert_default();
    }
    piece.steps.push(Step::Tool(tool));
}

impl Part<'_> {
    fn is_file(&self) -> bool {
        self.inline_data.is_present() || self.file_data.is_present()
    }
}
