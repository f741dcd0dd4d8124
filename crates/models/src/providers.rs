//! Who offers models, as data.

use hangar_api::programs::AgentProgram;

use self::Way::{Http, Program};
use crate::protocol::Protocol::{self, Anthropic, Chat};

/// The model of an agent program that is left to choose its own.
pub const PROGRAMS_CHOICE: &str = "default";

#[derive(Debug, Clone, Copy)]
pub(crate) enum Way {
    Http(Protocol),
    Program(AgentProgram),
}

#[derive(Debug)]
pub struct Provider {
    pub id: &'static str,
    pub(crate) way: Way,
    pub base_url: Option<&'static str>,
    /// A small one, where the provider has one that every account can use.
    pub model: Option<&'static str>,
    pub key_variable: &'static str,
    pub needs_key: bool,
}

const COMPATIBLE: Provider = Provider {
    id: "compatible",
    way: Http(Chat { room_field: "max_tokens" }),
    base_url: None,
    model: None,
    key_variable: "HANGAR_MODEL_KEY",
    needs_key: false,
};

pub const PROVIDERS: &[Provider] = &[
    Provider {
        id: "anthropic",
        way: Http(Anthropic),
        base_url: Some("https://api.anthropic.com"),
        model: Some("claude-haiku-5-5"),
        key_variable: "ANTHROPIC_API_KEY",
        needs_key: true,
    },
    Provider {
        id: "openai",
        // Its models that reason refuse the older name, which is the one that the others know.
        way: Http(Chat { room_field: "max_completion_tokens" }),
        base_url: Some("https://api.openai.com/v1"),
        model: Some("gpt-5.4-mini"),
        key_variable: "OPENAI_API_KEY",
        needs_key: true,
    },
    Provider {
        id: "gemini",
        base_url: Some("https://generativelanguage.googleapis.com/v1beta/openai"),
        model: Some("gemini-flash-latest"),
        key_variable: "GEMINI_API_KEY",
        needs_key: true,
        ..COMPATIBLE
    },
    Provider {
        id: "openrouter",
        base_url: Some("https://openrouter.ai/api/v1"),
        key_variable: "OPENROUTER_API_KEY",
        needs_key: true,
        ..COMPATIBLE
    },
    Provider { id: "ollama", base_url: Some("http://localhost:11434/v1"), ..COMPATIBLE },
    Provider { id: "lmstudio", base_url: Some("http://localhost:1234/v1"), ..COMPATIBLE },
    COMPATIBLE,
    program("claude-code", AgentProgram::ClaudeCode),
    program("codex", AgentProgram::Codex),
    program("gemini-cli", AgentProgram::Gemini),
    program("opencode", AgentProgram::Opencode),
];

const fn program(id: &'static str, agent: AgentProgram) -> Provider {
    Provider { id, way: Program(agent), model: Some(PROGRAMS_CHOICE), ..COMPATIBLE }
}

impl Provider {
    /// Set for an installed agent program, which has its own sign-in.
    pub fn agent(&self) -> Option<AgentProgram> {
        if let Program(agent) = self.way { Some(agent) } else { None }
    }

    pub fn named(id: &str) -> Option<&'static Self> {
        PROVIDERS.iter().find(|provider| provider.id == id)
    }
}
