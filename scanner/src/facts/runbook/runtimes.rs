//! The versions of languages and runtimes that a folder asks for.

use hangar_api::runbook::Runtime;

use super::place::Place;
use crate::facts::source;
use crate::files::File;
use crate::relative;

const MOST_VERSION_CHARS: usize = 60;

enum Where {
    FirstLine,
    /// A JSON pointer into a JSON, TOML or YAML file.
    Field(&'static str),
    /// The first word after these.
    After(&'static str),
    /// The string after these.
    QuotedAfter(&'static str),
}
use Where::{After, Field, FirstLine, QuotedAfter};

/// For each runtime the first row that gives a version counts, so pins come before ranges.
const SOURCES: &[(&str, &str, Where)] = &[
    ("Node.js", ".nvmrc", FirstLine),
    ("Node.js", ".node-version", FirstLine),
    ("Node.js", ".tool-versions", After("nodejs ")),
    ("Node.js", "package.json", Field("/volta/node")),
    ("Node.js", "package.json", Field("/engines/node")),
    ("Bun", ".bun-version", FirstLine),
    ("Bun", "package.json", Field("/engines/bun")),
    ("Python", ".python-version", FirstLine),
    ("Python", ".tool-versions", After("python ")),
    ("Python", "pyproject.toml", Field("/project/requires-python")),
    ("Python", "pyproject.toml", Field("/tool/poetry/dependencies/python")),
    ("Rust", "rust-toolchain.toml", Field("/toolchain/channel")),
    ("Rust", "rust-toolchain", QuotedAfter("channel")),
    ("Rust", "rust-toolchain", FirstLine),
    ("Rust", "Cargo.toml", Field("/package/rust-version")),
    ("Rust", "Cargo.toml", Field("/workspace/package/rust-version")),
    ("Go", "go.mod", After("go ")),
    ("Dart", "pubspec.yaml", Field("/environment/sdk")),
    ("Flutter", "pubspec.yaml", Field("/environment/flutter")),
    ("Ruby", ".ruby-version", FirstLine),
    ("Ruby", ".tool-versions", After("ruby ")),
    ("PHP", "composer.json", Field("/require/php")),
    ("Java", ".java-version", FirstLine),
    ("Elixir", "mix.exs", QuotedAfter("elixir:")),
    (".NET", "global.json", Field("/sdk/version")),
];

pub fn read(place: &Place<'_>) -> Vec<Runtime> {
    let mut runtimes: Vec<Runtime> = Vec::new();
    for (name, file_name, location) in SOURCES {
        if runtimes.last().is_some_and(|last| last.name == *name) {
            continue;
        }
        let file = match *file_name {
            // Python's usual ignore file lists it.
            ".python-version" => place.files().probe(&relative::join(place.folder, file_name)),
            _ => place.file(file_name).cloned(),
        };
        if let Some(file) = file
            && let Some(version) = version(place, &file, location).filter(|it| is_version(it))
        {
            runtimes.push(Runtime { name: (*name).to_owned(), version, source: file.path });
        }
    }
    runtimes
}

fn version(place: &Place<'_>, file: &File, location: &Where) -> Option<String> {
    let text = || place.files().read_text(file);
    let version = match location {
        Field(pointer) => place.files().document(file).pointer(pointer)?.as_str()?.to_owned(),
        FirstLine => text()?.lines().find_map(first_word)?.to_owned(),
        After(key) => {
            let text = text()?.replace('\t', " ");
            text.lines().find_map(|line| first_word(line.trim().strip_prefix(key)?))?.to_owned()
        }
        QuotedAfter(key) => source::after(&text()?, key).find_map(source::quoted)?.to_owned(),
    };
    Some(version.trim().to_owned())
}

fn first_word(line: &str) -> Option<&str> {
    line.split('#').next()?.split_whitespace().next()
}

fn is_version(text: &str) -> bool {
    (1..=MOST_VERSION_CHARS).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || " .,-_+*/^~<>=!|@".contains(c))
}
