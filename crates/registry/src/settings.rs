//! Where each service is, and which names stay on this machine.

use std::collections::HashMap;
use std::env;
use std::time::Duration;

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::indexes::{self, PRIVATE_VARIABLE, PrivateGlobs};
use hangar_catalog::packages::pypi_name;
use strum::VariantArray;
use wildmatch::WildMatch;

use crate::address::Address;
use crate::{names, pip};

const OSV: &str = "https://api.osv.dev";
const DEPS_DEV: &str = "https://api.deps.dev";
const TIMEOUT: Duration = Duration::from_secs(10);

/// The value is left out, since it may hold a password.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{variable} is not an http or https address without a query")]
pub struct SettingsError {
    variable: String,
}

impl SettingsError {
    pub fn hint(&self) -> String {
        format!("Write it like https://mirror.example.com/path, or unset {}", self.variable)
    }
}

/// Who answers for an ecosystem.
pub enum Source {
    Registry(Address),
    DepsDev(Address),
}

#[derive(Clone, Debug)]
pub struct Settings {
    registries: HashMap<Ecosystem, Address>,
    deps_dev: Option<Address>,
    osv: Option<Address>,
    /// Whether PyPI's address is to come from pip.
    asks_pip: bool,
    private: PrivateGlobs,
    pub(crate) is_offline: bool,
    pub(crate) timeout: Duration,
}

impl Settings {
    pub fn from_environment() -> Result<Self, SettingsError> {
        Self::from_variables(|name| Some(env::var_os(name)?.to_string_lossy().into_owned()))
    }

    /// Proxy and certificate variables still come from the environment.
    pub fn from_variables(value: impl Fn(&str) -> Option<String>) -> Result<Self, SettingsError> {
        let is_offline = value("HANGAR_OFFLINE").is_some_and(|it| it == "1");
        let public = |text: &str| Address::parse(text).filter(|_| !is_offline);
        let given = |variable: &str| {
            let text = value(variable).filter(|text| !text.trim().is_empty());
            text.map(|text| {
                Address::parse(&text).ok_or(SettingsError { variable: variable.into() })
            })
            .transpose()
        };
        let mut registries = HashMap::new();
        for &ecosystem in Ecosystem::VARIANTS {
            let given = given(&format!("HANGAR_REGISTRY_{ecosystem}").to_uppercase())?;
            let address = given.or_else(|| public(public_registry(ecosystem)?));
            registries.extend(address.map(|address| (ecosystem, address)));
        }
        let deps_dev = given("HANGAR_DEPS_DEV_URL")?;
        Ok(Self {
            asks_pip: !is_offline
                && deps_dev.is_none()
                && !registries.contains_key(&Ecosystem::Pypi),
            registries,
            deps_dev: deps_dev.or_else(|| public(DEPS_DEV)),
            osv: given("HANGAR_OSV_URL")?.or_else(|| public(OSV)),
            private: indexes::from_variable(&value(PRIVATE_VARIABLE).unwrap_or_default()),
            is_offline,
            timeout: TIMEOUT,
        })
    }

    /// Replaces the patterns of [`PRIVATE_VARIABLE`].
    pub fn with_private(self, patterns: &str) -> Self {
        Self { private: indexes::from_variable(patterns), ..self }
    }

    /// Replaces the 10 seconds that a request may take.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Without credentials. For PyPI, the first call in a process may block while pip runs.
    pub fn registry_address(&self, ecosystem: Ecosystem) -> Option<String> {
        let (Source::Registry(address) | Source::DepsDev(address)) = self.find(ecosystem)?;
        Some(address.to_string())
    }

    /// Without credentials.
    pub fn osv_address(&self) -> Option<String> {
        self.osv.as_ref().map(Address::to_string)
    }

    /// Whether `HANGAR_PRIVATE_PACKAGES` matches the name, in any spelling of it.
    pub fn is_private(&self, ecosystem: Ecosystem, name: &str) -> bool {
        let fold = |text: &str| match ecosystem {
            Ecosystem::Pypi | Ecosystem::Cargo => pypi_name(text),
            _ => text.to_lowercase(),
        };
        let mut globs = self.private.iter().filter(|(of, _)| *of == ecosystem);
        globs.any(|(_, glob)| WildMatch::new(&fold(glob)).matches(&fold(name)))
    }

    pub(crate) fn may_send(&self, ecosystem: Ecosystem, name: &str) -> bool {
        names::is_name(ecosystem, name) && !self.is_private(ecosystem, name)
    }

    pub(crate) fn osv(&self) -> Option<&Address> {
        self.osv.as_ref()
    }

    pub(crate) async fn source(&self, ecosystem: Ecosystem) -> Option<Source> {
        if ecosystem == Ecosystem::Pypi && self.asks_pip {
            pip::prepare().await;
        }
        self.find(ecosystem)
    }

    fn find(&self, ecosystem: Ecosystem) -> Option<Source> {
        let registry = match ecosystem {
            Ecosystem::Pypi if self.asks_pip => pip::public_index(),
            _ => self.registries.get(&ecosystem),
        };
        let has_fallback = matches!(ecosystem, Ecosystem::Npm | Ecosystem::Pypi | Ecosystem::Cargo);
        let fallback = || self.deps_dev.clone().filter(|_| has_fallback).map(Source::DepsDev);
        registry.cloned().map(Source::Registry).or_else(fallback)
    }
}

fn public_registry(ecosystem: Ecosystem) -> Option<&'static str> {
    Some(match ecosystem {
        Ecosystem::Npm => deno_npmrc::NPM_DEFAULT_REGISTRY,
        Ecosystem::Cargo => crates_index::sparse::URL.trim_start_matches("sparse+"),
        Ecosystem::Pypi => return None,
        Ecosystem::Go => "https://proxy.golang.org",
        Ecosystem::Rubygems => "https://rubygems.org",
        Ecosystem::Composer => "https://repo.packagist.org",
        Ecosystem::Pub => "https://pub.dev",
        Ecosystem::Maven => "https://repo.maven.apache.org/maven2",
        Ecosystem::Nuget => "https://api.nuget.org",
    })
}
