//! The order of versions, by each ecosystem's own rules.

mod composer;
mod gem;
mod maven;
mod semantic;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use hangar_api::dependencies::Ecosystem;
use hangar_api::packages::Gap;

const MAX_BYTES: usize = 256;

/// None if either is not a version there. Two spellings of one version are equal.
pub fn compare(ecosystem: Ecosystem, a: &str, b: &str) -> Option<Ordering> {
    Some(Version::parse(ecosystem, a)?.key.cmp(&Version::parse(ecosystem, b)?.key))
}

/// A total order, for sorting: what is not a version comes first.
pub fn order(ecosystem: Ecosystem, a: &str, b: &str) -> Ordering {
    let key = |text| (Version::parse(ecosystem, text).map(|version| version.key), text);
    key(a).cmp(&key(b))
}

/// Whether one of `others` is `version`, in any spelling.
pub fn is_among<'a>(
    ecosystem: Ecosystem,
    version: &str,
    others: impl IntoIterator<Item = &'a str>,
) -> bool {
    let is_same =
        |other| other == version || compare(ecosystem, version, other) == Some(Ordering::Equal);
    others.into_iter().any(is_same)
}

/// False for what is not a version. Go's pseudo-versions are pre-releases.
pub fn is_prerelease(ecosystem: Ecosystem, version: &str) -> bool {
    Version::parse(ecosystem, version).is_some_and(|version| version.is_prerelease)
}

/// The highest stable version; without one, the highest pre-release.
pub fn newest<'a>(
    ecosystem: Ecosystem,
    versions: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let ranked = versions.into_iter().filter_map(|text| {
        let version = Version::parse(ecosystem, text)?;
        Some((!version.is_prerelease, !version.is_old_date(ecosystem), version.key, text))
    });
    ranked.max().map(|(.., text)| text)
}

/// A step that the ecosystem's caret would refuse is major, as from 0.4 to 0.5 in npm or Cargo.
pub fn gap(ecosystem: Ecosystem, used: &str, latest: &str) -> Option<Gap> {
    let (from, to) = (Version::parse(ecosystem, used)?, Version::parse(ecosystem, latest)?);
    if from.is_old_date(ecosystem) && !to.is_old_date(ecosystem) {
        return None;
    }
    if from.key >= to.key {
        return Some(Gap::Current);
    }
    if let (Key::Python(from), Key::Python(to)) = (&from.key, &to.key)
        && from.epoch() != to.epoch()
    {
        return Some(Gap::Major);
    }
    let length = from.release.len().max(to.release.len());
    let Some(changed) = (0..length).find(|&at| from.number(at) != to.number(at)) else {
        return Some(if from.is_prerelease {
            Gap::Prerelease
        } else if ecosystem == Ecosystem::Maven && maven::names_a_platform(latest) {
            Gap::Current
        } else {
            Gap::Patch
        });
    };
    let zeros_that_shift = match ecosystem {
        Ecosystem::Npm | Ecosystem::Cargo | Ecosystem::Composer => 2,
        Ecosystem::Pub => 1,
        _ => 0,
    };
    let breaking = (0..zeros_that_shift).take_while(|&at| from.number(at) == 0).count();
    Some(match changed {
        _ if changed <= breaking => Gap::Major,
        1 => Gap::Minor,
        _ => Gap::Patch,
    })
}

pub(crate) struct Version {
    pub key: Key,
    pub is_prerelease: bool,
    /// The numbers that it starts with.
    release: Vec<u64>,
}

/// Sorts as the version does, among those of one ecosystem.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Semantic(semver::Version),
    Labelled(semantic::Labelled),
    Python(pep440_rs::Version),
    /// The last is always [`Part::End`].
    Parts(Vec<Part>),
}

/// Least first. Words sort by their rank, then by their letters.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    /// Makes a version older than if it ended here.
    Early(u8, String),
    End,
    Late(u8, String),
    /// Maven's `1-2`, which is older than `1.2`.
    Build(u64),
    Number(u64),
}

impl Version {
    pub fn parse(ecosystem: Ecosystem, text: &str) -> Option<Self> {
        let text = text.trim();
        if text.len() > MAX_BYTES || !text.is_ascii() {
            return None;
        }
        match ecosystem {
            Ecosystem::Cargo => semantic::strict(text),
            Ecosystem::Npm | Ecosystem::Go => semantic::strict(without_v(text)),
            Ecosystem::Pub => semantic::dart(text),
            Ecosystem::Nuget => semantic::nuget(text),
            Ecosystem::Pypi => python(text),
            Ecosystem::Rubygems => gem::parse(text),
            Ecosystem::Composer => composer::parse(text),
            Ecosystem::Maven => maven::parse(text),
        }
    }

    fn from_parts(mut parts: Vec<Part>, is_prerelease: bool) -> Self {
        let numbers = parts.iter().map_while(|part| match part {
            Part::Number(number) => Some(*number),
            _ => None,
        });
        let release = numbers.collect();
        parts.push(Part::End);
        Self { key: Key::Parts(parts), is_prerelease, release }
    }

    fn number(&self, at: usize) -> u64 {
        self.release.get(at).copied().unwrap_or(0)
    }

    /// Maven's early uploads, such as commons-collections 20040616, outrank every later release.
    fn is_old_date(&self, ecosystem: Ecosystem) -> bool {
        ecosystem == Ecosystem::Maven && (19_900_000..20_100_000).contains(&self.number(0))
    }
}

fn python(text: &str) -> Option<Version> {
    let version: pep440_rs::Version = text.parse().ok()?;
    let (release, is_prerelease) = (version.release().to_vec(), version.any_prerelease());
    Some(Version { key: Key::Python(version), is_prerelease, release })
}

fn without_v(text: &str) -> &str {
    text.strip_prefix('v').unwrap_or(text)
}

/// None unless it is all digits. One too large to hold counts as the largest.
fn number(text: &str) -> Option<u64> {
    let is_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| text.parse().unwrap_or(u64::MAX))
}

/// The runs of digits and of other characters in `text`.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_digit = text.chars().next()?.is_ascii_digit();
        let end = text.find(|c: char| c.is_ascii_digit() != is_digit).unwrap_or(text.len());
        let (run, rest) = text.split_at(end);
        text = rest;
        Some(run)
    })
}

fn trim_zeros(parts: &mut Vec<Part>) {
    while matches!(parts.last(), Some(Part::Number(0) | Part::Build(0))) {
        parts.pop();
    }
}
