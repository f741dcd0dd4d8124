//! How long a text may be on each road. Each agent measures in its own way.

use hangar_api::contract::Road;
use hangar_api::hooks::DATE_LINE_BYTES;
use hangar_api::programs::AgentProgram;

/// Of a tool's whole answer.
pub const MESSAGE_BYTES: usize = 24 * 1024;
/// The brief's heading and footnote, at their longest.
const AROUND_A_CONTRACT_BYTES: usize = 2560;
const START_CHARS: usize = 6500;
const EDIT_CHARS: usize = 10_000;
/// Past this, Claude Code shows a preview and Codex cuts out the middle.
const HOST_CAP: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limit {
    pub chars: usize,
    pub utf16: usize,
    pub bytes: usize,
}

impl Limit {
    pub fn of(road: Road, agent: Option<AgentProgram>) -> Self {
        let (chars, kept_free) = match road {
            Road::Start => (START_CHARS, DATE_LINE_BYTES),
            Road::Edit => (EDIT_CHARS, 0),
            Road::Mcp | Road::Other => (MESSAGE_BYTES, AROUND_A_CONTRACT_BYTES),
        };
        let cap =
            |host| if agent == Some(host) && road != Road::Mcp { HOST_CAP } else { MESSAGE_BYTES };
        Self {
            chars: chars - kept_free,
            utf16: cap(AgentProgram::ClaudeCode) - kept_free,
            bytes: cap(AgentProgram::Codex) - kept_free,
        }
    }

    pub fn holds(self, text: &str) -> bool {
        text.len() <= self.bytes
            && text.chars().count() <= self.chars
            && text.encode_utf16().count() <= self.utf16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_agent_is_held_to_its_own_measure() {
        let holds = |agent, text: String| Limit::of(Road::Start, Some(agent)).holds(&text);
        assert!(holds(AgentProgram::ClaudeCode, "語".repeat(6000)));
        assert!(!holds(AgentProgram::Codex, "語".repeat(3400)));
        assert!(!holds(AgentProgram::ClaudeCode, "🦅".repeat(5001)));
        assert!(holds(AgentProgram::Gemini, "🦅".repeat(5001)));
        assert!(!holds(AgentProgram::Gemini, "a".repeat(6501)));
    }
}
