//! What a person runs next. Hangar runs none of it.

use hangar_api::programs::AgentProgram;
use hangar_catalog::shell::Shell;

const SHELL: Shell = if cfg!(windows) { Shell::PowerShell } else { Shell::Posix };

pub fn command(agent: AgentProgram, id: &str) -> String {
    let program = match agent {
        AgentProgram::ClaudeCode => "claude --resume",
        AgentProgram::Codex => "codex resume",
        AgentProgram::Gemini => "gemini --resume",
        AgentProgram::Opencode => "opencode --session",
    };
    format!("{program} {}", SHELL.argument(id))
}

pub fn in_folder(folder: &str, command: &str) -> String {
    SHELL.in_folder(folder, &[command.to_owned()])
}

pub fn change_of_account(agent: AgentProgram) -> &'static [&'static str] {
    match agent {
        AgentProgram::ClaudeCode => &["claude auth logout", "claude auth login"],
        AgentProgram::Codex => &["codex logout", "codex login"],
        // It has no such command outside its own prompt.
        AgentProgram::Gemini => &["gemini", "/auth signout", "/auth signin", "/quit"],
        AgentProgram::Opencode => &["opencode auth logout", "opencode auth login"],
    }
}

/// Of the two desktop apps, only Codex's documents a link to a conversation.
pub fn link(agent: AgentProgram, id: &str, is_macos: bool) -> Option<String> {
    (is_macos && agent == AgentProgram::Codex).then(|| format!("codex://threads/{id}"))
}
