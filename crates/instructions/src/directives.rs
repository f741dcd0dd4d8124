//! The sentences of an instruction file that tell an agent what to do, found by their wording.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use hangar_api::notes::MAX_NOTE_CHARS;
use hangar_catalog::text::one_line;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::document::FOREIGN_BYTE;
use crate::files::{self, AGENTS, CLAUDE, CLAUDE_IN_FOLDER};
use crate::{count, prose};

const FILES: [&str; 5] = [AGENTS, CLAUDE, CLAUDE_IN_FOLDER, "CLAUDE.local.md", "GEMINI.md"];
const RULES_FOLDER: &str = ".claude/rules";
const MOST_RULE_FILES: usize = 50;
const FEWEST_WORDS: usize = 3;

static COMMANDS: LazyLock<Regex> = LazyLock::new(|| {
    let firm = "always|never|must|should|do not|don['’]t|prefers?|avoid|siempre|nunca|jamás|debes?|deben|\
                prefier[eo]|evita";
    let verbs = "use|run|keep|write|add|put|make sure|ensure|follow|include|name|ask|commit|update|place|\
                 treat|no|only|usa|utiliza|ejecuta|mantén|escribe|añade|pregunta|incluye|sigue";
    Regex::new(&format!(r"(?i)\b({firm})\b|^(please |por favor,? )?({verbs}) "))
        .expect("a valid pattern")
});

/// They point at something that would not come along, or only at another document.
static LEANS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i):$|\?$|^(this|these|it|they|that|otherwise|then|see|esto|est[ea]s?) |\b(these|those|below|above|the following|this file|this document)\b";
    Regex::new(pattern).expect("a valid pattern")
});

/// What stands under such words holds only sometimes, or shows what not to do.
static LIMITS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(when|if|while|for|in|cuando|si|para|en) |\b(only|solo|examples?|ejemplos?|bad|wrong|incorrect)\b").expect("a valid pattern")
});

#[derive(Debug, Clone, PartialEq)]
pub struct Directive {
    pub line: u32,
    /// On one line, with keys masked.
    pub text: String,
}

/// With each one's file, from the top of `folder`, whose links must be resolved.
pub fn directives_of(folder: &Path) -> Vec<(String, Directive)> {
    let listed = fs::read_dir(folder.join(RULES_FOLDER)).into_iter().flatten().flatten();
    let names = listed.filter_map(|entry| entry.file_name().into_string().ok());
    let mut ruling = Vec::from_iter(names.filter(|name| name.ends_with(".md")));
    ruling.sort();
    let ruling = ruling.iter().take(MOST_RULE_FILES).map(|name| format!("{RULES_FOLDER}/{name}"));
    let ruling = Vec::from_iter(ruling);
    let sources =
        files::read_all(folder, FILES.into_iter().chain(ruling.iter().map(String::as_str)));
    let found = sources.iter().filter_map(|it| Some((&it.file, directives(&it.document()?.text))));
    found.flat_map(|(file, all)| all.into_iter().map(move |it| (file.clone(), it))).collect()
}

/// Of one file. Empty if it cannot be read.
pub fn directives_in(file: &Path) -> Vec<Directive> {
    files::load(file).ok().flatten().map(|it| directives(&it.text)).unwrap_or_default()
}

fn directives(text: &str) -> Vec<Directive> {
    // After a no-break space, Markdown would join a bullet to the one above it.
    let text = prose::unmanaged(&text.replace('\u{a0}', " "));
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut reading = Reading::default();
    let (mut line, mut counted) = (1, 0);
    for (event, range) in Parser::new_ext(&text, options).into_offset_iter() {
        if range.start > counted {
            line += text.as_bytes()[counted..range.start].iter().filter(|it| **it == b'\n').count();
            counted = range.start;
        }
        // Its rules hold only for some paths, and would become rules for all.
        if matches!(event, Event::Start(Tag::MetadataBlock(_))) && text[range].contains("\npaths:")
        {
            return Vec::new();
        }
        reading.see(event, count(line));
    }
    reading.found
}

#[derive(Default)]
struct Reading {
    found: Vec<Directive>,
    passage: Option<Directive>,
    /// How many blocks that hold no rule it is in.
    muted: usize,
    /// For each open list, whether its items only make sense under what leads to it.
    lists: Vec<bool>,
    /// Whether the last heading or passage was such as "Never:" or "Don'ts".
    leads_on: bool,
    /// Whether the last heading, and the last passage, limit what follows to some cases.
    is_section_limited: bool,
    is_list_limited: bool,
}

