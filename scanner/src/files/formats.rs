//! One tolerant reader for each general format. An error gives the place, never the content.

use std::borrow::Cow;

use hangar_api::scan::ProblemCode;
use memchr::memmem;
use serde::de::DeserializeOwned;

use super::{File, ProjectFiles};
use crate::problems::Cause;

/// General parsers need ten times a file's size, or more.
pub const MOST_PARSED_BYTES: u64 = 16 << 20;
const MOST_YAML_NODES: usize = 4_000_000;

impl ProjectFiles {
    pub fn read_json<T: DeserializeOwned>(&self, file: &File) -> Option<T> {
        self.read_as(file, "JSON", parse_json)
    }

    pub fn read_toml<T: DeserializeOwned>(&self, file: &File) -> Option<T> {
        self.read_as(file, "TOML", parse_toml)
    }

    pub fn read_yaml<T: DeserializeOwned>(&self, file: &File) -> Option<T> {
        self.read_as(file, "YAML", parse_yaml)
    }

    /// What `take` makes of the document's root element.
    pub fn read_xml<T>(
        &self,
        file: &File,
        take: impl FnOnce(roxmltree::Node<'_, '_>) -> T,
    ) -> Option<T> {
        self.read_as(file, "XML", |text| {
            let text = with_html_entities_as_text(text);
            Ok(take(parse_xml(&text)?.root_element()))
        })
    }

    fn read_as<T>(
        &self,
        file: &File,
        format: &str,
        parse: impl FnOnce(&str) -> Result<T, Cause>,
    ) -> Option<T> {
        if self.resolve(file)?.size > MOST_PARSED_BYTES {
            let limit = MOST_PARSED_BYTES >> 20;
            let message = format!("The file is over the limit of {limit} MiB for {format}");
            self.report(ProblemCode::OverLimit, &file.path, &message);
            return None;
        }
        let text = self.read_text(file)?;
        let report = |cause| {
            let cause = conflict(&text).unwrap_or_else(|| invalid(format, &cause));
            self.report(ProblemCode::MalformedFile, &file.path, &cause.0);
        };
        parse(&text).map_err(report).ok()
    }
}

/// The first merge conflict that is left in a text.
pub fn conflict(text: &str) -> Option<Cause> {
    let bytes = text.as_bytes();
    let at = memmem::find_iter(bytes, b"<<<<<<< ").find(|&at| at == 0 || bytes[at - 1] == b'\n')?;
    Some(Cause(format!("A merge conflict is unresolved at line {}", line_at(text, at))))
}

pub fn invalid(format: &str, cause: &Cause) -> Cause {
    Cause(format!("The file is not valid {format}: {}", without_quotations(&cause.0)))
}

/// Parsers quote what they stumbled on, and a problem leaves the machine. A lone sign may stay.
fn without_quotations(mut message: &str) -> String {
    let mut kept = String::new();
    while let Some(at) = message.find(['"', '\'', '`']) {
        let (before, rest) = message.split_at(at + 1);
        kept.push_str(before);
        let mark = &before[at..];
        if before[..at].ends_with(char::is_alphanumeric) {
            message = rest;
            continue;
        }
        // Only a string in double quotes may itself hold its mark.
        let end = if mark == "\"" { rest.rfind(mark) } else { rest.find(mark) };
        let (quoted, after) = end.map_or((rest, ""), |end| (&rest[..end], &rest[end + 1..]));
        kept.extend([if quoted.chars().count() > 2 { "…" } else { quoted }, mark]);
        message = after;
    }
    kept + message
}

pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// Accepts comments and trailing commas.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, Cause> {
    if text.trim().is_empty() {
        return Err(Cause("it is empty".to_owned()));
    }
    // The strict parser is several times faster, and nearly always enough.
    serde_json::from_str(text).or_else(|_| {
        jsonc_parser::parse_to_serde_value(text, &Default::default())
            .map_err(|error| Cause(error.to_string()))
    })
}

pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T, Cause> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        Cause(format!("{} at line {}", error.message(), before.matches('\n').count() + 1))
    })
}

/// Keeps the parser's limits on aliases and depth, which refuse an alias bomb.
pub fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<T, Cause> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MOST_YAML_NODES,
            max_events: 2 * MOST_YAML_NODES,
        },
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| Cause(error.to_string()))
}

/// Accepts a document type, and blank lines before the declaration. Nothing external is loaded.
pub fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, Cause> {
    if hangar_catalog::xml::is_nested_too_deep(text) {
        return Err(Cause(format!(
            "elements are nested over {} deep",
            hangar_catalog::xml::MOST_DEPTH
        )));
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| Cause(error.to_string()))
}

/// Maven accepts HTML's entities, such as `&oslash;`, which XML does not define.
fn with_html_entities_as_text(xml: &str) -> Cow<'_, str> {
    if !xml.contains('&') || xml.contains("<!ENTITY") {
        return Cow::Borrowed(xml);
    }
    let mut pieces = xml.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_html = piece.split_once(';').is_some_and(|(name, _)| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && !matches!(name, "" | "amp" | "lt" | "gt" | "quot" | "apos")
        });
        text.extend([if is_html { "&amp;" } else { "&" }, piece]);
    }
    Cow::Owned(text)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn json_may_have_comments_and_trailing_commas() {
        let value: Value = parse_json("// app\n{\"a\": [1,], /* b */ }").unwrap();
        assert_eq!(value, json!({"a": [1]}));
    }

    #[test]
    fn errors_give_the_line_and_none_of_its_content() {
        for cause in [
            parse_json::<Value>("{\n\"key\": \"hunter2").unwrap_err(),
            parse_toml::<Value>("a = 1\nkey = \"hunter2").unwrap_err(),
            parse_yaml::<Value>("a: 1\nkey: \"hunter2").unwrap_err(),
        ] {
            assert!(cause.0.contains("line 2") && !cause.0.contains("hunter2"), "{cause}");
        }
    }

    #[test]
    fn what_a_parser_quotes_is_left_out() {
        for (said, kept) in [
            ("expected 'hunter2' tag, not 'a' at 1:9", "expected '…' tag, not 'a' at 1:9"),
            (r#"string "hun\"ter2", expected `,`"#, r#"string "…", expected `,`"#),
            ("it doesn't end: `hunter2", "it doesn't end: `…`"),
        ] {
            assert_eq!(without_quotations(said), kept);
        }
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let mut yaml = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
        for level in 1..12 {
            let aliases = format!("*a{}, ", level - 1).repeat(9);
            yaml += &format!("a{level}: &a{level} [{aliases}]\n");
        }
        assert!(parse_yaml::<Value>(&yaml).is_err());
    }

    #[test]
    fn endless_nesting_is_refused() {
        let refuse = || {
            let brackets = "[".repeat(200_000);
            assert!(parse_json::<Value>(&brackets).is_err());
            assert!(parse_yaml::<Value>(&brackets).is_err());
            assert!(parse_toml::<Value>(&format!("a = {brackets}")).is_err());
            assert!(parse_xml(&"<a>".repeat(200_000)).is_err());
        };
        let thread =
            std::thread::Builder::new().stack_size(crate::rounds::STACK_BYTES).spawn(refuse);
        thread.unwrap().join().unwrap();
    }
}
