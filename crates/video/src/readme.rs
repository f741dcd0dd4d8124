//! What a README has that is worth showing.

use std::sync::LazyLock;

use hangar_catalog::text::one_line;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag, TagEnd};
use regex::Regex;

use crate::pattern;

const MOST_FEATURES: usize = 5;
const FEWEST_FEATURES: usize = 3;
const FEATURE_CHARS: usize = 56;
const TITLE_CHARS: usize = 32;
const CODE_LINES: usize = 12;
const CODE_COLUMNS: usize = 90;
const LANGUAGES: &str = "js jsx ts tsx javascript typescript py python pycon rs rust go ruby rb php java kotlin swift c cpp cs csharp dart elixir";

#[derive(Debug, Default, PartialEq)]
pub struct Readme {
    pub title: Option<String>,
    pub features: Vec<String>,
    /// The commands that install something from a registry: the project, or what it needs.
    pub installs: Vec<String>,
    /// The start of its first example.
    pub code: Vec<String>,
}

impl Readme {
    pub fn read(markdown: &str) -> Self {
        let markdown = hangar_secrets::redact(markdown).replace("\r\n", "\n");
        let of_features = pattern("(?i)feature|benefit|highlight|why |caracter|ventaja");
        let (mut readme, mut text, mut language) = (Self::default(), String::new(), String::new());
        let (mut is_listing, mut lists, mut pictures, mut headings) = (false, 0, 0, 0);
        for event in Parser::new(&markdown) {
            match event {
                Event::Start(Tag::Heading { .. } | Tag::Item) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    language = if let CodeBlockKind::Fenced(name) = kind {
                        name.to_lowercase()
                    } else {
                        String::new()
                    };
                }
                Event::End(TagEnd::CodeBlock) => {
                    readme.take_code(&language, &std::mem::take(&mut text))
                }
                Event::End(TagEnd::Heading(level)) => {
                    let title = Some(one_line(&text))
                        .filter(|it| (1..=TITLE_CHARS).contains(&it.chars().count()));
                    readme.title = readme
                        .title
                        .or(title.filter(|_| level == HeadingLevel::H1 && headings == 0));
                    (is_listing, headings) = (
                        readme.features.is_empty()
                            && of_features.is_match(&text)
                            && !is_promise(&text),
                        headings + 1,
                    );
                }
                Event::Start(Tag::List(_)) => lists += 1,
                Event::End(TagEnd::List(_)) => lists -= 1,
                Event::Start(Tag::Image { .. }) => pictures += 1,
                Event::End(TagEnd::Image) => pictures -= 1,
                Event::End(TagEnd::Item) if is_listing && lists == 1 => {
                    readme.features.extend(feature(&text))
                }
                Event::End(TagEnd::Item) => text.clear(),
                Event::Text(part) | Event::Code(part) if pictures == 0 => text.push_str(&part),
                Event::SoftBreak => text.push(' '),
                _ => {}
            }
        }
        readme.features.truncate(if readme.features.len() < FEWEST_FEATURES {
            0
        } else {
            MOST_FEATURES
        });
        readme
    }

    fn take_code(&mut self, language: &str, code: &str) {
        static INSTALL: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?m)^(?:\$ )?((?:npm|pnpm|yarn|bun|pipx?|uv|cargo|go|gem|brew|composer) (?:i|install|add|get|require) (?:-\w |--[\w-]+ )*[@\w][\w@/.-]{1,40})\s*$",
            )
        });
        self.installs.extend(
            INSTALL
                .captures_iter(code)
                .map(|it| it[1].to_owned())
                .filter(|it| !it.contains(" -r ")),
        );
        if !self.code.is_empty()
            || LANGUAGES.split(' ').all(|it| language.split([' ', ',']).next() != Some(it))
        {
            return;
        }
        let mut lines =
            Vec::from_iter(code.trim_end().lines().map(|line| line.replace('\t', "  ")));
        if lines.len() > CODE_LINES {
            // Only where a paragraph of it ends, so that no block is left open.
            let is_gap = |at: &usize| {
                lines[*at].is_empty()
                    && lines.get(at + 1).is_some_and(|next| !next.starts_with(' '))
            };
            lines.truncate((0..=CODE_LINES).rev().find(is_gap).unwrap_or(0));
        }
        if lines.len() >= 3 && lines.iter().all(|it| it.chars().count() <= CODE_COLUMNS) {
            self.code = lines;
        }
    }
}

/// Whether it tells of something that the project does not have today.
fn is_promise(text: &str) -> bool {
    static PROMISE: LazyLock<Regex> = LazyLock::new(|| {
        let words = "planned|upcoming|future|roadmap|to.?do|soon|wip|missing|not|yet|removed|deprecated|experimental|futur[oa]s?|próxim\\w+|pendientes?";
        pattern(&format!(r"(?i)~~|🚧|❌|\b({words})\b"))
    });
    PROMISE.is_match(text)
}

/// Its name, without the explanation that follows. None if that is still too long to read.
fn feature(item: &str) -> Option<String> {
    static NAME_END: LazyLock<Regex> = LazyLock::new(|| pattern(r": | [-–—] | \(|\. "));
    let item = Some(one_line(item)).filter(|it| !is_promise(it))?;
    let item = item
        .trim_start_matches("[x]")
        .trim_start_matches(|c: char| !c.is_alphanumeric() && c != '[');
    let name = NAME_END.split(item).next()?.trim_end_matches('.');
    ((3..=FEATURE_CHARS).contains(&name.chars().count()) && !name.starts_with('['))
        .then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_what_is_there_however_the_file_was_saved_and_nothing_that_is_only_planned() {
        let text = "# Tide ![badge](b.svg)\n\n```sh\n$ pip install tide\n```\n\n## Features\n\n- 🌊 **Tables**: for any port\n\
                    - Works offline (mostly)\n- [ ] Alarms\n- Sync: coming soon\n- ~~Charts~~\n- [x] No account.\n\n## Use\n\n- Not a feature\n\n```python\na = 1\nb = 2\nc = 3\n```\n";
        let readme = Readme::read(text);
        assert_eq!(
            (readme.title.as_deref(), readme.installs.first().map(String::as_str)),
            (Some("Tide"), Some("pip install tide"))
        );
        assert_eq!(
            (&readme.features[..], readme.code.len()),
            (&["Tables", "Works offline", "No account"].map(String::from)[..], 3)
        );
        assert!(
            Readme::read(&text.replace("## Features", "## Planned features")).features.is_empty()
        );
        assert_eq!(Readme::read(&text.replace('\n', "\r\n")), readme);
        assert_eq!(
            Readme::read("Just words.\n\n```\npip install -r requirements.txt\n```"),
            Readme::default()
        );
    }
}
