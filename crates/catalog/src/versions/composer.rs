//! Composer's versions: up to four numbers and a stability. A branch is not a version.

use super::{Part, Version, number, runs, without_v};

const DEV: Part = Part::Early(0, String::new());

pub fn parse(text: &str) -> Option<Version> {
    let text = text.to_ascii_lowercase();
    let text = without_v(text.split('+').next()?);
    let (text, is_dev) = text.strip_suffix("dev").map_or((text, false), |text| (text, true));
    let (release, rest) =
        text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let release = match release.strip_suffix(['.', '-', '_']) {
        Some(release) if is_dev || !rest.is_empty() => release,
        _ => release,
    };

    // Only a date may be written with hyphens.
    let is_date = runs(release).next()?.len() >= 4;
    let numbers = release.split(|c| c == '.' || (is_date && c == '-'));
    let mut parts: Vec<_> =
        numbers.map(|it| number(it).map(Part::Number)).collect::<Option<_>>()?;
    if parts.len() > 4 {
        return None;
    }
    parts.resize(4, Part::Number(0));

    let mut words = rest.split(['.', '-']).flat_map(runs);
    let stability = match words.next() {
        None | Some("stable") => None,
        Some("alpha" | "a") => Some(Part::Early(1, String::new())),
        Some("beta" | "b") => Some(Part::Early(2, String::new())),
        Some("rc") => Some(Part::Early(3, String::new())),
        Some("patch" | "pl" | "p") => Some(Part::Late(0, String::new())),
        Some(_) => return None,
    };
    let counters: Vec<_> = words.map(|it| number(it).map(Part::Number)).collect::<Option<_>>()?;
    let is_prerelease = is_dev || matches!(stability, Some(Part::Early(..)));
    if let Some(stability) = stability {
        parts.push(stability);
        parts.extend(counters);
    }
    parts.extend(is_dev.then_some(DEV));
    Some(Version::from_parts(parts, is_prerelease))
}
