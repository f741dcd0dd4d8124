use hangar_api::programs::AgentProgram;
use serde::{Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Program {
    ClaudeCode,
    Codex,
    Gemini,
    OpenCode,
    Cursor,
    ClaudeDesktop,
}

impl Program {
    pub const ALL: [Self; 6] = [
        Self::ClaudeCode,
        Self::Codex,
        Self::Gemini,
        Self::OpenCode,
        Self::Cursor,
        Self::ClaudeDesktop,
    ];

    /// As a command takes it.
    pub fn id(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
            Self::Cursor => "cursor",
            Self::ClaudeDesktop => "claude-desktop",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::OpenCode => "OpenCode",
            Self::Cursor => "Cursor",
            Self::ClaudeDesktop => "Claude Desktop",
        }
    }

    /// By id or name, whatever the case, spaces and hyphens.
    pub fn named(text: &str) -> Option<Self> {
        let letters = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
        match letters(text).as_str() {
            "claude" => Some(Self::ClaudeCode),
            "codexcli" => Some(Self::Codex),
            wanted => Self::ALL
                .into_iter()
                .find(|it| letters(it.id()) == wanted || letters(it.name()) == wanted),
        }
    }

    /// None for a program that has no hooks.
    pub fn agent(self) -> Option<AgentProgram> {
        self.id().parse().ok()
    }

    /// Where its MCP servers are listed, unless a variable moves the file.
    pub fn usual_file(self) -> &'static str {
        match self {
            Self::ClaudeCode => "~/.claude.json",
            Self::Codex => "~/.codex/config.toml",
            Self::Gemini => "~/.gemini/settings.json",
            Self::OpenCode => "~/.config/opencode/opencode.json",
            Self::Cursor => "~/.cursor/mcp.json",
            Self::ClaudeDesktop => "claude_desktop_config.json",
        }
    }

    /// Whether its settings file can name an address. If not, it needs the bridge.
    pub fn speaks_http(self) -> bool {
        self != Self::ClaudeDesktop
    }

    /// The table of its settings that lists the MCP servers.
    pub(crate) fn servers_table(self) -> &'static str {
        match self {
            Self::Codex => "mcp_servers",
            Self::OpenCode => "mcp",
            _ => "mcpServers",
        }
    }
}

impl From<AgentProgram> for Program {
    fn from(agent: AgentProgram) -> Self {
        match agent {
            AgentProgram::ClaudeCode => Self::ClaudeCode,
            AgentProgram::Codex => Self::Codex,
            AgentProgram::Gemini => Self::Gemini,
            AgentProgram::Opencode => Self::OpenCode,
        }
    }
}

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_found_as_people_write_it() {
        for program in Program::ALL {
            assert_eq!(Program::named(program.id()), Some(program));
            assert_eq!(Program::named(&program.name().to_uppercase()), Some(program));
        }
        assert_eq!(Program::named("Claude"), Some(Program::ClaudeCode));
        assert_eq!(Program::named("open code"), Some(Program::OpenCode));
        assert_eq!(Program::named("Claude on the train"), None);
    }
}
