//! Each agent's format.

pub mod claude;
pub mod codex;
pub mod gemini;
pub mod opencode;
pub mod patch;
