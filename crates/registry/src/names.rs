//! Which names and versions may be sent or believed, and how they are written in an address.

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::packages::{LONGEST_NAME, LONGEST_VERSION};
use hangar_catalog::text::is_unprintable;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Whether a registry could have a package of this name. None of these can leave its base address.
pub fn is_name(ecosystem: Ecosystem, name: &str) -> bool {
    let is_forbidden = |c: char| "?#\\".contains(c) || c.is_whitespace() || is_unprintable(c);
    if name.chars().count() > LONGEST_NAME || name.contains("..") || name.contains(is_forbidden) {
        return false;
    }
    let mut parts = name.split(['/', ':']);
    if parts.any(|part| part.is_empty() || part.starts_with('.')) {
        return false;
    }
    let separators = (name.matches('/').count(), name.matches(':').count());
    match ecosystem {
        Ecosystem::Npm => separators == (usize::from(name.starts_with('@')), 0),
        Ecosystem::Go => separators.1 == 0 && !name.contains(['@', '!']),
        Ecosystem::Composer => separators == (1, 0),
        Ecosystem::Maven => separators == (0, 1) && !name.contains(['$', '{']),
        Ecosystem::Cargo => name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)),
        _ => separators == (0, 0),
    }
}

/// Whether it could be one exact version, as opposed to a range, a wildcard or noise.
pub fn is_version(version: &str) -> bool {
    version.len() <= LONGEST_VERSION
        && version.starts_with(|c: char| c.is_ascii_alphanumeric())
        && version.chars().all(|c| c.is_ascii_alphanumeric() || ".-+_!".contains(c))
}

/// As one segment of a path.
pub fn segment(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// As the segments that its slashes divide it into.
pub fn segments(text: &str) -> String {
    text.split('/').map(segment).collect::<Vec<_>>().join("/")
}
