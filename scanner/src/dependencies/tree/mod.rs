//! JSON, TOML and YAML as one kind of tree, which borrows from the text.
//!
//! General parsers are too slow and too hungry for lockfiles. Each syntax has a quick reader for
//! what tools write, which stops at anything unusual and leaves that file to the general parser.

mod cursor;
mod node;
#[cfg(test)]
mod tests;
mod toml;
mod yaml;
mod yarn;

use self::cursor::Cursor;
pub use self::node::Node;
use crate::files::formats;
use crate::problems::Cause;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Toml,
    /// Of several documents, the last is read.
    Yaml,
    /// The lockfile of Yarn 1, which only looks like YAML.
    Yarn,
}

#[derive(Debug)]
pub struct Fault {
    pub cause: Cause,
    /// Whether all was well until the text ended.
    pub is_at_end: bool,
}

pub fn parse(text: &str, syntax: Syntax) -> Result<Node<'_>, Fault> {
    let start = if syntax == Syntax::Yaml { yaml::last_document(text) } else { 0 };
    let stop = match quick(text, start, syntax) {
        Ok(tree) => return Ok(tree),
        Err(stop) => stop,
    };
    let line = formats::line_at(text, stop);
    let is_small = text.len() as u64 <= formats::MOST_PARSED_BYTES;
    let (format, general) = match syntax {
        Syntax::Json => ("JSON", is_small.then(|| formats::parse_json(text))),
        Syntax::Toml => ("TOML", is_small.then(|| formats::parse_toml(text))),
        Syntax::Yaml => {
            let lines_before = "\n".repeat(formats::line_at(text, start) - 1);
            ("YAML", is_small.then(|| formats::parse_yaml(&(lines_before + &text[start..]))))
        }
        Syntax::Yarn => ("Yarn syntax", Some(Err(Cause(format!("see line {line}"))))),
    };
    let cause = match general {
        Some(Ok(tree)) => return Ok(tree),
        Some(Err(cause)) => formats::invalid(format, &cause),
        None => {
            Cause(format!("The {format} is invalid, or too unusual for its size, at line {line}"))
        }
    };
    let is_at_end = text.get(stop..).is_none_or(|rest| !rest.trim_end().contains('\n'));
    Err(Fault { cause, is_at_end })
}

/// The tree, or the offset where reading stopped.
fn quick(text: &str, start: usize, syntax: Syntax) -> Result<Node<'_>, usize> {
    let mut cursor = Cursor::new(text, start, syntax);
    let tree = match syntax {
        Syntax::Json => cursor.json_document(),
        Syntax::Toml => toml::document(&mut cursor),
        Syntax::Yaml => yaml::document(&mut cursor),
        Syntax::Yarn => yarn::document(&mut cursor),
    };
    tree.ok_or(cursor.at)
}
