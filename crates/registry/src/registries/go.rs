//! A Go module proxy. Deprecation and retractions are in the latest version's go.mod.

use hangar_api::dependencies::Ecosystem;
use serde::Deserialize;

use super::go_mod::Notices;
use super::{Listing, newest};
use crate::Release;
use crate::http::Request;
use crate::names::{is_version, segment};
use crate::service::{Lookup, Outcome, optional};

#[derive(Deserialize)]
struct Info {
    #[serde(rename = "Version")]
    version: String,
}

pub async fn release(lookup: &Lookup<'_>, name: &str) -> Outcome<Option<Release>> {
    let module = escape(name);
    let mut tagged = None;
    let latest = match lookup.json::<Info>(Request::get(format!("/{module}/@latest"))).await? {
        Some(info) => Some(info.version).filter(|version| is_version(version)),
        // A proxy need not serve `@latest`.
        None => {
            tagged = tags(lookup, &module).await?;
            tagged.as_ref().and_then(|tags| newest(Ecosystem::Go, tags)).map(str::to_owned)
        }
    };
    let Some(latest) = latest else { return Ok(None) };

    let request = Request::get(format!("/{module}/@v/{}.mod", escape(&latest))).accepting("*/*");
    let go_mod = optional(lookup.bytes(request).await)?.unwrap_or_default();
    let notices = Notices::read(&String::from_utf8_lossy(&go_mod));
    if tagged.is_none() && (notices.has_ranges() || notices.retracts(&latest)) {
        tagged = optional(tags(lookup, &module).await)?;
    }

    let mut listing = Listing { yanked: notices.named().collect(), ..Listing::default() };
    let is_compatible = |version: &str| !version.ends_with("+incompatible");
    for version in tagged.iter().flatten() {
        if notices.retracts(version) {
            listing.yanked.push(version.clone());
        } else if is_compatible(version) || !is_compatible(&latest) {
            listing.available.push(version.clone());
        }
    }
    if tagged.is_none() {
        // With no others to choose from, the proxy's word stands.
        listing.available.push(latest);
    } else if !notices.retracts(&latest) {
        listing.chosen = Some(latest);
    }
    listing.yanked.sort();
    listing.yanked.dedup();
    listing.deprecated = notices.deprecated;
    Ok(listing.release(Ecosystem::Go))
}

async fn tags(lookup: &Lookup<'_>, module: &str) -> Outcome<Option<Vec<String>>> {
    let request = Request::get(format!("/{module}/@v/list")).accepting("*/*");
    let Some(body) = lookup.bytes(request).await? else { return Ok(None) };
    let text = String::from_utf8_lossy(&body);
    // Some proxies put a time after each version.
    let tags: Vec<_> =
        text.lines().filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect();
    if !tags.is_empty() && !tags.iter().any(|tag| tag.starts_with('v') && is_version(tag)) {
        return Err(lookup.bad_reply("is not a list of versions"));
    }
    Ok(Some(tags))
}

/// A capital is written as `!` and its lower case, for proxies on case-blind file systems.
pub fn escape(text: &str) -> String {
    let letter = |c: char| match c {
        'A'..='Z' => format!("!{}", c.to_ascii_lowercase()),
        '/' | '+' => c.into(),
        _ => segment(&c.to_string()),
    };
    text.chars().map(letter).collect()
}
