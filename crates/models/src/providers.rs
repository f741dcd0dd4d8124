//! Who offers models, as data.

use crate::protocol::Protocol::{self, Anthropic, Chat};

#[derive(Debug)]
pub struct Provider {
    pub id: &'static str,
    pub(crate) protocol: Protocol,
    pub base_url: Option<&'static str>,
    /// A small one, where the provider has one that every account can use.
    pub model: Option<&'static str>,
    pub key_variable: &'static str,
    pub needs_key: bool,
}

const COMPATIBLE: Provider = Provider {
    id: "compatible",
    protocol: Chat { room_field: "max_tokens" },
    base_url: None,
    model: None,
    key_variable: "HANGAR_MODEL_KEY",
    needs_key: false,
};

pub const PROVIDERS: &[Provider] = &[
    Provider {
        id: "anthropic",
        protocol: Anthropic,
        base_url: Some("https://api.anthropic.com"),
        model: Some("claude-haiku-5-5"),
        key_variable: "ANTHROPIC_API_KEY",
        needs_key: true,
    },
    Provider {
        id: "openai",
        // Its models that reason refuse the older name, which is the one that the others know.
        protocol: Chat { room_field: "max_completion_tokens" },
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
];

impl Provider {
    pub fn named(id: &str) -> Option<&'static Self> {
        PROVIDERS.iter().find(|provider| provider.id == id)
    }
}
