//! Packagist's metadata of tagged versions.

use std::collections::HashMap;

use hangar_api::dependencies::Ecosystem;
use serde::Deserialize;
use serde_json::Value;

use super::{Listing, replaced_by};
use crate::Release;
use crate::http::Request;
use crate::names::segments;
use crate::service::{Lookup, Outcome};

#[derive(Deserialize)]
struct Metadata {
    packages: HashMap<String, Vec<Entry>>,
}

/// Entries come newest first. Only the first is whole: each other says how it differs from the one
/// before.
#[derive(Deserialize)]
struct Entry {
    version: Option<String>,
    #[serde(default)]
    abandoned: Value,
}

pub async fn release(lookup: &Lookup<'_>, name: &str) -> Outcome<Option<Release>> {
    let name = name.to_lowercase();
    let request = Request::get(format!("/p2/{}.json", segments(&name))).large();
    let metadata = lookup.json::<Metadata>(request).await?;
    let entries = metadata.and_then(|mut it| it.packages.remove(&name)).unwrap_or_default();
    let deprecated = entries.first().and_then(|entry| match &entry.abandoned {
        Value::Bool(true) => Some(String::new()),
        Value::String(successor) if successor != "__unset" => Some(replaced_by(Some(successor))),
        _ => None,
    });
    let available = entries.into_iter().filter_map(|entry| entry.version).collect();
    Ok(Listing { available, deprecated, ..Listing::default() }.release(Ecosystem::Composer))
}
