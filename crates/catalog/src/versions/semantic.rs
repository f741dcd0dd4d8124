//! SemVer, and the dialects of it that pub and NuGet speak.

use super::{Key, Version, number};

/// The fields are in the order in which they count.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Labelled {
    release: Vec<u64>,
    is_stable: bool,
    prerelease: Vec<Label>,
    build: Vec<Label>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Number(u64),
    Word(String),
}

/// Build metadata, such as Go's `+incompatible`, does not count.
pub fn strict(text: &str) -> Option<Version> {
    let mut version = semver::Version::parse(text).ok()?;
    version.build = semver::BuildMetadata::EMPTY;
    Some(Version {
        release: vec![version.major, version.minor, version.patch],
        is_prerelease: !version.pre.is_empty(),
        key: Key::Semantic(version),
    })
}

/// `1.0.0+1` is newer than `1.0.0`.
pub fn dart(text: &str) -> Option<Version> {
    Labelled::parse(text).filter(|version| version.release.len() == 3).map(Version::from)
}

/// One to four numbers, and labels in any case.
pub fn nuget(text: &str) -> Option<Version> {
    let mut version = Labelled::parse(&text.to_ascii_lowercase())?;
    if version.release.len() > 4 {
        return None;
    }
    version.release.resize(4, 0);
    version.build.clear();
    Some(version.into())
}

impl Labelled {
    fn parse(text: &str) -> Option<Self> {
        let (text, build) = split_labels(text, '+')?;
        let (text, prerelease) = split_labels(text, '-')?;
        let release = text.split('.').map(number).collect::<Option<_>>()?;
        Some(Self { release, is_stable: prerelease.is_empty(), prerelease, build })
    }
}

impl From<Labelled> for Version {
    fn from(version: Labelled) -> Self {
        Self {
            release: version.release.clone(),
            is_prerelease: !version.is_stable,
            key: Key::Labelled(version),
        }
    }
}

/// What stands before `sign`, and the labels after it. None if one of them is malformed.
fn split_labels(text: &str, sign: char) -> Option<(&str, Vec<Label>)> {
    let Some((before, labels)) = text.split_once(sign) else { return Some((text, Vec::new())) };
    let labels = labels.split('.').map(|label| {
        let is_plain = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        (is_plain && !label.is_empty())
            .then(|| number(label).map_or_else(|| Label::Word(label.to_owned()), Label::Number))
    });
    Some((before, labels.collect::<Option<_>>()?))
}
