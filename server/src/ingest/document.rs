//! Reads the part of a scan document around its checkouts.

use hangar_api::refusal::RefusalCode;
use hangar_api::scan::{SCAN_FORMAT, ScanDocument};
use hangar_catalog::paths;
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::http::error::{ApiError, ApiResult};
use crate::http::input::parse_json;

/// PostgreSQL cannot index a much longer one.
const MAX_PATH_BYTES: usize = 2048;

/// A document whose checkouts are still text, to be decoded one at a time.
pub type Envelope<'a> = ScanDocument<&'a RawValue>;

pub fn read_envelope(body: &str) -> ApiResult<Envelope<'_>> {
    #[derive(Deserialize)]
    #[serde(expecting = "a scan document")]
    struct Versioned {
        format: u32,
    }
    // First, because a newer format may differ in any other field.
    let Versioned { format } = parse_json(body, None)?;
    if !(1..=SCAN_FORMAT).contains(&format) {
        let mut refused = ApiError::invalid(
            "format",
            format!("this server reads format {SCAN_FORMAT}, not {format}"),
        );
        refused.0.code = RefusalCode::UnsupportedFormat;
        return Err(
            refused.with_hint("Update the server to the release of Hangar that made the scan")
        );
    }
    let mut scan: Envelope<'_> = parse_json(body, None)?;
    for (index, root) in scan.roots.iter_mut().enumerate() {
        normalise_path(&mut root.path, &format!("roots[{index}].path"))?;
    }
    Ok(scan)
}

/// When the scan counts as made, to the microsecond that PostgreSQL keeps.
///
/// Never later than `now`: one scan from a clock that ran ahead would outrank all that follow.
pub fn scan_time(scan: &Envelope<'_>, now: Timestamp) -> ApiResult<Timestamp> {
    let at = scan.scanned_at.map_or(now, |at| at.min(now));
    let stored = Timestamp::from_microsecond(at.as_microsecond())
        .ok()
        .filter(|at| *at >= Timestamp::UNIX_EPOCH);
    stored.ok_or_else(|| ApiError::invalid("scanned_at", "it is before 1970"))
}

/// The checkouts' indexes. Those with a remote come first, since they start the projects that the
/// rest may join; and copies come last, so that the live one gets the plain slug.
pub fn storing_order(scan: &Envelope<'_>) -> Vec<usize> {
    #[derive(Default, Deserialize)]
    struct Peeked {
        path: String,
        git: Option<PeekedGit>,
    }
    #[derive(Deserialize)]
    struct PeekedGit {
        remote: Option<IgnoredAny>,
    }
    let copies = scan.copies();
    let mut order: Vec<_> = (0..scan.projects.len()).collect();
    order.sort_by_cached_key(|index| {
        let seen: Peeked = serde_json::from_str(scan.projects[*index].get()).unwrap_or_default();
        (seen.git.is_none_or(|git| git.remote.is_none()), copies.contains(seen.path.as_str()))
    });
    order
}

pub fn normalise_path(path: &mut String, field: &str) -> ApiResult<()> {
    if !paths::is_absolute(path) {
        return Err(ApiError::invalid(field, "it must be an absolute path"));
    }
    if path.len() > MAX_PATH_BYTES {
        return Err(ApiError::invalid(
            field,
            format!("a path takes {MAX_PATH_BYTES} bytes at most"),
        ));
    }
    while path.len() > 1 && path.ends_with('/') {
        path.pop();
    }
    Ok(())
}
