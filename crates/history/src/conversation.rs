//! A whole conversation, alike for every agent.

use hangar_api::handoff::LeftBehind;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::json::Raw;

/// Deeper than any tool's arguments, and far from where a JSON reader gives up.
const DEEPEST_INPUT: usize = 32;

/// Its live branch, without what the agent or a hook added by itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Conversation {
    /// The one that it was given, if any.
    pub title: Option<String>,
    pub steps: Vec<Step>,
    pub left_behind: LeftBehind,
    pub ended_on_limit: bool,
    /// Whether its last record was still being written.
    pub is_unfinished: bool,
    /// Whether it goes on from turns that another transcript holds.
    pub is_fork: bool,
}

/// This is also how a bundle stores it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Step {
    Prompt {
        text: String,
    },
    Reply {
        text: String,
    },
    /// A call holds its result, so that no copy can part the two.
    Tool(Tool),
    /// Of what came before it.
    Summary {
        text: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub input: Map<String, Value>,
    /// None if it never ended.
    pub output: Option<String>,
    pub failed: bool,
}

/// How much of a conversation to decode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Tools are named, without their input and output.
    Speech,
    Everything,
}

impl Step {
    /// What was said in it.
    pub fn speech(&self) -> Option<&str> {
        match self {
            Self::Prompt { text } | Self::Reply { text } | Self::Summary { text } => Some(text),
            Self::Tool(_) => None,
        }
    }

    pub fn is_prompt(&self) -> bool {
        matches!(self, Self::Prompt { .. })
    }

    /// What stands in the user's role. None if it is blank, or is a copy's own first turn.
    pub(crate) fn from_user(text: &str) -> Option<Self> {
        if let Some(summary) = text.strip_prefix(crate::stamp::SUMMARY) {
            return Self::summary(summary);
        }
        let is_said = !text.trim().is_empty() && crate::stamp::title_in_preface(text).is_none();
        is_said.then(|| Self::Prompt { text: text.to_owned() })
    }

    pub(crate) fn reply(text: &str) -> Option<Self> {
        (!text.trim().is_empty()).then(|| Self::Reply { text: text.to_owned() })
    }

    pub(crate) fn summary(text: &str) -> Option<Self> {
        (!text.trim().is_empty()).then(|| Self::Summary { text: text.trim().to_owned() })
    }
}

impl Tool {
    /// `input` is JSON, or a script.
    pub(crate) fn called(name: Raw, input: &str, detail: Detail) -> Self {
        let input = match detail {
            Detail::Speech => Map::new(),
            Detail::Everything => arguments(input),
        };
        Self { name: name.owned().unwrap_or_default(), input, output: None, failed: false }
    }
}

/// Every vendor wants an object.
fn arguments(input: &str) -> Map<String, Value> {
    let wrapped = |value| Map::from_iter([("input".to_owned(), value)]);
    match serde_json::from_str(input) {
        Ok(value) if depth(&value) > DEEPEST_INPUT => wrapped(input.into()),
        Ok(Value::Object(fields)) => fields,
        Ok(Value::Null) => Map::new(),
        Ok(other) => wrapped(other),
        Err(_) if input.is_empty() => Map::new(),
        Err(_) => wrapped(input.into()),
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// One message's share of a conversation, kept apart until it is known to be on the live branch.
#[derive(Debug, Default)]
pub(crate) struct Piece {
    pub steps: Vec<Step>,
    pub reasoning: u32,
    pub images: u32,
    pub offloaded_outputs: u32,
    pub unknown: u32,
    pub title: Option<String>,
}

impl Conversation {
    pub(crate) fn add(&mut self, piece: Piece) {
        let left = &mut self.left_behind;
        left.reasoning += piece.reasoning;
        left.images += piece.images;
        left.offloaded_outputs += piece.offloaded_outputs;
        left.unknown_records += piece.unknown;
        for step in &piece.steps {
            left.subagent_runs += u32::from(matches!(step, Step::Tool(it) if starts_subagent(it)));
        }
        self.steps.extend(piece.steps);
        self.title = self.title.take().or(piece.title);
    }

    pub(crate) fn abandon(&mut self, piece: &Piece) {
        self.left_behind.abandoned_messages += u32::from(!piece.steps.is_empty());
    }
}

fn starts_subagent(tool: &Tool) -> bool {
    const NAMES: [&str; 6] =
        ["Task", "Agent", "task", "spawn_agent", "invoke_agent", "delegate_to_agent"];
    NAMES.contains(&tool.name.as_str())
}

/// Whether an agent's error message tells of a quota.
pub(crate) fn speaks_of_limit(error: &str) -> bool {
    const WORDS: [&str; 9] = [
        "usage limit",
        "usage_limit",
        "rate limit",
        "rate_limit",
        "hit your",
        "quota",
        "resource_exhausted",
        "credit balance",
        "statuscode\":429",
    ];
    let error = error.to_ascii_lowercase();
    WORDS.iter().any(|word| error.contains(word))
}
