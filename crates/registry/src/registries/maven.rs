//! A Maven repository's metadata, which has neither yanks nor deprecation.

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::xml::is_nested_too_deep;
use roxmltree::Document;

use super::Listing;
use crate::Release;
use crate::http::Request;
use crate::names::{segment, segments};
use crate::service::{Lookup, Outcome};

pub async fn release(lookup: &Lookup<'_>, name: &str) -> Outcome<Option<Release>> {
    let Some((group, artifact)) = name.split_once(':') else { return Ok(None) };
    let (group, artifact) = (segments(&group.replace('.', "/")), segment(artifact));
    let request = Request::get(format!("/{group}/{artifact}/maven-metadata.xml")).accepting("*/*");
    let Some(body) = lookup.bytes(request).await? else { return Ok(None) };
    let available = versions(&String::from_utf8_lossy(&body))
        .ok_or_else(|| lookup.bad_reply("is not Maven's metadata"))?;
    Ok(Listing { available, ..Listing::default() }.release(Ecosystem::Maven))
}

/// `release` is only one more candidate, since it can be a milestone.
fn versions(xml: &str) -> Option<Vec<String>> {
    if is_nested_too_deep(xml) {
        return None;
    }
    let document = Document::parse(xml.trim_start()).ok()?;
    let root = Some(document.root_element()).filter(|root| root.has_tag_name("metadata"))?;
    let versions =
        root.descendants().filter(|it| matches!(it.tag_name().name(), "version" | "release"));
    Some(versions.filter_map(|it| Some(it.text()?.trim().to_owned())).collect())
}
