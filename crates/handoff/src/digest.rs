//! What a conversation comes to, found without a model. The same steps give the same digest.

use std::sync::LazyLock;

use hangar_catalog::text::{one_line, shorten};
use hangar_history::{Step, Tool};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::{deeds, tier};

const LINE_CHARS: usize = 240;
const MESSAGE_CHARS: usize = 2_000;
const SUMMARY_CHARS: usize = 16_000;
const MOST_DECISIONS: usize = 12;
const MOST_FILES: usize = 40;
const MOST_COMMANDS: usize = 15;
const MOST_OPEN_ITEMS: usize = 20;

/// This is also how a bundle stores it. Each list holds its latest items.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Digest {
    /// The first prompt.
    pub goal: Option<String>,
    /// The last that an agent wrote.
    pub summary: Option<String>,
    pub decisions: Vec<String>,
    pub files: Vec<String>,
    pub commands: Vec<String>,
    pub open_items: Vec<String>,
    pub last_prompt: Option<String>,
    /// None if that prompt had no answer.
    pub last_reply: Option<String>,
    pub turns: u32,
    pub tool_calls: u32,
}

impl Digest {
    pub fn of(steps: &[Step]) -> Self {
        let cut =
            |step: &Step, most| Some(tier::abridged(step.speech()?.trim(), most).into_owned());
        let tools = || steps.iter().rev().filter_map(as_tool);
        let last_prompt = steps.iter().rposition(Step::is_prompt);
        let mut answer = steps[last_prompt.unwrap_or(0)..].iter().rev();
        let last_reply = answer.find(|step| matches!(step, Step::Reply { .. }));
        let summary = steps.iter().rfind(|step| matches!(step, Step::Summary { .. }));
        let said = steps.iter().rev().filter(|step| !matches!(step, Step::Summary { .. }));
        let commands = tools().flat_map(|tool| {
            let outcome = deeds::outcome(tool);
            let commands = deeds::commands(tool).into_iter().rev();
            commands.map(move |command| format!("{}{outcome}", line(&command)))
        });
        let unticked = last_reply.and_then(Step::speech).unwrap_or_default().lines();
        let unticked = unticked.filter_map(|line| line.trim().strip_prefix("- [ ] "));
        let open_items = tools().find_map(deeds::open_items).into_iter().flatten().chain(unticked);
        let counts = tier::count(steps);
        let mut digest = Self {
            goal: steps.iter().find(|it| it.is_prompt()).and_then(|it| cut(it, MESSAGE_CHARS)),
            summary: summary.and_then(|step| cut(step, SUMMARY_CHARS)),
            decisions: latest(said.filter_map(Step::speech).flat_map(decisions), MOST_DECISIONS),
            files: latest(
                tools().filter(|it| !it.failed).flat_map(deeds::changed_files).map(line),
                MOST_FILES,
            ),
            commands: latest(commands, MOST_COMMANDS),
            open_items: open_items.take(MOST_OPEN_ITEMS).map(line).collect(),
            last_prompt: last_prompt.and_then(|at| cut(&steps[at], MESSAGE_CHARS)),
            last_reply: last_reply.and_then(|step| cut(step, MESSAGE_CHARS)),
            turns: counts.turns,
            tool_calls: counts.tool_calls,
        };
        if let Some(Step::Summary { text }) = steps.first()
            && let Some(earlier) = text.strip_prefix("## Goal\n\n")
        {
            digest.go_on_from(earlier, summary == steps.first());
        }
        digest
    }

    /// A compact copy begins with the digest of what came before it.
    fn go_on_from(&mut self, earlier: &str, is_last_summary: bool) {
        let earlier = earlier.rsplit_once("\n\n## Size\n").map_or(earlier, |(rest, _)| rest);
        let (goal, rest) = earlier.split_once("\n\n## ").unwrap_or((earlier, ""));
        self.goal = Some(goal.to_owned());
        if is_last_summary {
            self.summary =
                (!rest.is_empty()).then(|| format!("### {}", rest.replace("\n## ", "\n### ")));
        }
    }

    /// Markdown. Where the last turns follow it, it goes without their exchange.
    pub fn text(&self, with_last_exchange: bool) -> String {
        let list = |items: &[String]| {
            let lines = Vec::from_iter(items.iter().map(|item| format!("- {item}")));
            (!lines.is_empty()).then(|| lines.join("\n"))
        };
        let last = |text: &Option<String>| text.clone().filter(|_| with_last_exchange);
        let unanswered =
            self.last_prompt.is_some() && self.last_reply.is_none() && with_last_exchange;
        let sections = [
            ("Goal", self.goal.clone()),
            ("Summary of earlier turns", self.summary.clone()),
            ("What reads like a decision", list(&self.decisions)),
            ("Files changed", list(&self.files)),
            ("Last commands", list(&self.commands)),
            ("Open items", list(&self.open_items)),
            ("Last prompt", last(&self.last_prompt)),
            ("Last reply", last(&self.last_reply).or(unanswered.then(|| "None yet.".to_owned()))),
            ("Size", Some(format!("Turns: {}. Tool calls: {}.", self.turns, self.tool_calls))),
        ];
        let sections = sections
            .into_iter()
            .filter_map(|(title, body)| Some(format!("## {title}\n\n{}", body?)));
        Vec::from_iter(sections).join("\n\n")
    }
}

fn as_tool(step: &Step) -> Option<&Tool> {
    match step {
        Step::Tool(tool) => Some(tool),
        _ => None,
    }
}

pub fn line(text: &str) -> String {
    shorten(&one_line(&text[..text.floor_char_boundary(LINE_CHARS * 8)]), LINE_CHARS)
}

/// The first `most` of `newest_first` that differ, oldest first.
fn latest(newest_first: impl Iterator<Item = String>, most: usize) -> Vec<String> {
    let mut kept = Vec::new();
    for item in newest_first {
        if kept.len() == most {
            break;
        }
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept.reverse();
    kept
}

/// The sentences outside code that have a word of choosing, in English or Spanish; last first.
fn decisions(text: &str) -> Vec<String> {
    static CHOICE: LazyLock<Regex> = LazyLock::new(|| {
        let words = "decided|decision:|chose|go(ing)? with|instead of|rather than|let's use|we('ll| will) use|\
                     agreed|from now on|decidi(do|mos)|decidí|elegi(do|mos)|en (vez|lugar) de|a partir de ahora";
        deeds::pattern(&format!("(?i)(?-u:\\b)({words})"))
    });
    if !CHOICE.is_match(text) {
        return Vec::new();
    }
    let prose = text.split("```").step_by(2).flat_map(str::lines);
    let sentences = prose.flat_map(|line| line.split_inclusive(". "));
    let chosen = sentences.filter(|it| CHOICE.is_match(it) && !it.trim_end().ends_with('?'));
    let mut found = Vec::from_iter(chosen.map(|it| line(it.trim_start_matches(['-', '*', ' ']))));
    found.reverse();
    found
}
