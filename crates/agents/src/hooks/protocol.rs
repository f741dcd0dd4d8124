//! What an agent tells a hook, and how the hook answers. OpenCode's plugin speaks as the others do.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use hangar_api::hooks::HookEvent;
use hangar_api::programs::AgentProgram;
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::Verb;

/// An event that no agent has. A hook does nothing for it but print the answer.
pub(super) const PROBE_EVENT: &str = "HangarProbe";
pub const PROBE_ANSWER: &str = r#"{"hangar":"ready"}"#;

pub(super) const SESSION_START: &str = "SessionStart";
pub(super) const BEFORE_PROMPT: &str = "BeforeAgent";
pub(super) const BEFORE_COMPACTION: &str = "PreCompress";
pub(super) const BEFORE_MODEL: &str = "BeforeModel";

/// An edit's message holds the whole file.
const MOST_BYTES: u64 = 64 << 20;
const MOST_FILES: usize = 50;
const BOM: &[u8] = "\u{feff}".as_bytes();
/// The lines of a patch that name a file.
const PATCH_HEADINGS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

#[derive(Debug, Default, Deserialize)]
pub struct Message {
    pub session_id: Option<String>,
    /// Set in a subagent.
    pub agent_id: Option<String>,
    pub cwd: Option<PathBuf>,
    pub transcript_path: Option<PathBuf>,
    hook_event_name: Option<String>,
    source: Option<String>,
    tool_input: Option<ToolInput>,
    llm_request: Option<Box<RawValue>>,
}

#[derive(Debug, Deserialize)]
struct ToolInput {
    file_path: Option<PathBuf>,
    notebook_path: Option<PathBuf>,
    /// A patch.
    command: Option<String>,
}

/// Gemini CLI's start hook runs at three moments. Text at the first would cost a later resume its
/// prompt, so it waits for the second. An automatic compaction shows only at the third.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// Or a compaction that the owner asked for.
    SessionStart,
    BeforePrompt,
    BeforeModel,
}

impl Message {
    /// Returns at the closing brace, since `input` may never end.
    pub fn read(mut input: impl BufRead) -> io::Result<Self> {
        // PowerShell puts one in front of what it passes on.
        if input.fill_buf()?.starts_with(BOM) {
            input.consume(BOM.len());
        }
        let mut json = serde_json::Deserializer::from_reader(Read::take(input, MOST_BYTES));
        Ok(Self::deserialize(&mut json)?)
    }

    pub fn is_probe(&self) -> bool {
        self.hook_event_name.as_deref() == Some(PROBE_EVENT)
    }

    /// None for an agent that takes its text at once.
    pub fn moment(&self, agent: AgentProgram) -> Option<Moment> {
        (agent == AgentProgram::Gemini).then_some(match self.hook_event_name.as_deref() {
            Some(SESSION_START | BEFORE_COMPACTION) => Moment::SessionStart,
            Some(BEFORE_MODEL) => Moment::BeforeModel,
            _ => Moment::BeforePrompt,
        })
    }

    pub fn start_event(&self) -> HookEvent {
        if self.hook_event_name.as_deref() == Some(BEFORE_COMPACTION) {
            return HookEvent::Compact;
        }
        match self.source.as_deref() {
            Some("resume" | "fork") => HookEvent::Resume,
            Some("clear") => HookEvent::Clear,
            Some("compact") => HookEvent::Compact,
            _ => HookEvent::Start,
        }
    }

    /// Whether the request that the model is about to get holds `words`, which JSON must not escape.
    pub fn shows_model(&self, words: &str) -> Option<bool> {
        Some(self.llm_request.as_ref()?.get().contains(words))
    }

    /// As the agent named them, so perhaps relative to its folder.
    pub fn edited_files(&self) -> Vec<PathBuf> {
        let Some(input) = &self.tool_input else { return Vec::new() };
        let patched = input.command.iter().flat_map(|patch| patch.lines()).filter_map(|line| {
            PATCH_HEADINGS
                .iter()
                .find_map(|heading| Some(line.strip_prefix(heading)?.trim().into()))
        });
        let named = input.file_path.iter().chain(&input.notebook_path).cloned();
        named.chain(patched).take(MOST_FILES).collect()
    }
}

/// The line that adds `text` to the agent's context.
pub fn answer(agent: AgentProgram, verb: Verb, text: &str) -> String {
    let event = match (agent, verb) {
        (AgentProgram::Gemini, Verb::Edit) => "AfterTool",
        (AgentProgram::Gemini, _) => BEFORE_PROMPT,
        (_, Verb::Edit) => "PreToolUse",
        _ => SESSION_START,
    };
    let json =
        json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } });
    // In ASCII, which no console's code page can change on the way.
    let mut line = String::new();
    for unit in json.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => line.push(byte.into()),
            _ => line += &format!("\\u{unit:04x}"),
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_read_no_further_than_its_end() {
        let text = "\u{feff} {\"source\": \"compact\", \"prompt\": \"\\ud800\", \"cwd\": null}";
        let endless = text.as_bytes().chain(io::BufReader::new(io::repeat(b' ')));
        assert_eq!(Message::read(endless).unwrap().start_event(), HookEvent::Compact);
        for garbage in ["", "null", "{\"cwd\": 1}", "{\"cwd\": \"/a", &"[".repeat(100_000)] {
            assert!(Message::read(garbage.as_bytes()).is_err(), "{garbage:.20}");
        }
    }

    #[test]
    fn a_patch_names_each_of_its_files() {
        let patch = "*** Begin Patch\r\n*** Update File: src/a b.rs\r\n*** Move to: src/c.rs\n\
                     +*** Add File: quoted\n*** Delete File: /abs/d\n*** End Patch";
        let message = json!({ "tool_input": { "command": patch } }).to_string();
        let files = Message::read(message.as_bytes()).unwrap().edited_files();
        assert_eq!(files, ["src/a b.rs", "src/c.rs", "/abs/d"].map(PathBuf::from));
    }

    #[test]
    fn an_answer_is_ascii_and_holds_the_text_unchanged() {
        let text = "a \"é\" <b>\n\t🦀 \\u0041";
        let line = answer(AgentProgram::Codex, Verb::Edit, text);
        let read: serde_json::Value = serde_json::from_str(&line).unwrap();
        assert!(line.is_ascii() && read["hookSpecificOutput"]["additionalContext"] == text);
    }
}
