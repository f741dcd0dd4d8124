//! What marks the turns that a handoff carried, so that they never count as an agent's own.

/// The records' `version` in Claude Code, the `originator` in Codex, the session's `version` in
/// OpenCode, and the start of each message's and call's id in Gemini CLI.
pub const CARRIED: &str = "hangar";

/// The start of a copy's first turn, which says where it came from.
pub const PREFACE: &str = "[Hangar] ";

/// What follows the title there.
pub const ORIGIN: &str = "\n\nThis conversation began in ";

/// None if `text` is not such a turn.
pub(crate) fn title_in_preface(text: &str) -> Option<&str> {
    Some(text.strip_prefix(PREFACE)?.split_once(ORIGIN)?.0)
}

/// The start of a message in the user's role that is a summary.
pub const SUMMARY: &str = "[Summary of the conversation so far]\n";

/// Put before a prompt that Gemini CLI would take for a command, and drop.
pub const SAID: &str = "[Said] ";

/// The folder in which Hangar runs an agent as its model. Nothing said there is the owner's.
pub const CALLS_FOLDER: &str = "hangar-model-calls";

/// What follows the title in a document to paste, which holds another agent's words.
pub const DOCUMENT: &str = "This is where a conversation in ";
