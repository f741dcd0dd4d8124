//! The look-ups, against mocks on loopback.

#![allow(clippy::unwrap_used)]

mod advisories;
mod environment;
mod failures;
mod limits;
mod published;
mod registries;
mod settings;

use hangar_api::dependencies::Ecosystem;
use hangar_mocks::Mocks;
use hangar_registry::{PackageVersion, Release, Services, Settings};

/// Offline, unless `changes` say otherwise.
fn settings(mocks: &Mocks, changes: &[(&str, &str)]) -> Settings {
    let mut variables = mocks.variables();
    variables.extend(changes.iter().map(|&(name, value)| (name.into(), value.into())));
    Settings::from_variables(|name| variables.get(name).cloned()).unwrap()
}

fn pass(mocks: &Mocks) -> Services {
    Services::new(&settings(mocks, &[]))
}

fn release(latest: &str, deprecated: Option<&str>, yanked: &[&str]) -> Option<Release> {
    let yanked = yanked.iter().map(|&version| version.into()).collect();
    Some(Release { latest: latest.into(), deprecated: deprecated.map(Into::into), yanked })
}

fn version(ecosystem: Ecosystem, name: &str, version: &str) -> PackageVersion {
    PackageVersion { ecosystem, name: name.into(), version: version.into() }
}

/// A name that the ecosystem allows.
fn name(ecosystem: Ecosystem) -> &'static str {
    match ecosystem {
        Ecosystem::Composer => "harbour/tide",
        Ecosystem::Maven => "example.harbour:tide",
        Ecosystem::Go => "harbour.example/tide",
        _ => "tide",
    }
}
