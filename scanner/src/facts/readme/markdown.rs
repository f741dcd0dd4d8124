//! Markdown as headings and paragraphs. Images, code blocks, lists and tables are left out.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::html::{self, Piece};
use super::{Block, Paragraph};

pub fn blocks(markdown: &str) -> Vec<Block> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_GFM
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut reader = Reader::default();
    // One entry for each open element: whether its content is left out.
    let mut open = Vec::new();
    let mut html_block = String::new();
    for event in Parser::new_ext(markdown, options) {
        let is_hidden = open.last() == Some(&true);
        match &event {
            Event::Start(tag) => open.push(is_hidden || is_left_out(tag)),
            Event::End(_) => drop(open.pop()),
            _ => {}
        }
        match event {
            _ if is_hidden => {}
            Event::Start(Tag::Heading { level, .. }) => reader.begin(Some(level as usize)),
            Event::End(TagEnd::Heading(_) | TagEnd::Paragraph) => reader.begin(None),
            Event::Start(Tag::Link { .. }) => reader.is_in_link = true,
            Event::End(TagEnd::Link) => reader.is_in_link = false,
            Event::Text(text) | Event::Code(text) => reader.push(&text),
            Event::SoftBreak | Event::HardBreak => reader.push(" "),
            Event::InlineHtml(tag) => reader.html(&tag),
            Event::Html(line) => html_block.push_str(&line),
            Event::End(TagEnd::HtmlBlock) => {
                reader.html(&std::mem::take(&mut html_block));
                // A heading's text may follow its opening tag after a blank line.
                if reader.level.is_none() {
                    reader.begin(None);
                }
            }
            _ => {}
        }
    }
    reader.begin(None);
    reader.blocks
}

fn is_left_out(tag: &Tag<'_>) -> bool {
    matches!(
        tag,
        Tag::Image { .. }
            | Tag::CodeBlock(_)
            | Tag::List(_)
            | Tag::Table(_)
            | Tag::MetadataBlock(_)
            | Tag::Strikethrough
            | Tag::BlockQuote(Some(_))
    )
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    current: Paragraph,
    /// The level of the heading being read.
    level: Option<usize>,
    is_in_link: bool,
    /// How many HTML elements are open whose content is left out.
    hidden_depth: usize,
}

impl Reader {
    fn begin(&mut self, level: Option<usize>) {
        let finished = std::mem::replace(&mut self.level, level);
        self.blocks.extend(self.current.finish(finished));
    }

    fn push(&mut self, text: &str) {
        if self.hidden_depth == 0 {
            self.current.push(text, self.is_in_link);
        }
    }

    fn html(&mut self, source: &str) {
        for piece in html::pieces(source) {
            match piece {
                Piece::Text(text) => self.push(&text),
                Piece::Tag { name, opens } => self.tag(&name, opens),
            }
        }
    }

    fn tag(&mut self, name: &str, opens: bool) {
        match name {
            "a" => self.is_in_link = opens,
            "br" => self.push(" "),
            "p" | "div" if self.level.is_none() => self.begin(None),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.begin(name[1..].parse().ok().filter(|_| opens));
            }
            "table" | "ul" | "ol" | "pre" | "details" | "script" | "style" | "svg" | "sup" => {
                self.hidden_depth =
                    self.hidden_depth.saturating_add_signed(if opens { 1 } else { -1 });
            }
            _ => {}
        }
    }
}
