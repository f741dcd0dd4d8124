//! The agent programs that Hangar has hooks for, and whose histories it can read.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum AgentProgram {
    #[serde(alias = "claude")]
    ClaudeCode,
    Codex,
    Gemini,
    Opencode,
}

impl AgentProgram {
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Opencode => "OpenCode",
        }
    }

    /// Its id among the agents that sign commits.
    pub fn signer(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude",
            other => other.into(),
        }
    }

    /// Whether its record tells what a hook added from what someone typed.
    pub fn has_receipt_site(self) -> bool {
        self != Self::Gemini
    }
}
