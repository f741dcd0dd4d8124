//! Where each program keeps its settings.

use std::env;
use std::path::{Path, PathBuf};

use hangar_api::programs::AgentProgram;

use super::{Error, Target, disk};
use crate::{ENTRY, Program};

/// An account's folders, as its variables place them.
#[derive(Debug, Clone)]
pub struct Places {
    /// The folder of `.claude.json`, which by default is not Claude Code's own.
    claude_state: PathBuf,
    claude: PathBuf,
    codex: PathBuf,
    gemini: PathBuf,
    opencode: PathBuf,
    cursor: PathBuf,
    cursor_cli: PathBuf,
    desktop: PathBuf,
}

impl Places {
    pub fn from_environment() -> Result<Self, Error> {
        let home = env::home_dir().ok_or(Error::NoHome)?;
        // An empty one has no absolute form, and so counts as unset.
        Ok(Self::new(&home, |name| std::path::absolute(env::var_os(name)?).ok()))
    }

    pub fn new(home: &Path, variable: impl Fn(&str) -> Option<PathBuf>) -> Self {
        let or_home = |name, usual| variable(name).unwrap_or_else(|| home.join(usual));
        let config = or_home("XDG_CONFIG_HOME", ".config");
        let applications = match env::consts::OS {
            "macos" => home.join("Library/Application Support"),
            "windows" => or_home("APPDATA", r"AppData\Roaming"),
            _ => config.clone(),
        };
        let follows_xdg = !cfg!(any(windows, target_os = "macos"));
        let cursor_xdg = variable("XDG_CONFIG_HOME").filter(|_| follows_xdg);
        Self {
            claude_state: variable("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.into()),
            claude: or_home("CLAUDE_CONFIG_DIR", ".claude"),
            codex: or_home("CODEX_HOME", ".codex"),
            gemini: variable("GEMINI_CLI_HOME").unwrap_or_else(|| home.into()).join(".gemini"),
            opencode: config.join("opencode"),
            cursor: home.join(".cursor"),
            cursor_cli: cursor_xdg.map_or_else(|| home.join(".cursor"), |it| it.join("cursor")),
            desktop: applications.join("Claude"),
        }
    }

    /// The settings that hold in every folder.
    pub fn for_user(&self, program: Program) -> Target {
        let file = match program {
            Program::ClaudeCode => self.claude_state.join(".claude.json"),
            Program::Codex => self.codex.join("config.toml"),
            Program::Gemini => self.gemini.join("settings.json"),
            Program::OpenCode => opencode_file(&self.opencode),
            Program::Cursor => self.cursor.join("mcp.json"),
            Program::ClaudeDesktop => self.desktop.join("claude_desktop_config.json"),
        };
        let permissions = (program == Program::ClaudeCode).then(|| self.claude_settings());
        Target { program, file, folder: None, permissions }
    }

    /// The settings that hold in one project's folder.
    pub fn for_project(program: Program, folder: &Path) -> Result<Target, Error> {
        let inside = |own: &str, name| folder.join(own).join(name);
        let file = match program {
            Program::ClaudeCode => folder.join(".mcp.json"),
            Program::Codex => inside(".codex", "config.toml"),
            Program::Gemini => inside(".gemini", "settings.json"),
            Program::OpenCode => opencode_file(folder),
            Program::Cursor => inside(".cursor", "mcp.json"),
            Program::ClaudeDesktop => return Err(Error::NoProjectSettings(program)),
        };
        let permissions =
            (program == Program::ClaudeCode).then(|| inside(".claude", "settings.local.json"));
        Ok(Target { program, file, folder: Some(folder.into()), permissions })
    }

    pub(super) fn deny_rules_file(&self, program: Program) -> Result<PathBuf, Error> {
        match program {
            Program::ClaudeCode => Ok(self.claude_settings()),
            Program::Codex | Program::OpenCode => Ok(self.for_user(program).file),
            Program::Gemini => Ok(self.gemini.join("policies").join("hangar.toml")),
            Program::Cursor => Ok(self.cursor_cli.join("cli-config.json")),
            Program::ClaudeDesktop => Err(Error::NoDenyRules(program)),
        }
    }

    /// Whether the program has run in this account, as its folder shows.
    pub fn has(&self, program: Program) -> bool {
        let folder = match program {
            Program::ClaudeCode => &self.claude,
            Program::Codex => &self.codex,
            Program::Gemini => &self.gemini,
            Program::OpenCode => &self.opencode,
            Program::Cursor => &self.cursor,
            Program::ClaudeDesktop => &self.desktop,
        };
        folder.is_dir() || self.for_user(program).file.is_file()
    }

    pub(crate) fn hooks_file(&self, agent: AgentProgram) -> PathBuf {
        match agent {
            AgentProgram::ClaudeCode => self.claude_settings(),
            AgentProgram::Codex => self.codex.join("hooks.json"),
            AgentProgram::Gemini => self.gemini.join("settings.json"),
            AgentProgram::Opencode => self.opencode.join("plugins").join("hangar.js"),
        }
    }

    fn claude_settings(&self) -> PathBuf {
        self.claude.join("settings.json")
    }
}

/// OpenCode merges both names. The one that has the entry wins, then the one that is there.
fn opencode_file(folder: &Path) -> PathBuf {
    let [commented, plain] = ["opencode.jsonc", "opencode.json"].map(|name| folder.join(name));
    let has_entry = |file: &Path| {
        disk::read(file).ok().flatten().is_some_and(|text| text.contains(&format!("\"{ENTRY}\"")))
    };
    if has_entry(&commented) || (commented.exists() && !has_entry(&plain)) {
        commented
    } else {
        plain
    }
}
