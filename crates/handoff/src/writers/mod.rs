//! Writes a conversation into an agent's store, as a new one of its own.

mod claude;
mod codex;
mod gemini;
mod opencode;

use std::path::{Path, PathBuf};

use hangar_api::programs::AgentProgram;
use hangar_history::{Step, Stores, stamp};
use jiff::Timestamp;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::Error;

/// The strictest of the vendors' limits.
const LONGEST_TOOL_NAME: usize = 64;

/// What every vendor's API accepts: no empty text, and each call followed by its result.
pub struct Copy {
    title: String,
    /// With links resolved, as an agent sees its working folder.
    folder: PathBuf,
    messages: Vec<Message>,
    /// Gemini CLI deletes old conversations, so every turn is dated now.
    now: Timestamp,
    seed: [u8; 16],
}

enum Message {
    User(String),
    Assistant(String),
    Call(Call),
}

struct Call {
    id: String,
    name: String,
    input: Map<String, Value>,
    output: String,
    failed: bool,
}

impl Copy {
    pub fn new(
        title: &str,
        folder: &Path,
        preface: String,
        steps: Vec<Step>,
    ) -> Result<Self, Error> {
        let unwritable = |cause| Error::Unwritable { path: folder.to_owned(), cause };
        let mut seed = [0; 16];
        getrandom::fill(&mut seed)
            .map_err(|it| unwritable(std::io::Error::other(it.to_string())))?;
        let folder = dunce::canonicalize(folder).map_err(unwritable)?;
        let messages = vec![Message::User(preface)];
        let mut copy =
            Self { title: title.to_owned(), folder, messages, now: Timestamp::now(), seed };
        for (index, step) in steps.into_iter().enumerate() {
            copy.messages.push(match step {
                Step::Prompt { text } => Message::User(text),
                Step::Summary { text } => Message::User(format!("{}{text}", stamp::SUMMARY)),
                Step::Reply { text } => Message::Assistant(text),
                Step::Tool(tool) => Message::Call(Call {
                    id: format!(
                        "{}_call_{:.20}",
                        stamp::CARRIED,
                        hex::encode(copy.random("call", index))
                    ),
                    name: tool_name(&tool.name),
                    input: tool.input,
                    failed: tool.failed || tool.output.is_none(),
                    output: match tool.output {
                        None => "[Interrupted: no result was recorded]".to_owned(),
                        Some(output) if output.trim().is_empty() => "[No output]".to_owned(),
                        Some(output) => output,
                    },
                }),
            });
        }
        Ok(copy)
    }

    /// Another for each purpose and index, and for each copy.
    fn random(&self, purpose: &str, index: usize) -> [u8; 16] {
        let hash = Sha256::new().chain_update(self.seed).chain_update(purpose);
        let hash = hash.chain_update(index.to_le_bytes()).finalize();
        std::array::from_fn(|at| hash[at])
    }

    fn uuid(&self, purpose: &str, index: usize) -> String {
        uuid::Builder::from_random_bytes(self.random(purpose, index)).into_uuid().to_string()
    }

    fn time(&self) -> String {
        format!("{:.3}", self.now)
    }

    fn folder_text(&self) -> String {
        self.folder.to_string_lossy().into_owned()
    }
}

/// Returns the new conversation's id.
pub fn write(agent: AgentProgram, stores: &Stores, copy: &Copy) -> Result<String, Error> {
    let write = match agent {
        AgentProgram::ClaudeCode => claude::write,
        AgentProgram::Codex => codex::write,
        AgentProgram::Gemini => gemini::write,
        AgentProgram::Opencode => opencode::write,
    };
    write(&stores.place(agent), copy)
}

fn tool_name(name: &str) -> String {
    let lead = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "tool_" };
    let plain = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    lead.chars().chain(plain).take(LONGEST_TOOL_NAME).collect()
}
