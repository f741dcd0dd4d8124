//! The parts of a Markdown text that can make a claim.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

/// The languages of a fence that holds commands.
#[rustfmt::skip]
const SHELLS: &[&str] = &[
    "", "sh", "bash", "zsh", "fish", "shell", "console", "shell-session", "terminal", "powershell",
    "pwsh", "ps1", "cmd", "bat",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A run of running text, with the emphasis and the backticks in it.
    Prose,
    /// What is between backticks.
    Code,
    /// Where a link or an image leads.
    Address,
    /// What is in a fence of commands.
    Shell,
}

#[derive(Debug, Clone)]
pub struct Piece {
    pub kind: Kind,
    pub range: Range<usize>,
    /// The paragraph, item or table row that it is in.
    pub passage: Range<usize>,
}

fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// Every code block and code span, in order.
pub fn code_ranges(text: &str) -> Vec<Range<usize>> {
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    parser(text).into_offset_iter().filter(|it| is_code(&it.0)).map(|it| it.1).collect()
}

/// `ranges` must be in order and apart.
pub fn covers(ranges: &[Range<usize>], offset: usize) -> bool {
    let next = ranges.partition_point(|range| range.end <= offset);
    ranges.get(next).is_some_and(|range| range.contains(&offset))
}

pub fn pieces(text: &str) -> Vec<Piece> {
    let parser = parser(text);
    let mut reading = Reading { text, ..Reading::default() };
    for (_, definition) in parser.reference_definitions().iter() {
        reading.passage = definition.span.clone();
        reading.address(&definition.dest, definition.span.clone());
    }
    parser.into_offset_iter().for_each(|(event, range)| reading.see(event, range));
    reading.end_prose();
    reading.pieces
}

#[derive(Default)]
struct Reading<'a> {
    text: &'a str,
    pieces: Vec<Piece>,
    passage: Range<usize>,
    prose: Option<Range<usize>>,
    /// Inside a code block or struck-out text.
    is_muted: bool,
    is_in_outside_link: bool,
}

impl Reading<'_> {
    fn see(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::End(TagEnd::CodeBlock | TagEnd::Strikethrough) => self.is_muted = false,
            _ if self.is_muted => {}
            Event::Text(_) | Event::SoftBreak => self.extend_prose(range),
            Event::Code(_) => {
                self.extend_prose(range.clone());
                let span = &self.text[range.clone()];
                let inner = span.trim_start_matches('`').trim_start();
                let start = range.end - inner.len();
                // The label of a link to another site names a file there.
                if !self.is_in_outside_link {
                    self.add(
                        Kind::Code,
                        start..start + inner.trim_end_matches('`').trim_end().len(),
                    );
                }
            }
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => {
                self.end_prose();
                self.is_in_outside_link = dest_url.contains("://") || dest_url.starts_with("..");
                if link_type == LinkType::Inline {
                    self.address(&dest_url, range);
                }
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                self.end_prose();
                self.is_in_outside_link = false;
            }
            Event::Start(Tag::Emphasis | Tag::Strong) => {}
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::Start(tag) => self.start(&tag, range),
            _ => self.end_prose(),
        }
    }

    fn start(&mut self, tag: &Tag<'_>, range: Range<usize>) {
        self.end_prose();
        self.is_muted = matches!(tag, Tag::CodeBlock(_) | Tag::Strikethrough);
        if !matches!(tag, Tag::TableCell | Tag::Strikethrough) {
            self.passage = range.clone();
        }
        if let Tag::CodeBlock(CodeBlockKind::Fenced(info)) = tag {
            let language = info.split([' ', ',', '{']).next().unwrap_or_default().to_lowercase();
            if SHELLS.contains(&language.as_str()) {
                self.add(Kind::Shell, range);
            }
        }
    }

    fn address(&mut self, address: &str, within: Range<usize>) {
        let written = &self.text[within.clone()];
        let after_label = written.rfind("](").or_else(|| written.find("]:")).unwrap_or_default();
        if let Some(at) = written[after_label..].find(address) {
            let start = within.start + after_label + at;
            self.add(Kind::Address, start..start + address.len());
        }
    }

    fn extend_prose(&mut self, range: Range<usize>) {
        self.prose.get_or_insert(range.clone()).end = range.end;
    }

    fn end_prose(&mut self) {
        if let Some(range) = self.prose.take() {
            self.add(Kind::Prose, range);
        }
    }

    fn add(&mut self, kind: Kind, range: Range<usize>) {
        if !range.is_empty() {
            let passage = self.passage.start.min(range.start)..self.passage.end.max(range.end);
            self.pieces.push(Piece { kind, range, passage });
        }
    }
}
