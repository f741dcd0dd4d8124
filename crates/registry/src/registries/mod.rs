//! Each registry's paths and formats.

pub mod cargo;
mod composer;
mod dart;
pub mod deps_dev;
pub mod go;
mod go_mod;
mod maven;
pub mod npm;
mod nuget;
mod pypi;
mod rubygems;

use std::time::Duration;

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::text::{one_line, shorten};
use hangar_catalog::versions;

use crate::Release;
use crate::names::is_version;
use crate::service::{Lookup, Outcome, Service};

const MAX_NOTICE: usize = 300;

/// Ten a second, with room for requests that arrive closer together than they left.
const RUBYGEMS_SPACING: Duration = Duration::from_millis(102);

pub fn service(ecosystem: Ecosystem) -> Service {
    match ecosystem {
        Ecosystem::Npm => Service::new("The npm registry"),
        Ecosystem::Pub => Service::new("The pub repository"),
        Ecosystem::Pypi => Service::new("PyPI"),
        Ecosystem::Go => Service::new("The Go module proxy"),
        Ecosystem::Cargo => Service::new("Cargo's index"),
        Ecosystem::Rubygems => Service::new("RubyGems").spaced(RUBYGEMS_SPACING),
        Ecosystem::Composer => Service::new("Packagist"),
        Ecosystem::Maven => Service::new("The Maven repository"),
        Ecosystem::Nuget => Service::new("NuGet"),
    }
}

pub async fn release(
    lookup: &Lookup<'_>,
    ecosystem: Ecosystem,
    name: &str,
) -> Outcome<Option<Release>> {
    match ecosystem {
        Ecosystem::Npm => npm::release(lookup, name).await,
        Ecosystem::Pub => dart::release(lookup, name).await,
        Ecosystem::Pypi => pypi::release(lookup, name).await,
        Ecosystem::Go => go::release(lookup, name).await,
        Ecosystem::Cargo => cargo::release(lookup, name).await,
        Ecosystem::Rubygems => rubygems::release(lookup, name).await,
        Ecosystem::Composer => composer::release(lookup, name).await,
        Ecosystem::Maven => maven::release(lookup, name).await,
        Ecosystem::Nuget => nuget::release(lookup, name).await,
    }
}

/// What a registry says, before any of it is believed.
#[derive(Default)]
struct Listing {
    /// The version that the registry itself calls the latest.
    chosen: Option<String>,
    available: Vec<String>,
    yanked: Vec<String>,
    deprecated: Option<String>,
}

impl Listing {
    fn add(&mut self, version: String, is_yanked: bool) {
        if is_yanked { &mut self.yanked } else { &mut self.available }.push(version);
    }

    fn release(mut self, ecosystem: Ecosystem) -> Option<Release> {
        self.yanked.retain(|version| is_version(version));
        let chosen = self.chosen.filter(|it| is_version(it) && !self.yanked.contains(it));
        Some(Release {
            latest: chosen.or_else(|| newest(ecosystem, &self.available).map(str::to_owned))?,
            deprecated: self.deprecated.map(|notice| shorten(&one_line(&notice), MAX_NOTICE)),
            yanked: self.yanked,
        })
    }
}

/// The newest stable version; without one, the newest pre-release.
fn newest(ecosystem: Ecosystem, all: &[String]) -> Option<&str> {
    versions::newest(ecosystem, all.iter().map(String::as_str).filter(|it| is_version(it)))
}

fn replaced_by(successor: Option<&str>) -> String {
    let successor = successor.filter(|name| !name.is_empty());
    successor.map(|name| format!("Replaced by {name}")).unwrap_or_default()
}
