//! Changes a package's constraint in a manifest's text, and not a byte else.

mod constraint;
mod json;
mod lines;
#[cfg(test)]
mod tests;
mod toml;

use std::ops::Range;

pub use constraint::Aim;
use hangar_api::dependencies::Ecosystem;
use hangar_api::runs::Upgrade;

/// Where a manifest holds a constraint.
struct Place {
    span: Range<usize>,
    /// As Poetry's tables are, in a Python project.
    is_npm_like: bool,
    /// Whether it goes by another name, which is how a project keeps an old version on purpose.
    is_alias: bool,
}

impl From<Range<usize>> for Place {
    fn from(span: Range<usize>) -> Self {
        Self { span, is_npm_like: false, is_alias: false }
    }
}

/// None if the file does not name the package.
pub fn rewrite(file: &str, text: &str, upgrade: &Upgrade, aim: Aim) -> Option<String> {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let name = &upgrade.name;
    let mut places = match upgrade.ecosystem {
        Ecosystem::Npm if file.ends_with(".yaml") => {
            lines::in_yaml(body, name, &["catalog", "catalogs"])
        }
        Ecosystem::Npm => json::places(body, name),
        Ecosystem::Pub => lines::in_yaml(body, name, &["dependencies", "dev_dependencies"]),
        Ecosystem::Cargo => toml::in_cargo(body, name),
        Ecosystem::Pypi if file.ends_with(".toml") => toml::in_pyproject(body, name),
        Ecosystem::Pypi => lines::in_requirements(body, name),
        _ => Vec::new(),
    };
    if places.iter().any(|place| !place.is_alias) {
        places.retain(|place| !place.is_alias);
    }
    places.sort_by_key(|place| std::cmp::Reverse(place.span.start));
    let mut changed = body.to_owned();
    for place in &places {
        let new =
            constraint::raised(body.get(place.span.clone())?, upgrade, place.is_npm_like, aim);
        // A YAML key without a value has no space after it yet.
        let lead =
            if body[..place.span.start].ends_with(':') && !new.is_empty() { " " } else { "" };
        changed.replace_range(place.span.clone(), &format!("{lead}{new}"));
    }
    (!places.is_empty()).then(|| format!("{}{changed}", &text[..text.len() - body.len()]))
}
