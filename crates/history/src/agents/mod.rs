//! Each agent's format.

pub mod claude;
pub mod codex;
pub mod gemini;
pub mod opencode;
mod patch;

/// What marks a handoff's turns: as their `version` in Claude Code, and as `originator` in Codex.
const CARRIED: &str = "hangar";
