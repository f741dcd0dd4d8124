//! What one file holds, by its name and its content.

use std::borrow::Cow;
use std::collections::HashSet;

use hangar_api::skipped::SkipReason;
use hangar_catalog::folders;
use hangar_secrets::Rule;

use crate::discovery::markers;
use crate::files::encoding;
use crate::relative;

pub const MOST_BYTES: u64 = 2 << 20;
/// As far as git looks for a NUL.
const SNIFFED_BYTES: usize = 8000;
/// Known to be binary without the cost of reading them.
const MEDIA: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "psd", "ttf", "otf", "woff", "woff2",
    "eot", "mp3", "mp4", "mov", "webm", "zip", "gz", "jar",
];

#[derive(Clone)]
pub struct Match {
    pub rule: &'static Rule,
    /// None when the file as a whole is the finding.
    pub line: Option<u32>,
    pub fingerprint: String,
    pub excerpt: Option<String>,
}

#[derive(Default)]
pub struct Reading {
    /// Each key once, where it first stands.
    pub matches: Vec<Match>,
    pub harmless: u32,
}

/// Why the file at `path`, relative to its project, is not read.
pub fn passed_over(path: &str) -> Option<SkipReason> {
    let (folder, name) = relative::split(path);
    // A cloud drive names the copy of a folder like "Pods 2".
    let is_copy = |name: &str| {
        name.rsplit_once(' ')
            .is_some_and(|(name, copy)| copy.parse::<u8>().is_ok() && folders::is_installed(name))
    };
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    if folder.split('/').any(|name| folders::is_installed(name) || is_copy(name)) {
        Some(SkipReason::Vendored)
    } else if markers::is_lockfile(name) {
        Some(SkipReason::Lockfile)
    } else {
        MEDIA.iter().any(|it| it.eq_ignore_ascii_case(ending)).then_some(SkipReason::Binary)
    }
}

pub fn has_nul(content: &[u8]) -> bool {
    memchr::memchr(0, &content[..content.len().min(SNIFFED_BYTES)]).is_some()
}

/// `is_plain` says that the content is text known to hold no key, so that only its name can count.
pub fn read(path: &str, content: &[u8], is_plain: bool) -> Result<Reading, SkipReason> {
    if content.len() as u64 > MOST_BYTES {
        return Err(SkipReason::TooLarge);
    }
    let text = text(content);
    let mut reading =
        text.as_deref().filter(|_| !is_plain).map(|text| keys(path, text)).unwrap_or_default();
    // A key file's key is the finding. An environment file may hold more than its known keys.
    let has_key = !reading.matches.is_empty() || reading.harmless > 0;
    let named = hangar_secrets::file_rule(path).filter(|named| {
        (!has_key || named.rule.id == "env-file")
            && hangar_secrets::holds_what_its_name_says(named, text.as_deref().unwrap_or(content))
    });
    if let Some(named) = named {
        // The same on a machine that checks files out with other line ends.
        let mut whole = text.as_deref().unwrap_or(content).to_vec();
        whole.retain(|&byte| byte != b'\r');
        let fingerprint = hangar_secrets::fingerprint(&whole);
        reading.matches.push(Match { rule: &named.rule, line: None, fingerprint, excerpt: None });
    }
    if text.is_none() && named.is_none() { Err(SkipReason::Binary) } else { Ok(reading) }
}

fn text(content: &[u8]) -> Option<Cow<'_, [u8]>> {
    if !has_nul(content) {
        return Some(content.into());
    }
    // UTF-16 has none left once it is decoded, and nor has a text that a crash padded.
    let is_text = |bytes: &[u8]| !encoding::decode(bytes.to_vec()).contains('\0');
    is_text(&content[..content.len().min(SNIFFED_BYTES)])
        .then(|| encoding::decode(content.to_vec()).into_bytes().into())
}

fn keys(path: &str, text: &[u8]) -> Reading {
    let (mut reading, mut seen) = (Reading::default(), HashSet::new());
    let (mut line, mut counted) = (1, 0);
    for key in hangar_secrets::find(text) {
        if key.harmless || hangar_secrets::is_harmless_in(key.rule, path) {
            reading.harmless += 1;
        } else if seen.insert(key.fingerprint.clone()) {
            line += memchr::memchr_iter(b'\n', &text[counted..key.range.start]).count() as u32;
            counted = key.range.start;
            let excerpt = Some(hangar_secrets::excerpt(text, &key));
            let fingerprint = key.fingerprint;
            reading.matches.push(Match { rule: key.rule, line: Some(line), fingerprint, excerpt });
        }
    }
    reading
}
