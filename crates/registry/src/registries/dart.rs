//! A pub repository, by version 2 of its specification.

use hangar_api::dependencies::Ecosystem;
use serde::Deserialize;

use super::{Listing, replaced_by};
use crate::Release;
use crate::http::Request;
use crate::names::segment;
use crate::service::{Lookup, Outcome};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Package {
    latest: Version,
    #[serde(default)]
    versions: Vec<Version>,
    is_discontinued: Option<bool>,
    replaced_by: Option<String>,
}

#[derive(Deserialize)]
struct Version {
    version: String,
    retracted: Option<bool>,
}

pub async fn release(lookup: &Lookup<'_>, name: &str) -> Outcome<Option<Release>> {
    let request = Request::get(format!("/api/packages/{}", segment(name)))
        .accepting("application/vnd.pub.v2+json")
        .large();
    let Some(package) = lookup.json::<Package>(request).await? else { return Ok(None) };
    let mut listing = Listing::default();
    for Version { version, retracted } in package.versions {
        listing.add(version, retracted == Some(true));
    }
    listing.chosen = (package.latest.retracted != Some(true)).then_some(package.latest.version);
    if package.is_discontinued == Some(true) {
        listing.deprecated = Some(replaced_by(package.replaced_by.as_deref()));
    }
    Ok(listing.release(Ecosystem::Pub))
}
