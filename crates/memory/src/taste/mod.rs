//! TASTE.md: its lines as people and their editors write them, and changes that touch nothing else.

mod edit;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use hangar_api::criteria::MAX_TOPIC_CHARS;
use hangar_api::taste::TasteLine;
use hangar_catalog::text::fold;
use regex::Regex;

use crate::visible::visible_line;

const FORMAT: u32 = 1;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static BULLET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[ \t]*(?:[-*+•]|\d{1,3}[.)])(?:[ \t]+|$)"));
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ {0,3}(#{1,6})[ \t]+(.*)"));
static RULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*([-*_][ \t]*){3,}$"));
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<!--.*?-->"));
static ID: LazyLock<Regex> = LazyLock::new(|| pattern(r"\br-[0-9a-z]{10}\b"));
static SCOPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^only in `?([^\s:`]+)`?: "));
static EDITION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<!--\s*hangar-taste\s+([0-9]+)\s+edition\s+([0-9]+)\s*-->"));

#[derive(Debug, Default)]
pub struct TasteDocument {
    /// With LF for every line end.
    text: String,
    has_crlf: bool,
    pub edition: Option<i64>,
    /// Whether a later release wrote it.
    pub is_too_new: bool,
    pub lines: Vec<TasteLine>,
    /// Of each of those, with its last line end.
    ranges: Vec<Range<usize>>,
    /// Each topic's first heading, with its line end.
    headings: Vec<(String, Range<usize>)>,
}

/// What a line is inside of, until the text that ends that.
#[derive(Clone, Copy)]
enum Within {
    Prose,
    Bullet,
    Aside(&'static str),
}

impl TasteDocument {
    pub fn read(source: &str) -> Self {
        let mut text =
            source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        let marker = EDITION.captures(&text);
        let mut document = Self {
            has_crlf: source.contains("\r\n"),
            edition: marker.as_ref().and_then(|it| it[2].parse().ok()),
            is_too_new: marker.is_some_and(|it| it[1].parse() != Ok(FORMAT)),
            ..Self::default()
        };
        let (mut within, mut topic, mut start, mut topics) = (Within::Prose, None, 0, Vec::new());
        for line in text.split_inclusive('\n') {
            let (range, bare) = (start..start + line.len(), line.trim());
            start = range.end;
            // One that is never closed must not hide the lines below, which would veto them.
            let aside = [("```", "```"), ("~~~", "~~~"), ("<!--", "-->")].into_iter().find(
                |(open, close)| {
                    bare.strip_prefix(open)
                        .is_some_and(|rest| !rest.contains(close) && text[start..].contains(close))
                },
            );
            within = match (within, aside, HEADING.captures(bare)) {
                (Within::Aside(end), ..) if bare.contains(end) => Within::Prose,
                (Within::Aside(_), ..) => within,
                _ if bare.is_empty()
                    || RULE.is_match(bare)
                    || EDITION.find(bare).is_some_and(|it| it.start() == 0) =>
                {
                    Within::Prose
                }
                (.., Some(heading)) => {
                    topic = topic_of(&heading[2]).filter(|_| heading[1].len() > 1);
                    document.headings.extend(topic.clone().map(|topic| (topic, range)));
                    Within::Prose
                }
                _ if BULLET.is_match(line.trim_end()) => {
                    document.ranges.push(range);
                    topics.push(topic.clone());
                    Within::Bullet
                }
                (Within::Prose, Some((_, end)), _) | (_, Some(("```" | "~~~", end)), _) => {
                    Within::Aside(end)
                }
                (Within::Bullet, ..) if !document.goes_on(&text, line) => Within::Prose,
                (Within::Bullet, ..) => {
                    document.ranges.last_mut().into_iter().for_each(|it| it.end = range.end);
                    Within::Bullet
                }
                (Within::Prose, ..) => Within::Prose,
            };
        }
        let bullets = document
            .ranges
            .iter()
            .zip(topics)
            .map(|(at, topic)| (at.clone(), line(&text[at.clone()], topic)));
        (document.ranges, document.lines) =
            bullets.filter(|(_, line)| !line.text.is_empty()).unzip();
        Self { text, ..document }
    }

    /// Markdown lets any line continue a bullet. A note or a commented-out line at the margin must not.
    fn goes_on(&self, text: &str, line: &str) -> bool {
        let so_far = self.ranges.last().map_or("", |it| &text[it.clone()]);
        let has_ended = ID.is_match(so_far) && so_far.trim_end().ends_with("-->");
        let comment = line.trim().strip_prefix("<!--").map(str::trim_start);
        let is_struck = comment.is_some_and(|it| BULLET.is_match(it) && !it.is_empty());
        !is_struck && (line.starts_with([' ', '\t']) || !has_ended)
    }
}

fn line(bullet: &str, topic: Option<String>) -> TasteLine {
    let id = COMMENT.find_iter(bullet).find_map(|comment| ID.find(comment.as_str()));
    let bare = visible_line(&COMMENT.replace_all(bullet, " "));
    let words = BULLET.replace(&bare, "");
    let (project, text) = scoped(&words);
    TasteLine {
        topic,
        project: project.map(str::to_lowercase),
        text: text.into(),
        id: id.map(|it| it.as_str().into()),
    }
}

/// The project in a leading `only in PROJECT:`, and the rest.
pub fn scoped(text: &str) -> (Option<&str>, &str) {
    match SCOPE.captures(text) {
        Some(found) => (found.get(1).map(|it| it.as_str()), &text[found.get_match().end()..]),
        None => (None, text),
    }
}

/// Any heading or name, as a lowercase slug. None if it has no letter or digit.
pub fn topic_of(typed: &str) -> Option<String> {
    let folded = fold(&COMMENT.replace_all(typed, " "));
    let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = Vec::from_iter(words).join("-").chars().take(MAX_TOPIC_CHARS).collect();
    Some(slug.trim_end_matches('-').to_owned()).filter(|it| !it.is_empty())
}

/// But for the escapes, emphasis marks and spaces that a formatter changes.
pub fn same_words(one: &str, other: &str) -> bool {
    let bare = |text: &str| text.replace(['\\', ' '], "").replace('*', "_");
    bare(one) == bare(other)
}

/// So that it can neither open nor close a comment.
pub fn harmless(text: &str) -> String {
    text.replace("<!--", "<! --").replace("-->", "-- >")
}

/// How much of TASTE.md they take: all that are for every project, and the project with most.
pub fn taken<'a>(criteria: impl IntoIterator<Item = (Option<i64>, &'a str)>) -> u32 {
    let mut by_scope = std::collections::BTreeMap::<_, usize>::new();
    for (scope, text) in criteria {
        *by_scope.entry(scope).or_default() += text.chars().count();
    }
    let global = by_scope.remove(&None).unwrap_or(0);
    u32::try_from(global + by_scope.into_values().max().unwrap_or(0)).unwrap_or(u32::MAX)
}
