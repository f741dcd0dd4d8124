//! Where each agent keeps its history.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::{env, path};

use hangar_api::capture::HistorySize;
use hangar_api::programs::AgentProgram;
use jiff::Timestamp;

use crate::agents::opencode;
use crate::{Error, Mark, RecordId, Transcript};

/// Codex files by year, month and day, and Claude Code nests its subagents about as deep.
const DEEPEST: usize = 6;
const LOG: &str = "jsonl";

/// An account's stores. Each agent lays its own out alike on Linux, macOS and Windows.
#[derive(Debug, Clone)]
pub struct Stores {
    claude: PathBuf,
    codex: PathBuf,
    gemini: PathBuf,
    opencode: PathBuf,
}

impl Stores {
    /// None for an account without a home folder.
    pub fn from_environment() -> Option<Self> {
        Some(Self::new(&env::home_dir()?, |name| env::var_os(name)))
    }

    pub fn new(home: &Path, variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        let folder = |name, usual: PathBuf| {
            variable(name).and_then(|value| path::absolute(value).ok()).unwrap_or(usual)
        };
        let data = folder("XDG_DATA_HOME", home.join(".local").join("share"));
        let database = variable("OPENCODE_DB").unwrap_or_else(|| "opencode.db".into());
        Self {
            claude: folder("CLAUDE_CONFIG_DIR", home.join(".claude")),
            codex: folder("CODEX_HOME", home.join(".codex")),
            gemini: folder("GEMINI_CLI_HOME", home.into()).join(".gemini"),
            opencode: data.join("opencode").join(database),
        }
    }

    /// The folder that holds an agent's transcripts, or its database.
    pub fn place(&self, agent: AgentProgram) -> PathBuf {
        match agent {
            AgentProgram::ClaudeCode => self.claude.join("projects"),
            AgentProgram::Codex => self.codex.join("sessions"),
            AgentProgram::Gemini => self.gemini.join("tmp"),
            AgentProgram::Opencode => self.opencode.clone(),
        }
    }

    /// The folder that holds an agent's settings, and its own instructions for all projects.
    pub fn settings_folder(&self, agent: AgentProgram) -> Option<&Path> {
        match agent {
            AgentProgram::ClaudeCode => Some(&self.claude),
            AgentProgram::Codex => Some(&self.codex),
            AgentProgram::Gemini => Some(&self.gemini),
            AgentProgram::Opencode => None,
        }
    }

    /// How many transcripts Codex has compressed, which this release does not read.
    pub fn compressed(&self) -> usize {
        let mut count = 0;
        each_log(&self.place(AgentProgram::Codex), "zst", DEEPEST, &mut |_, _| count += 1);
        count
    }

    /// Opens no file.
    pub fn size(&self, agent: AgentProgram) -> HistorySize {
        let mut size = HistorySize::default();
        self.each_file(agent, &mut |_, metadata| {
            size.files = size.files.saturating_add(1);
            size.bytes += metadata.len();
        });
        size
    }

    /// Opens no file, except OpenCode's database.
    pub fn transcripts(&self, agent: AgentProgram) -> Result<Vec<Transcript>, Error> {
        if agent == AgentProgram::Opencode {
            return self.sessions_in_database();
        }
        let mut found = Vec::new();
        self.each_file(agent, &mut |file, metadata| {
            let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let key = match agent {
                // It moves a file in order to archive it.
                AgentProgram::Codex => RecordId::of(&name),
                _ => RecordId::of(file.as_os_str().as_encoded_bytes()),
            };
            let modified = metadata.modified().ok().and_then(|time| time.try_into().ok());
            let mark = Mark { bytes: metadata.len(), modified: modified.unwrap_or(Timestamp::MAX) };
            found.push(Transcript { agent, key, file, name, mark });
        });
        Ok(found)
    }

    fn sessions_in_database(&self) -> Result<Vec<Transcript>, Error> {
        let file = &self.opencode;
        if !file.is_file() {
            return Ok(Vec::new());
        }
        let sessions = opencode::sessions(file)
            .map_err(|cause| Error::Database { path: file.clone(), cause })?;
        let transcript = |(name, modified): (String, Timestamp)| Transcript {
            agent: AgentProgram::Opencode,
            key: RecordId::of(&name),
            file: file.clone(),
            name,
            mark: Mark { bytes: 0, modified },
        };
        Ok(sessions.into_iter().map(transcript).collect())
    }

    fn each_file(&self, agent: AgentProgram, visit: &mut dyn FnMut(PathBuf, Metadata)) {
        match agent {
            AgentProgram::ClaudeCode => each_log(&self.place(agent), LOG, DEEPEST, visit),
            AgentProgram::Codex => {
                for folder in ["sessions", "archived_sessions"] {
                    each_log(&self.codex.join(folder), LOG, DEEPEST, visit);
                }
            }
            AgentProgram::Gemini => {
                for project in entries(&self.place(agent)) {
                    each_log(&project.path().join("chats"), LOG, DEEPEST, visit);
                }
            }
            AgentProgram::Opencode => {
                for suffix in ["", "-wal"] {
                    let mut file = self.opencode.clone().into_os_string();
                    file.push(suffix);
                    if let Ok(metadata) = fs::metadata(&file) {
                        visit(file.into(), metadata);
                    }
                }
            }
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// Links are not followed, so nothing outside the store is listed.
fn each_log(folder: &Path, ending: &str, depth: usize, visit: &mut dyn FnMut(PathBuf, Metadata)) {
    for entry in entries(folder) {
        let path = entry.path();
        if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            each_log(&path, ending, depth - 1, visit);
        } else if path.extension().is_some_and(|extension| extension == ending)
            // On Windows, the size in a folder's listing lags while the file is open.
            && let Ok(metadata) = fs::symlink_metadata(&path)
            && metadata.is_file()
        {
            visit(path, metadata);
        }
    }
}
