//! NuGet: the versions in the flat container, and what the registration says of them.

use std::cmp::Ordering;
use std::collections::HashMap;

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::versions::compare;
use serde::Deserialize;

use super::{Listing, newest, replaced_by};
use crate::Release;
use crate::http::Request;
use crate::names::segment;
use crate::service::{Lookup, Outcome, optional};

/// The registration that has SemVer 2 versions and deprecations.
const REGISTRATION: &str = "/v3/registration5-gz-semver2";
/// A package with 128 versions or more has them in separate pages of 64.
const MAX_PAGES: usize = 2;

#[derive(Deserialize)]
struct Container {
    versions: Vec<String>,
}

#[derive(Deserialize)]
struct Registration {
    items: Vec<Page>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Page {
    #[serde(rename = "@id")]
    link: String,
    lower: String,
    upper: String,
    items: Option<Vec<Leaf>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Leaf {
    catalog_entry: Entry,
}

#[derive(Deserialize)]
struct Entry {
    version: String,
    listed: Option<bool>,
    deprecation: Option<Deprecation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Deprecation {
    message: Option<String>,
    alternate_package: Option<Alternate>,
}

#[derive(Deserialize)]
struct Alternate {
    id: String,
}

pub async fn release(lookup: &Lookup<'_>, name: &str) -> Outcome<Option<Release>> {
    let id = segment(&name.to_lowercase());
    let request = Request::get(format!("/v3-flatcontainer/{id}/index.json"));
    let Some(Container { versions }) = lookup.json(request).await? else { return Ok(None) };
    let request = Request::get(format!("{REGISTRATION}/{id}/index.json")).large();
    let registration = optional(lookup.json::<Registration>(request).await)?;
    let mut pages = registration.map(|it| it.items).unwrap_or_default();
    for _ in 0..MAX_PAGES {
        let listing = listing(&versions, &pages);
        let Some(latest) = newest(Ecosystem::Nuget, &listing.available) else { break };
        let unread = pages.iter_mut().find(|page| page.items.is_none() && page.holds(latest));
        let Some(page) = unread else { break };
        let Some(path) = lookup.address.path_of(&page.link) else { break };
        let read = optional(lookup.json::<Page>(Request::get(path.into()).large()).await)?;
        page.items = Some(read.and_then(|page| page.items).unwrap_or_default());
    }
    Ok(listing(&versions, &pages).release(Ecosystem::Nuget))
}

fn listing(versions: &[String], pages: &[Page]) -> Listing {
    let leaves = pages.iter().flat_map(|page| page.items.iter().flatten());
    let entries: HashMap<_, _> = leaves
        .map(|Leaf { catalog_entry: entry }| (entry.bare_version().to_lowercase(), entry))
        .collect();
    let entry = |version: &str| entries.get(&version.to_lowercase());
    let mut listing = Listing::default();
    for version in versions {
        // The container has only lower case.
        let spelled = entry(version).map_or(version.as_str(), |entry| entry.bare_version());
        listing.add(spelled.into(), entry(version).is_some_and(|it| it.listed == Some(false)));
    }
    let latest = newest(Ecosystem::Nuget, &listing.available).and_then(entry);
    listing.deprecated = latest.and_then(|entry| entry.deprecation.as_ref()).map(|it| {
        let successor = it.alternate_package.as_ref().map(|package| package.id.as_str());
        it.message.clone().filter(|it| !it.is_empty()).unwrap_or_else(|| replaced_by(successor))
    });
    listing
}

impl Page {
    fn holds(&self, version: &str) -> bool {
        let in_order = |a, b| compare(Ecosystem::Nuget, a, b).is_some_and(Ordering::is_le);
        in_order(&self.lower, version) && in_order(version, &self.upper)
    }
}

impl Entry {
    fn bare_version(&self) -> &str {
        self.version.split_once('+').map_or(&self.version, |(version, _build)| version)
    }
}
