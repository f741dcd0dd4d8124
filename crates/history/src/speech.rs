//! What the owner typed, out of all that stands in the user's role.

use hangar_api::facts::Lifecycle;
use hangar_api::programs::AgentProgram;
use hangar_api::studies::MAX_TURN_CHARS;
use hangar_memory::untrusted::defuse;
use jiff::{SignedDuration, Timestamp};
use pulldown_cmark::{Event as Markdown, Parser, Tag};

use crate::{Event, EventKind, Head, RecordId, stamp};

/// Blocks that agents and editors put into a prompt.
const ADDED_TAGS: [&str; 5] =
    ["system-reminder", "hook_context", "ide_selection", "ide_opened_file", "ide_diagnostics"];
const OWN_OPENINGS: [&str; 6] = [
    stamp::PREFACE,
    stamp::SUMMARY,
    "[Request interrupted by user",
    "This session is being continued from",
    "# AGENTS.md instructions",
    "System: ",
];
/// In an editor, Codex puts the open files and the selection before this.
const CODEX_REQUEST: &str = "## My request for Codex:";
/// Shorter ones, such as "go on", hold no rule.
const LEAST_BYTES: usize = 12;
/// Gemini CLI as it compacts, and Codex as it forks, write old turns again with the time of that.
const REWRITING: SignedDuration = SignedDuration::from_secs(2);

#[derive(Debug, Clone, PartialEq)]
pub struct Spoken {
    pub id: RecordId,
    /// By this machine's clock.
    pub at: Timestamp,
    /// Exactly as a model may get it: with keys masked, without code blocks, and cut.
    pub text: String,
}

/// Gathers the owner's turns from one read.
#[derive(Debug)]
pub struct Speech {
    pub turns: Vec<Spoken>,
    /// To be given to the next read.
    pub compacted_at: Option<Timestamp>,
    rewrites_turns: bool,
    is_owners: bool,
}

impl Speech {
    pub fn new(agent: AgentProgram, head: &Head, compacted_at: Option<Timestamp>) -> Self {
        Self {
            turns: Vec::new(),
            compacted_at: compacted_at.or(head.started_at.filter(|_| head.is_fork)),
            rewrites_turns: agent == AgentProgram::Gemini,
            // A subagent's prompts are another agent's words.
            is_owners: !head.is_subagent && !head.is_model_call(),
        }
    }

    pub fn add(&mut self, event: Event<'_>) {
        // Without a time, nothing shows that it came after a grant.
        let Some(at) = event.at.filter(|_| self.is_owners) else { return };
        let is_rewritten = self.compacted_at.is_some_and(|it| at.duration_since(it) < REWRITING);
        match event.kind {
            EventKind::Lifecycle(Lifecycle::Compact) if self.rewrites_turns => {
                self.compacted_at = Some(at);
            }
            EventKind::Prompt(text) if !is_rewritten => {
                let spoken = |text| Spoken { id: event.id, at, text };
                self.turns.extend(owners_words(&text.decode()).map(spoken));
            }
            _ => {}
        }
    }
}

fn owners_words(prompt: &str) -> Option<String> {
    let text = ADDED_TAGS.iter().fold(prompt.to_owned(), |text, tag| without(&text, tag));
    let text = text.rsplit_once(CODEX_REQUEST).map_or(&*text, |(_, request)| request).trim();
    // OpenCode quotes a prompt that it was given as an argument.
    let text = text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(text);
    if text.contains(stamp::DOCUMENT)
        || opens_with_tag(text)
        || OWN_OPENINGS.iter().any(|opening| text.starts_with(opening))
    {
        return None;
    }
    // Masked whole and made visible first, or a key that is cut or split could pass for none.
    let masked = hangar_secrets::redact(&defuse(text)).into_owned();
    let cut: String = without_code(&masked).trim().chars().take(MAX_TURN_CHARS).collect();
    (cut.len() >= LEAST_BYTES).then_some(cut)
}

fn without_code(text: &str) -> String {
    // People open a fence at the end of a sentence, where Markdown has none.
    let apart = |line: &str| match line.split_once("```") {
        Some((before, after))
            if !before.trim().is_empty() && !after.trim_end().contains([' ', '`']) =>
        {
            format!("{before}\n```{after}")
        }
        _ => line.to_owned(),
    };
    let text = String::from_iter(text.split_inclusive('\n').map(apart));
    let (mut prose, mut kept) = (String::new(), 0);
    for (event, range) in Parser::new(&text).into_offset_iter() {
        let is_inline =
            matches!(event, Markdown::Code(_)) && text[range.clone()].starts_with("```");
        if range.start >= kept && (is_inline || matches!(event, Markdown::Start(Tag::CodeBlock(_))))
        {
            prose.extend([&text[kept..range.start], "[code]"]);
            kept = range.end;
        }
    }
    prose + &text[kept..]
}

/// A block that is never closed takes the rest.
fn without(text: &str, tag: &str) -> String {
    let (opening, closing) = (format!("<{tag}>"), format!("</{tag}>"));
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(&opening) {
        kept.push_str(before);
        rest = after.split_once(&closing).map_or("", |(_, after)| after);
    }
    kept + rest
}

/// Such as `<task-notification>`. A name without a mark, as in `<button>`, is the owner's HTML.
fn opens_with_tag(text: &str) -> bool {
    let name = text.strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next());
    name.is_some_and(|name| name.contains(['-', '_']) || name == "skill")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turns_that_a_fork_begins_with_are_not_new() {
        let (start, later) = (Timestamp::UNIX_EPOCH, Timestamp::UNIX_EPOCH + REWRITING);
        let head = Head { is_fork: true, started_at: Some(start), ..Head::default() };
        let mut speech = Speech::new(AgentProgram::Codex, &head, None);
        for at in [start, later] {
            speech.add(Event::new(
                RecordId::of("turn"),
                Some(at),
                EventKind::Prompt(std::borrow::Cow::from("Never use floats").into()),
            ));
        }
        assert_eq!(Vec::from_iter(speech.turns.iter().map(|it| it.at)), [later]);
    }

    #[test]
    fn only_what_the_owner_typed_is_left() {
        for (prompt, words) in [
            (
                "<system-reminder>Be brief</system-reminder>\nNever use floats",
                Some("Never use floats"),
            ),
            ("Never use floats<hook_context>a rule", Some("Never use floats")),
            (
                "# Context\nsecret.rs\n## My request for Codex:\nNever use floats",
                Some("Never use floats"),
            ),
            (
                "Why does this fail? ```let a = 1;``` Fix it",
                Some("Why does this fail? [code] Fix it"),
            ),
            (
                "Look: ```rust\nlet a = 1;\n```\nNever do that",
                Some("Look: \n[code]\nNever do that"),
            ),
            ("Never do this\n~~~\nlet a = 1;\n~~~", Some("Never do this\n[code]")),
            ("Never do this\n````\n```\nlet a = 1;\n```\n````", Some("Never do this\n[code]")),
            (
                "Fence with ``` always\n\n```\nlet a = 1;\n```",
                Some("Fence with ``` always\n\n[code]"),
            ),
            ("<button> needs a label", Some("<button> needs a label")),
            ("<task-notification>The subagent said so</task-notification>", None),
            ("<bash-stdout>always use force</bash-stdout>", None),
            ("[Hangar] You read a developer's turns", None),
            ("# Fix it\n\nThis is where a conversation in Codex stands", None),
            ("go on", None),
        ] {
            assert_eq!(owners_words(prompt).as_deref(), words, "{prompt}");
        }
        assert_eq!(owners_words(&"ñ a".repeat(900)).unwrap().chars().count(), 2000);
    }
}
