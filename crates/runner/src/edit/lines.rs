//! Constraints in files that give a package a line: requirements, and YAML in block style.

use std::ops::Range;
use std::sync::LazyLock;

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::upgrade::is_same_name;
use regex::Regex;

use super::Place;

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line.trim_end_matches(['\r', '\n'])))
    })
}

pub fn in_requirements(text: &str, name: &str) -> Vec<Place> {
    lines(text).filter_map(|(at, line)| in_requirement(text, at..at + line.len(), name)).collect()
}

/// `span` holds one requirement, as in PEP 508.
pub fn in_requirement(text: &str, span: Range<usize>, name: &str) -> Option<Place> {
    static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
        let clause = r"[<>=!~]=*\s*[0-9][\w.*+!-]*";
        let rest = r"\s*\)?\s*(?:$|[;#\\]|--)";
        crate::pattern(&format!(
            r"^\s*([\w.-]+)(?:\s*\[[^\]]*\])?(?:\s*\(?\s*({clause}(?:\s*,\s*{clause})*)|()){rest}"
        ))
    });
    let found = REQUIREMENT.captures(&text[span.clone()])?;
    let constraint = found.get(2).or(found.get(3))?.range();
    let place = span.start + constraint.start..span.start + constraint.end;
    is_same_name(Ecosystem::Pypi, &found[1], name).then(|| place.into())
}

/// Under the top-level keys `sections`: as `name: 1.0`, or with a `version:` below the name.
pub fn in_yaml(text: &str, name: &str, sections: &[&str]) -> Vec<Place> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        crate::pattern(
            r#"^( *)["']?([^\s"':#]+)["']?:(?:[ \t]+(?:"([^"]*)"|'([^']*)'|([^#\s](?:[^#]*[^#\s])?))|())\s*(?:#.*)?$"#,
        )
    });
    let entries = lines(text).filter_map(|(at, line)| {
        let found = ENTRY.captures(line)?;
        let value = (3..=6).find_map(|group| found.get(group))?;
        Some((found[1].len(), found.get(2)?.as_str(), at + value.start()..at + value.end()))
    });
    let (entries, mut places, mut is_inside) = (Vec::from_iter(entries), Vec::new(), false);
    for (at, (depth, key, value)) in entries.iter().enumerate() {
        if *depth == 0 {
            is_inside = sections.contains(key);
        } else if is_inside && *key == name {
            let mut below =
                entries[at + 1..].iter().take_while(|(deeper, ..)| deeper > depth).peekable();
            let span = match below.peek() {
                Some(_) => below.find(|(_, key, _)| *key == "version").map(|(.., value)| value),
                None => Some(value),
            };
            places.extend(
                span.filter(|it| !text[(*it).clone()].contains([':', '{', '&']))
                    .cloned()
                    .map(Place::from),
            );
        }
    }
    places
}
