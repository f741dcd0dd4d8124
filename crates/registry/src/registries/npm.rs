//! npm: the manifest of the version that is tagged `latest`.

use hangar_api::dependencies::Ecosystem;
use serde::Deserialize;
use serde_json::Value;

use super::Listing;
use crate::Release;
use crate::http::Request;
use crate::names::segment;
use crate::service::{Lookup, Outcome};

#[derive(Deserialize)]
struct Manifest {
    version: String,
    #[serde(default)]
    deprecated: Value,
}

pub fn path(name: &str) -> String {
    match name.strip_prefix('@') {
        Some(scoped) => format!("/@{}", segment(scoped)),
        None => format!("/{}", segment(name)),
    }
}

pub async fn release(lookup: &Lookup<'_>, name: &str) -> Outcome<Option<Release>> {
    let path = format!("{}/latest", path(name));
    let Some(manifest) = lookup.json::<Manifest>(Request::get(path)).await? else {
        return Ok(None);
    };
    // An empty notice is how a deprecation is taken back.
    let deprecated = match manifest.deprecated {
        Value::String(notice) if !notice.is_empty() => Some(notice),
        Value::Bool(true) => Some(String::new()),
        _ => None,
    };
    let listing = Listing { chosen: Some(manifest.version), deprecated, ..Listing::default() };
    Ok(listing.release(Ecosystem::Npm))
}
