//! Reads one checkout of a scan document, trusting nothing in it.

use std::mem;

use hangar_api::dependencies::Dependency;
use hangar_api::scan::{Checkout, MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS};
use hangar_catalog::text::{one_line, shorten};
use hangar_catalog::{derived, remote, technologies};
use hangar_registry::Settings;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::document::{Envelope, normalise_path};
use crate::catalog::icon::Image;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::parse_json;

const MAX_FACTS_BYTES: usize = 2 * 1024 * 1024;
const MAX_LABEL_BYTES: usize = 100;
const MAX_LABELS: usize = 200;
const MAX_DEPENDENCIES: usize = 100_000;
const MAX_PACKAGE_BYTES: usize = 512;

/// A checkout that is fit to store.
pub struct CheckedCheckout {
    /// Without its icon and dependencies, nor what depends on the date or on other checkouts.
    pub facts: Checkout,
    pub icon: Option<Image>,
    /// One for each name and version.
    pub dependencies: Vec<Dependency>,
    pub dependencies_hash: Vec<u8>,
    /// Of all the above.
    pub hash: Vec<u8>,
}

pub fn hash_of(value: &impl Serialize) -> ApiResult<Vec<u8>> {
    Ok(Sha256::digest(serde_json::to_vec(value).map_err(ApiError::internal)?).to_vec())
}

pub fn read(scan: &Envelope<'_>, index: usize, lookups: &Settings) -> ApiResult<CheckedCheckout> {
    let at = format!("projects[{index}]");
    let mut facts: Checkout = parse_json(scan.projects[index].get(), Some(&at))?;
    normalise(&mut facts, &at)?;
    let icon = facts
        .icon
        .take()
        .map(|icon| Image::decode(&icon.data, Some(icon.media_type), &format!("{at}.icon.data")));
    let icon = icon.transpose()?;
    let mut dependencies = distinct_dependencies(mem::take(&mut facts.dependencies), &at)?;
    for dependency in &mut dependencies {
        dependency.private |= lookups.is_private(dependency.ecosystem, &dependency.name);
    }
    (facts.health, facts.origin) = Default::default();
    derived::complete_checkout(&mut facts, scan.os);

    let stored = serde_json::to_vec(&facts).map_err(ApiError::internal)?;
    if stored.len() > MAX_FACTS_BYTES {
        return Err(ApiError::invalid(
            at,
            format!("a checkout's facts take {MAX_FACTS_BYTES} bytes at most"),
        ));
    }
    let dependencies_hash = hash_of(&dependencies)?;
    let icon_version = icon.as_ref().map_or("", |icon| &icon.version);
    let hash = Sha256::new()
        .chain_update(stored)
        .chain_update(&dependencies_hash)
        .chain_update(icon_version)
        .finalize()
        .to_vec();
    Ok(CheckedCheckout { facts, icon, dependencies, dependencies_hash, hash })
}

fn normalise(facts: &mut Checkout, at: &str) -> ApiResult<()> {
    let field = |name: &str| format!("{at}.{name}");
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
    check_labels(
        facts.technologies.iter().map(|technology| &technology.id),
        &field("technologies"),
        "id",
    )?;
    for technology in facts.technologies.iter_mut().filter(|technology| technology.name.is_empty())
    {
        let rule = technologies::find(&technology.id);
        technology.name = rule.map_or(technology.id.as_str(), |rule| rule.name).to_owned();
        technology.kind = rule.map_or(technology.kind, |rule| rule.kind);
    }
    // The page makes each of these a link.
    if let Some(index) = facts.links.iter().position(|link| !link.url.starts_with("https://")) {
        return Err(ApiError::invalid(
            field(&format!("links[{index}].url")),
            "it must start with https://",
        ));
    }
    if let Some(git) = &mut facts.git {
        check_labels(git.agents.iter().map(|agent| &agent.id), &field("git.agents"), "id")?;
        // A document made by hand may still hold a password here.
        git.remote = git.remote.as_deref().map(remote::clean).filter(|remote| !remote.is_empty());
    }
    Ok(())
}

fn distinct_dependencies(
    mut dependencies: Vec<Dependency>,
    at: &str,
) -> ApiResult<Vec<Dependency>> {
    if dependencies.len() > MAX_DEPENDENCIES {
        return Err(ApiError::invalid(
            format!("{at}.dependencies"),
            format!("it takes {MAX_DEPENDENCIES} items at most"),
        ));
    }
    for (index, dependency) in dependencies.iter().enumerate() {
        for (field, text) in
            [("name", Some(&dependency.name)), ("version", dependency.version.as_ref())]
        {
            if text.is_some_and(|text| text.is_empty() || text.len() > MAX_PACKAGE_BYTES) {
                let cause = format!("it takes 1 to {MAX_PACKAGE_BYTES} bytes");
                return Err(ApiError::invalid(
                    format!("{at}.dependencies[{index}].{field}"),
                    cause,
                ));
            }
        }
    }
    dependencies.sort_by(|a, b| {
        (a.ecosystem, &a.name, &a.version, !a.direct).cmp(&(
            b.ecosystem,
            &b.name,
            &b.version,
            !b.direct,
        ))
    });
    dependencies
        .dedup_by(|a, b| (a.ecosystem, &a.name, &a.version) == (b.ecosystem, &b.name, &b.version));
    Ok(dependencies)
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
