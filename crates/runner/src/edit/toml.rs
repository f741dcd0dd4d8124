//! Constraints in a `Cargo.toml` and a `pyproject.toml`.

use std::ops::Range;

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::upgrade::is_same_name;
use toml_edit::{Document, Item, Value};

use super::{Place, lines};

const CARGO_SECTIONS: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// The items at `path`, in which `*` is any key.
fn at<'a>(top: &'a Item, path: &[&str]) -> Vec<&'a Item> {
    path.iter().fold(vec![top], |items, key| {
        let entries = items.into_iter().flat_map(entries);
        entries.filter(|(name, _)| *key == "*" || name == key).map(|(_, item)| item).collect()
    })
}

fn entries(item: &Item) -> impl Iterator<Item = (&str, &Item)> {
    item.as_table_like().into_iter().flat_map(|table| table.iter())
}

/// Between a string's quotes.
fn inside(value: &Value, text: &str) -> Option<Range<usize>> {
    let span = value.as_str().and(value.span())?;
    let quotes =
        if ["\"\"\"", "'''"].iter().any(|it| text[span.clone()].starts_with(it)) { 3 } else { 1 };
    Some(span.start + quotes..span.end - quotes)
}

/// Of `name = "1"` or `name = { version = "1" }`, unless it comes from elsewhere than a registry.
fn version_of(entry: &Item, text: &str) -> Option<Range<usize>> {
    let is_elsewhere = ["path", "git", "url"].iter().any(|key| entry.get(key).is_some());
    inside(entry.get("version").unwrap_or(entry).as_value()?, text).filter(|_| !is_elsewhere)
}

pub fn in_cargo(text: &str, name: &str) -> Vec<Place> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let holders = [&[][..], &["workspace"], &["target", "*"]]
        .into_iter()
        .flat_map(|it| at(document.as_item(), it));
    let sections = holders.flat_map(|holder| CARGO_SECTIONS.iter().filter_map(|it| holder.get(it)));
    let place = |(key, entry): (&str, &Item)| {
        let real = entry.get("package").and_then(Item::as_str).unwrap_or(key);
        let span = version_of(entry, text).filter(|_| real == name)?;
        Some(Place { is_alias: key != name, ..span.into() })
    };
    sections.flat_map(entries).filter_map(place).collect()
}

pub fn in_pyproject(text: &str, name: &str) -> Vec<Place> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let all = |paths: &'static [&'static [&'static str]]| {
        paths.iter().flat_map(|path| at(document.as_item(), path))
    };
    let lists = all(&[
        &["project", "dependencies"],
        &["project", "optional-dependencies", "*"],
        &["dependency-groups", "*"],
        &["tool", "uv", "dev-dependencies"],
    ]);
    let strings =
        lists.filter_map(Item::as_array).flatten().filter_map(|value| inside(value, text));
    let standard = strings.filter_map(|span| lines::in_requirement(text, span, name));
    let tables = all(&[
        &["tool", "poetry", "dependencies"],
        &["tool", "poetry", "dev-dependencies"],
        &["tool", "poetry", "group", "*", "dependencies"],
    ]);
    let named =
        tables.flat_map(entries).filter(|(key, _)| is_same_name(Ecosystem::Pypi, key, name));
    let poetrys = named.filter_map(|(_, entry)| {
        Some(Place { is_npm_like: true, ..version_of(entry, text)?.into() })
    });
    standard.chain(poetrys).collect()
}
