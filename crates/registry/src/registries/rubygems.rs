//! RubyGems' API, which leaves yanked versions out and has no deprecation.

use hangar_api::dependencies::Ecosystem;
use serde::Deserialize;

use super::Listing;
use crate::Release;
use crate::http::Request;
use crate::names::segment;
use crate::service::{Lookup, Outcome};

#[derive(Deserialize)]
struct Gem {
    version: String,
}

pub async fn release(lookup: &Lookup<'_>, name: &str) -> Outcome<Option<Release>> {
    let request = Request::get(format!("/api/v1/gems/{}.json", segment(name)));
    let chosen = lookup.json::<Gem>(request).await?.map(|gem| gem.version);
    Ok(Listing { chosen, ..Listing::default() }.release(Ecosystem::Rubygems))
}
