//! Writes conversations into a home folder as each coding agent records them.

#![expect(clippy::unwrap_used, reason = "a panic is how this code fails a test")]

mod claude;
mod codex;
mod gemini;
mod opencode;

pub use opencode::SCHEMA as OPENCODE_TABLES;

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Claude,
    Codex,
    /// Without ordinals and items.
    OlderCodex,
    Gemini,
    Opencode,
}

impl Format {
    pub const ALL: [Self; 5] =
        [Self::Claude, Self::Codex, Self::OlderCodex, Self::Gemini, Self::Opencode];

    /// As the API names it.
    pub fn agent(self) -> &'static str {
        match self {
            Self::Claude => "claude-code",
            Self::Codex | Self::OlderCodex => "codex",
            Self::Gemini => "gemini",
            Self::Opencode => "opencode",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Step<'a> {
    Prompt(&'a str),
    Reply(&'a str),
    /// What the start hook added.
    Hook(&'a str),
    /// Creates a file, after which the edit hook may add something.
    Create {
        path: &'a str,
        text: &'a str,
        hook: Option<&'a str>,
    },
    Shell {
        command: &'a str,
        output: &'a str,
        code: i32,
    },
    /// With text that the summary repeats.
    Compact(&'a str),
    /// The agent's bookkeeping, which repeats this text.
    Echo(&'a str),
    /// The vendor refuses to answer.
    UsageLimit,
}

pub struct Recorder {
    pub format: Format,
    pub session: String,
    pub file: PathBuf,
    /// The time of the next records. None is the present.
    pub clock: Option<Timestamp>,
    folder: PathBuf,
    parent: Option<String>,
    records: u64,
    database: Option<rusqlite::Connection>,
}

impl Recorder {
    /// Nothing is written before the first step.
    pub fn new(format: Format, home: &Path, session: &str, folder: &Path) -> Self {
        let file = match format {
            Format::Claude => format!(".claude/projects/-code/{session}.jsonl"),
            Format::Codex | Format::OlderCodex => {
                format!(".codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-{session}.jsonl")
            }
            Format::Gemini => {
                let place = folder.file_name().unwrap().display();
                format!(".gemini/tmp/{place}/chats/session-2026-01-02T03-04-{session:.8}.jsonl")
            }
            Format::Opencode => ".local/share/opencode/opencode.db".to_owned(),
        };
        Self {
            format,
            session: session.to_owned(),
            file: home.join(file),
            clock: None,
            folder: folder.to_owned(),
            parent: None,
            records: 0,
            database: None,
        }
    }

    /// Makes it the conversation of a subagent that `parent` started.
    pub fn under(mut self, parent: &str) -> Self {
        if matches!(self.format, Format::Claude | Format::Gemini) {
            self.file = self.file.with_file_name(parent).join(self.file.file_name().unwrap());
        }
        Self { parent: Some(parent.to_owned()), ..self }
    }

    pub fn play(&mut self, steps: &[Step]) -> &mut Self {
        fs::create_dir_all(self.file.parent().unwrap()).unwrap();
        for &step in steps {
            match self.format {
                Format::Claude => claude::play(self, step),
                Format::Codex | Format::OlderCodex => codex::play(self, step),
                Format::Gemini => gemini::play(self, step),
                Format::Opencode => opencode::play(self, step),
            }
        }
        self
    }

    /// Adds bytes to its file, as they are.
    pub fn append(&self, bytes: &[u8]) {
        let file = OpenOptions::new().create(true).append(true).open(&self.file);
        file.unwrap().write_all(bytes).unwrap();
    }

    /// With its keys in this order, since readers sieve by how a line starts.
    fn line(&mut self, fields: &[(&str, Value)]) {
        let fields: Vec<_> =
            fields.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
        self.raw_line(&format!("{{{}}}", fields.join(",")));
    }

    fn raw_line(&mut self, line: &str) {
        self.append(format!("{line}\n").as_bytes());
        self.records += 1;
    }

    fn now(&self) -> Timestamp {
        self.clock.unwrap_or_else(Timestamp::now)
    }

    fn time(&self) -> Value {
        format!("{:.3}", self.now()).into()
    }

    fn next_id(&self) -> String {
        format!("{}-{:08}", self.session, self.records)
    }
}
