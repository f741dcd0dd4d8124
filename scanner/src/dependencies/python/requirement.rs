//! One requirement, as PEP 508 writes it: `name[extras] >=1.0 ; marker` or `name @ address`.

use hangar_api::dependencies::DependencySource;
use hangar_catalog::packages::pypi_name;

use crate::dependencies::workspace::Need;
use crate::dependencies::{address, ranges};

/// The name that a requirement starts with, and the rest.
pub fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_' | '.'));
    text.split_at(end.unwrap_or(text.len()))
}

pub fn parse(text: &str, dev: bool) -> Option<Need> {
    let (name, rest) = split_name(text.trim());
    if name.is_empty() || name.trim_matches(['-', '_', '.']) != name {
        return None;
    }
    let mut rest = rest.trim_start();
    if rest.starts_with('[') {
        rest = rest.split_once(']')?.1.trim_start();
    }
    if let Some(place) = rest.strip_prefix('@') {
        return Some(at_place(name, place.split_whitespace().next()?.trim_end_matches(';'), dev));
    }
    let range = rest.split(';').next()?.trim_matches([' ', '\t', '(', ')']);
    (range.is_empty() || ["<", ">", "==", "!=", "~="].iter().any(|it| range.starts_with(it))).then(
        || Need {
            is_conditional: rest.contains(';'),
            ..Need::new(&pypi_name(name), Some(range), dev).pinned(pin(range))
        },
    )
}

/// As `parse`, and also the addresses that pip takes, named by `#egg=` or by a wheel's file name.
pub fn parse_for_pip(text: &str, dev: bool) -> Option<Need> {
    let text = text.strip_prefix("-e").or(text.strip_prefix("--editable")).unwrap_or(text);
    let text = text.trim_start_matches([' ', '=']);
    let place = text.split_whitespace().next()?;
    if let Some((_, egg)) =
        place.split_once("#egg=").filter(|_| !split_name(place).1.starts_with('@'))
    {
        return Some(at_place(split_name(egg).0, place, dev));
    }
    if let Some(wheel) = place.split(['#', '?']).next()?.strip_suffix(".whl") {
        let mut parts = wheel.rsplit(['/', '\\']).next()?.split('-');
        return Some(at_place(parts.next()?, place, dev).pinned(parts.next()));
    }
    parse(text, dev).filter(|_| {
        ![".zip", ".tar.gz"].iter().any(|archive| place.ends_with(archive) && !place.contains('@'))
    })
}

fn at_place(name: &str, place: &str, dev: bool) -> Need {
    let source = address::source(place).unwrap_or(DependencySource::Path);
    Need::new(&pypi_name(name), Some(place), dev).from(source)
}

/// The one version that a range allows. `==2.1.*` allows many.
pub fn pin(range: &str) -> Option<&str> {
    range.split(',').find_map(|clause| {
        ranges::exact(clause.trim().strip_prefix("==")?.trim_start_matches('='), 1)
    })
}