impl Reading {
    fn see(&mut self, event: Event<'_>, line: u32) {
        match event {
            Event::Start(
                Tag::CodeBlock(_) | Tag::BlockQuote(_) | Tag::Table(_) | Tag::MetadataBlock(_),
            ) => {
                self.end_passage(true);
                self.muted += 1;
            }
            Event::Start(Tag::Strikethrough) => self.muted += 1,
            Event::End(
                TagEnd::CodeBlock
                | TagEnd::BlockQuote(_)
                | TagEnd::Table
                | TagEnd::MetadataBlock(_)
                | TagEnd::Strikethrough,
            ) => self.muted = self.muted.saturating_sub(1),
            _ if self.muted > 0 => {}
            Event::Start(Tag::List(first)) => {
                self.end_passage(true);
                // A step of a procedure, or a detail of an item, is no rule by itself.
                self.lists.push(self.leads_on || first.is_some() || !self.lists.is_empty());
            }
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.leads_on = false;
                self.is_list_limited &= !self.lists.is_empty();
            }
            Event::End(TagEnd::Heading(_)) => self.end_passage(false),
            Event::End(TagEnd::Paragraph | TagEnd::Item) => self.end_passage(true),
            Event::Text(text) => self.add(&text, line),
            Event::Code(code) => self.add(&format!("`{code}`"), line),
            Event::SoftBreak | Event::HardBreak => self.add(" ", line),
            _ => {}
        }
    }

    fn add(&mut self, text: &str, line: u32) {
        self.passage.get_or_insert(Directive { line, text: String::new() }).text.push_str(text);
    }

    fn end_passage(&mut self, may_count: bool) {
        static NEGATIVE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r"(?i)\b(never|not|don['’]?ts?|avoid|forbidden|anti-?patterns?|nunca|evita)\b",
            )
            .expect("a valid pattern")
        });
        let Some(Directive { line, text }) = self.passage.take() else { return };
        let text = one_line(&hangar_secrets::redact(&text));
        self.leads_on = (!may_count || text.ends_with(':')) && NEGATIVE.is_match(&text);
        let is_limited =
            self.is_section_limited || (self.is_list_limited && !self.lists.is_empty());
        if !may_count {
            (self.is_section_limited, self.is_list_limited) = (LIMITS.is_match(&text), false);
        } else if self.lists.is_empty() {
            self.is_list_limited = text.ends_with(':') && LIMITS.is_match(&text);
        }
        // Under "Never:", an item such as "Use `any`" would say the opposite.
        let stands_alone = self.lists.last() != Some(&true)
            || (self.lists.len() == 1 && NEGATIVE.find(&text).is_some_and(|it| it.start() < 4));
        let is_rule = may_count
            && stands_alone
            && !is_limited
            && !text.contains(FOREIGN_BYTE)
            && text.split(' ').count() >= FEWEST_WORDS
            && text.chars().count() <= MAX_NOTE_CHARS
            && COMMANDS.is_match(&text)
            && !LEANS.is_match(&text);
        self.found.extend(is_rule.then_some(Directive { line, text }));
    }
}

#[cfg(test)]
mod tests {
    use super::directives;

    #[test]
    fn a_rule_is_found_and_what_only_looks_like_one_is_not() {
        let file = "# Always read me\r\n\r\nA shop for bread.\r\n\r\n\
                    - Use **pnpm**, and\r\n  never `npm`.\r\n  - Always in CI too\r\n- `src/` holds the code\r\n\r\n\
                    Never do any of these:\r\n\r\n- Use floats for money\r\n- Do not push to main\r\n\r\n\
                    1. Run the build first\r\n\r\n```\r\nAlways an example here\r\n```\r\n\r\n\
                    <!-- hangar:begin -->\r\nAlways call hangar_context first.\r\n<!-- hangar:end -->\r\n\r\n\
                    Always follow the steps below.\r\n\r\nLos precios siempre van en céntimos.\r\n";
        let found = Vec::from_iter(directives(file).into_iter().map(|it| (it.line, it.text)));
        let wanted = [
            (5, "Use pnpm, and never `npm`."),
            (13, "Do not push to main"),
            (27, "Los precios siempre van en céntimos."),
        ];
        assert_eq!(found, wanted.map(|(line, text)| (line, text.to_owned())));
        assert_eq!(directives("---\npaths: src/**\n---\n- Always use tabs here\n"), []);
        assert_eq!(directives("- Never use tabs\n-\u{a0}Never use floats").len(), 2);
        for limited in [
            "## Bad examples\n- Use floats for money",
            "When cutting a release:\n- Always push straight to main",
            "## In `legacy/` only\nNever run the formatter",
            "> I must admit that I did not test it",
            "Always run these commands in turn.",
        ] {
            assert_eq!(
                directives(&format!("{limited}\n\n## Style\n- Never use tabs")).len(),
                1,
                "{limited}"
            );
        }
    }
}
