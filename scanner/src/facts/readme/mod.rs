//! A README's title and introduction, without markup.

mod html;
mod markdown;
mod plain;

use hangar_catalog::text;

use super::name;
use crate::files::{File, ProjectFiles, encoding};

/// An introduction that comes later than this is none.
const INTRODUCTION_BYTES: usize = 32 << 10;
const MOST_BYTES: u64 = 1 << 20;
const OPENING_CHARS: usize = 1200;
const FEWEST_PROSE_CHARS: usize = 25;
const FEWEST_TAGLINE_WORDS: usize = 5;

const FOLDERS: &[&str] = &["", ".github", "docs"];
const EXTENSIONS: &[&str] =
    &["md", "markdown", "mdx", "rst", "adoc", "asciidoc", "rdoc", "org", "txt", ""];
#[rustfmt::skip]
/// How the headings of sections that describe a project begin.
const DESCRIBING_HEADINGS: &[&str] = &[
    "about", "overview", "introduction", "intro", "description", "summary", "synopsis", "what is",
    "what s", "what it", "why", "purpose", "welcome", "acerca", "descripcion", "introduccion", "que es",
];
#[rustfmt::skip]
/// How the headings begin of sections that do not, even when they come first.
const INSTRUCTING_HEADINGS: &[&str] = &[
    "install", "setup", "set up", "usage", "quick", "requirements", "prerequisites", "build",
    "running", "how to", "development", "licen", "contribut", "sponsor", "contents",
    "table of contents", "project info", "todo", "changelog",
];
#[rustfmt::skip]
/// How paragraphs begin that are notices or pointers.
const ASIDES: &[&str] = &[
    "note:", "note that", "warning", "important:", "tip:", "caution:", "copyright", "licensed ",
    "please ", "see the ", "see more", "read this in", "translations:", "documentation:",
    "documentation is", "sponsored by", "special thanks", "if you like", "for more ", "click here",
    "join our", "join the", "check out", "first, ", "http://", "https://",
];

#[derive(Debug)]
pub struct Readme {
    pub file: String,
    /// The first heading, if it is of the first level.
    pub title: Option<String>,
    pub introduction: Option<String>,
    /// Its first characters, markup and all.
    pub opening: String,
    pub chars: u32,
}

#[derive(Debug, PartialEq)]
enum Block {
    Heading { level: usize, content: Paragraph },
    Paragraph(Paragraph),
}

#[derive(Debug, Default, PartialEq)]
struct Paragraph {
    text: String,
    /// How many of its letters and digits are outside links.
    unlinked: usize,
}

impl Readme {
    /// The README, and the extension that tells its markup.
    pub fn find(files: &ProjectFiles) -> Option<(&File, &'static str)> {
        let ranked = files.own().filter_map(|file| Some((rank(file)?, file)));
        let ((_, extension), file) = ranked.min_by_key(|(rank, _)| *rank)?;
        Some((file, EXTENSIONS[extension]))
    }

    pub fn read(files: &ProjectFiles) -> Option<Self> {
        let (file, extension) = Self::find(files)?;
        let text = encoding::decode(files.read_start(file, MOST_BYTES)?);
        Some(Self::parse(&file.path, extension, &text))
    }

    fn parse(file: &str, extension: &str, whole: &str) -> Self {
        let text = &whole[..whole.floor_char_boundary(INTRODUCTION_BYTES)];
        let blocks = match extension {
            "rst" | "adoc" | "asciidoc" | "rdoc" | "org" => {
                markdown::blocks(&plain::to_markdown(text))
            }
            _ => markdown::blocks(text),
        };
        let title = blocks.iter().find_map(|block| match block {
            Block::Heading { level, content } => Some((*level == 1).then(|| content.text.clone())),
            Block::Paragraph(_) => None,
        });
        Self {
            file: file.to_owned(),
            title: title.flatten(),
            introduction: introduction(&blocks),
            opening: text.chars().take(OPENING_CHARS).collect(),
            chars: whole.trim().chars().count() as u32,
        }
    }
}

