//! PyPI's JSON API.

use std::collections::BTreeMap;

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::packages::pypi_name;
use serde::Deserialize;

use super::Listing;
use crate::Release;
use crate::http::Request;
use crate::names::segment;
use crate::service::{Lookup, Outcome};

const INACTIVE: &str = "Development Status :: 7 - Inactive";

#[derive(Deserialize)]
struct Project {
    info: Info,
    /// PyPI may stop sending these, which would lose only the yanks.
    releases: Option<BTreeMap<String, Vec<File>>>,
}

#[derive(Deserialize)]
struct Info {
    version: String,
    yanked: Option<bool>,
    classifiers: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct File {
    yanked: Option<bool>,
}

pub async fn release(lookup: &Lookup<'_>, name: &str) -> Outcome<Option<Release>> {
    let request = Request::get(format!("/pypi/{}/json", segment(&pypi_name(name)))).large();
    let Some(Project { info, releases }) = lookup.json(request).await? else { return Ok(None) };
    let mut listing = Listing::default();
    let is_yanked = info.yanked == Some(true);
    for (version, files) in releases.unwrap_or_default() {
        let is_yanked_latest = is_yanked && version == info.version;
        if !files.is_empty() && !is_yanked_latest {
            listing.add(version, files.iter().all(|file| file.yanked == Some(true)));
        }
    }
    if is_yanked {
        listing.yanked.push(info.version);
    } else {
        listing.chosen = Some(info.version);
    }
    listing.deprecated =
        info.classifiers.iter().flatten().any(|it| it == INACTIVE).then(String::new);
    Ok(listing.release(Ecosystem::Pypi))
}
