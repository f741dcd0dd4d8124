//! deps.dev, which answers for npm, PyPI or Cargo when the registry's own address is not known.

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::packages::pypi_name;
use serde::Deserialize;

use super::Listing;
use crate::Release;
use crate::http::Request;
use crate::names::segment;
use crate::service::{Lookup, Outcome};

#[derive(Deserialize)]
struct Package {
    versions: Vec<Version>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    version_key: Key,
    #[serde(default)]
    is_default: bool,
    #[serde(default)]
    is_deprecated: bool,
    #[serde(default)]
    deprecated_reason: String,
}

#[derive(Deserialize)]
struct Key {
    version: String,
}

pub async fn release(
    lookup: &Lookup<'_>,
    ecosystem: Ecosystem,
    name: &str,
) -> Outcome<Option<Release>> {
    let name = segment(&if ecosystem == Ecosystem::Pypi { pypi_name(name) } else { name.into() });
    let request = Request::get(format!("/v3/systems/{ecosystem}/packages/{name}")).large();
    let Some(package) = lookup.json::<Package>(request).await? else { return Ok(None) };
    let mut listing = Listing::default();
    for it in package.versions {
        // A yank is given as a deprecation, and the default version can have one.
        let is_yanked =
            it.is_deprecated && ecosystem != Ecosystem::Npm && it.deprecated_reason == "yanked";
        if it.is_default && !is_yanked {
            listing.chosen = Some(it.version_key.version.clone());
            listing.deprecated = it.is_deprecated.then_some(it.deprecated_reason);
        }
        listing.add(it.version_key.version, is_yanked);
    }
    Ok(listing.release(ecosystem))
}