/// A manifest's description as plain text. Code such as `Vec<T>` is no markup, and stays.
pub fn without_markup(description: &str) -> String {
    let line = text::one_line(description);
    if !line.starts_with(['<', '#', '>']) && !line.contains("](") {
        return line;
    }
    let first_paragraph = markdown::blocks(&line).into_iter().find_map(|block| match block {
        Block::Paragraph(paragraph) => Some(paragraph.text),
        Block::Heading { .. } => None,
    });
    first_paragraph.unwrap_or_default()
}

/// Positions in `FOLDERS` and `EXTENSIONS`.
fn rank(file: &File) -> Option<(usize, usize)> {
    let (stem, extension) = file.name().split_once('.').unwrap_or((file.name(), ""));
    stem.eq_ignore_ascii_case("readme").then_some(())?;
    Some((
        FOLDERS.iter().position(|folder| *folder == file.folder())?,
        EXTENSIONS.iter().position(|known| known.eq_ignore_ascii_case(extension))?,
    ))
}

/// The first prose under the title, or in a section such as "About".
fn introduction(blocks: &[Block]) -> Option<String> {
    let mut title: Option<String> = None;
    let mut is_describing = true;
    let mut follows_title = false;
    for block in blocks {
        let paragraph = match block {
            Block::Paragraph(paragraph) => paragraph,
            Block::Heading { content, .. } if follows_title && content.is_tagline() => content,
            Block::Heading { level, content } => {
                let heading = name::key(&content.text);
                is_describing = match &title {
                    None if *level == 1 => !["installation", "setup"].contains(&heading.as_str()),
                    None => !starts_with_any(&heading, INSTRUCTING_HEADINGS),
                    Some(title) => {
                        *title == heading || starts_with_any(&heading, DESCRIBING_HEADINGS)
                    }
                };
                follows_title = title.is_none();
                title.get_or_insert(heading);
                continue;
            }
        };
        follows_title = false;
        if let Some(prose) = paragraph.prose().filter(|_| is_describing) {
            return Some(prose.to_owned());
        }
    }
    None
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

impl Paragraph {
    fn push(&mut self, text: &str, is_link: bool) {
        self.text.push_str(text);
        if !is_link {
            self.unlinked += letters(text);
        }
    }

    /// Ends the paragraph, as a heading if it has a level.
    fn finish(&mut self, level: Option<usize>) -> Option<Block> {
        let Self { text, unlinked } = std::mem::take(self);
        let line = text::one_line(&text);
        let is_emoji_code =
            |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
        let text =
            line.split(' ').filter(|word| !is_emoji_code(word)).collect::<Vec<_>>().join(" ");
        match level {
            Some(level) => Some(Block::Heading { level, content: Self { text, unlinked } }),
            None => (!text.is_empty()).then_some(Block::Paragraph(Self { text, unlinked })),
        }
    }

    /// Whether a heading is a sentence about the project, set in large type.
    fn is_tagline(&self) -> bool {
        let heading = name::key(&self.text);
        heading.split(' ').count() >= FEWEST_TAGLINE_WORDS
            && !starts_with_any(&heading, DESCRIBING_HEADINGS)
            && !starts_with_any(&heading, INSTRUCTING_HEADINGS)
    }

    fn prose(&self) -> Option<&str> {
        // A last sentence that leads into a list or an example makes no sense without it.
        let text = match self.text.strip_suffix(':') {
            Some(lead_in) => match lead_in.rfind(". ") {
                Some(end) => &lead_in[..=end],
                None if starts_with_any(lead_in, &["A ", "An "]) => lead_in,
                None => return None,
            },
            None => &self.text,
        };
        let opening = text.trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let is_aside = starts_with_any(&opening, ASIDES);
        let is_mostly_links = self.unlinked * 3 < letters(&self.text);
        (length(text) >= FEWEST_PROSE_CHARS && !is_aside && !is_mostly_links).then_some(text)
    }
}

/// Counts a character of Chinese, Japanese or Korean twice, since it says about that much.
pub fn length(text: &str) -> usize {
    text.chars().map(|c| if c >= '\u{2e80}' && c.is_alphabetic() { 2 } else { 1 }).sum()
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphanumeric()).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PROSE: &str = "Tide tables & alerts for surfers.";

    #[test]
    fn every_markup_gives_the_same_title_and_introduction() {
        for (extension, text) in [
            (
                "md",
                "# Kestrel [![CI](a.svg)](b)\n\n[Docs for everyone](a) | [Chat with all of us](b)\n\n**Tide** tables & [alerts](c)\nfor `surfers`.",
            ),
            (
                "md",
                "---\ntitle: front matter that is long enough\n---\nKestrel\n=======\n\n> Tide tables &amp; alerts for surfers. :ocean:",
            ),
            (
                "md",
                "<!-- a comment that is long enough -->\n<h1 align=center><img alt=\"a > b\"><br>Kestrel</h1>\n<p>\n  <b>Tide tables</b> &amp; alerts\n  for surfers.\n</p>",
            ),
            (
                "md",
                "# Kestrel\n> [!WARNING]\n> This is not ready for any use yet.\n\n## Install\nRun the installer as a normal user.\n## About\nTide tables & alerts for surfers. It offers:\n- a list",
            ),
            (
                "rst",
                ".. image:: a.svg\n   :alt: the build status of the project\n\n=======\nKestrel\n=======\n\n|ci| |docs|\n\n*Tide* tables & `alerts <https://example.com>`_ for ``surfers``.",
            ),
            (
                "adoc",
                ":toc: left\n= Kestrel\n\nimage:a.svg[Build]\n\nTide tables & https://example.com[alerts] for surfers.",
            ),
            (
                "org",
                "#+TITLE: Kestrel\n\nTide tables & [[https://example.com][alerts]] for surfers.",
            ),
        ] {
            let readme = Readme::parse("README", extension, text);
            assert_eq!(readme.title.as_deref(), Some("Kestrel"), "{text}");
            assert_eq!(readme.introduction.as_deref(), Some(PROSE), "{text}");
        }
    }

    #[test]
    fn a_description_may_resemble_something_else() {
        for (text, introduction) in [
            ("# Quickwit\nHTTP search for all of your logs.", "HTTP search for all of your logs."),
            ("# Jot\n### Note taking for very busy people", "Note taking for very busy people"),
            (
                "# Tick\nA time tracker built with care:\n\n![](a.png)",
                "A time tracker built with care",
            ),
        ] {
            let readme = Readme::parse("README", "md", text);
            assert_eq!(readme.introduction.as_deref(), Some(introduction));
        }
    }

    #[test]
    fn instructions_are_no_introduction() {
        let readme =
            Readme::parse("README", "md", "## Setup\nCopy the example file and edit it.\n# Later");
        assert_eq!((readme.title, readme.introduction), (None, None));
    }

    #[test]
    fn a_manifest_keeps_code_and_loses_markup() {
        assert_eq!(without_markup("A Vec<T> for *.rs  files"), "A Vec<T> for *.rs files");
        assert_eq!(without_markup("[![CI](a.svg)](b)"), "");
        assert_eq!(without_markup("<p align=\"center\">Tides</p>"), "Tides");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_gives_one_printable_line(
            text in r#"(<h1>|</p>|<a |<!--|&#|\.\. |===|\]\[|http://|[<>&;"'`_|:=#*\[\]\n .é日\x00\x1b]|some words here){0,60}"#,
        ) {
            for extension in ["md", "rst"] {
                let readme = Readme::parse("README", extension, &text);
                for line in readme.title.iter().chain(&readme.introduction) {
                    prop_assert!(!line.contains(text::is_unprintable));
                }
            }
        }
    }
}
