//! Reads a scan document, trusting nothing in it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hangar_api::refusal::RefusalCode;
use hangar_api::scan::{Checkout, IconType, MAX_ICON_BYTES, SCAN_FORMAT, ScanDocument};
use hangar_catalog::text::{one_line, shorten};
use hangar_catalog::{paths, remote, risk};
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::http::error::{ApiError, ApiResult};
use crate::http::input::parse_json;

/// PostgreSQL cannot index a much longer one.
const MAX_PATH_BYTES: usize = 2048;
const MAX_FACTS_BYTES: usize = 1024 * 1024;
const MAX_NAME_CHARS: usize = 200;
const MAX_DESCRIPTION_CHARS: usize = 400;
const MAX_LABEL_BYTES: usize = 100;
const MAX_LABELS: usize = 200;

/// A document whose checkouts are still text, to be decoded one at a time.
pub type Envelope<'a> = ScanDocument<&'a RawValue>;

/// A checkout that is fit to store.
pub struct CheckedCheckout {
    /// Without its icon.
    pub facts: Checkout,
    pub icon: Option<(IconType, Vec<u8>)>,
    pub hash: Vec<u8>,
}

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

/// The checkouts' indexes, those with a remote first: they start the projects that the rest may join.
pub fn storing_order(scan: &Envelope<'_>) -> Vec<usize> {
    #[derive(Deserialize)]
    struct Peeked {
        git: PeekedGit,
    }
    #[derive(Deserialize)]
    struct PeekedGit {
        remote: Option<IgnoredAny>,
    }
    let has_remote = |text: &RawValue| {
        serde_json::from_str(text.get()).is_ok_and(|seen: Peeked| seen.git.remote.is_some())
    };
    let mut order: Vec<_> = (0..scan.projects.len()).collect();
    order.sort_by_cached_key(|index| !has_remote(scan.projects[*index]));
    order
}

pub fn read_checkout(scan: &Envelope<'_>, index: usize) -> ApiResult<CheckedCheckout> {
    let at = format!("projects[{index}]");
    let field = |name: &str| format!("{at}.{name}");
    let mut facts: Checkout = parse_json(scan.projects[index].get(), Some(&at))?;

    normalise_path(&mut facts.path, &field("path"))?;
    facts.name = shorten(&one_line(&facts.name), MAX_NAME_CHARS);
    if facts.name.is_empty() {
        return Err(ApiError::invalid(field("name"), "it is empty"));
    }
    let description =
        facts.description.as_deref().map(|text| shorten(&one_line(text), MAX_DESCRIPTION_CHARS));
    facts.description = description.filter(|text| !text.is_empty());
    check_labels(
        facts.languages.iter().map(|language| &language.name),
        &field("languages"),
        "name",
    )?;
    if let Some(index) =
        facts.languages.iter().position(|language| !(0.0..=1.0).contains(&language.share))
    {
        return Err(ApiError::invalid(
            field(&format!("languages[{index}].share")),
            "it must be from 0 to 1",
        ));
    }
    if let Some(git) = &mut facts.git {
        check_labels(git.agents.iter().map(|agent| &agent.id), &field("git.agents"), "id")?;
        // A document made by hand may still hold a password here.
        git.remote = git.remote.as_deref().map(remote::clean).filter(|remote| !remote.is_empty());
    }
    risk::assess(&mut facts, scan.os);

    let icon = facts.icon.take().map(|icon| match BASE64_STANDARD.decode(&icon.data) {
        Ok(image) if image.len() <= MAX_ICON_BYTES => Ok((icon.media_type, image)),
        Ok(_) => Err(ApiError::invalid(
            field("icon.data"),
            format!("an icon takes {MAX_ICON_BYTES} bytes at most"),
        )),
        Err(error) => {
            Err(ApiError::invalid(field("icon.data"), format!("it is not base64: {error}")))
        }
    });
    let icon = icon.transpose()?;

    let stored = serde_json::to_vec(&facts).map_err(ApiError::internal)?;
    if stored.len() > MAX_FACTS_BYTES {
        return Err(ApiError::invalid(
            at,
            format!("a checkout's facts take {MAX_FACTS_BYTES} bytes at most"),
        ));
    }
    let image = icon.as_ref().map_or(&[][..], |(_, image)| image);
    let hash = Sha256::new().chain_update(stored).chain_update(image).finalize().to_vec();
    Ok(CheckedCheckout { facts, icon, hash })
}

fn normalise_path(path: &mut String, field: &str) -> ApiResult<()> {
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

/// Names that the catalog is filtered by, and so indexes.
fn check_labels<'a>(
    mut labels: impl ExactSizeIterator<Item = &'a String>,
    list: &str,
    field: &str,
) -> ApiResult<()> {
    if labels.len() > MAX_LABELS {
        return Err(ApiError::invalid(list, format!("it takes {MAX_LABELS} items at most")));
    }
    match labels.position(|label| label.is_empty() || label.len() > MAX_LABEL_BYTES) {
        Some(index) => Err(ApiError::invalid(
            format!("{list}[{index}].{field}"),
            format!("it takes 1 to {MAX_LABEL_BYTES} bytes"),
        )),
        None => Ok(()),
    }
}
