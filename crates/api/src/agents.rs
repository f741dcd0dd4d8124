//! The coding agents that sign commits.

const NAMES: &[(&str, &str)] = &[
    ("aider", "Aider"),
    ("amp", "Amp"),
    ("claude", "Claude"),
    ("codex", "Codex"),
    ("copilot", "Copilot"),
    ("cursor", "Cursor"),
    ("devin", "Devin"),
    ("droid", "Factory Droid"),
    ("gemini", "Gemini"),
    ("jules", "Jules"),
    ("opencode", "OpenCode"),
];

/// An agent's product name. An id from a newer scanner stands for itself.
pub fn agent_name(id: &str) -> &str {
    NAMES.iter().find(|(known, _)| *known == id).map_or(id, |(_, name)| name)
}
