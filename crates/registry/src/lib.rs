//! Asks package registries for latest versions, and OSV for advisories.
//!
//! Only an ecosystem, a name and a version are ever sent, and nothing is stored.

mod address;
mod assess;
mod http;
mod names;
mod osv;
mod pip;
mod published;
mod registries;
mod service;
mod settings;

use std::collections::HashMap;

use hangar_api::dependencies::Ecosystem;
use hangar_api::enrichment::{LookupFailure, LookupFailureKind};
use hangar_catalog::osv::Record;
use strum::VariantArray;
use tokio::sync::Semaphore;

use crate::address::Address;
pub use crate::assess::Assessed;
use crate::http::Clients;
use crate::service::Service;
use crate::settings::Source;
pub use crate::settings::{Settings, SettingsError};

/// The most versions in one request to OSV.
pub const BATCH: usize = 500;
/// The most requests that one service has in flight.
pub const AT_ONCE: usize = 8;
const RECORDS_AT_ONCE: usize = 6;

/// What a registry says of a package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Release {
    pub latest: String,
    /// The notice on one short line; empty if the registry gives no words.
    pub deprecated: Option<String>,
    /// Spelled as the registry spells them.
    pub yanked: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct PackageVersion {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub version: String,
}

/// An advisory that OSV lists for a version.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Listed {
    pub id: String,
    /// Changes whenever its record does.
    pub modified: String,
}

/// The outside services for one pass. It keeps to each one's limits however many calls run at
/// once, and gives up on one that keeps failing.
pub struct Services {
    settings: Settings,
    clients: Clients,
    registries: HashMap<Ecosystem, Service>,
    deps_dev: Service,
    osv: Service,
    records: Semaphore,
}

impl Services {
    pub fn new(settings: &Settings) -> Self {
        let registry = |&ecosystem| (ecosystem, registries::service(ecosystem));
        Self {
            settings: settings.clone(),
            clients: Clients::new(settings),
            registries: Ecosystem::VARIANTS.iter().map(registry).collect(),
            deps_dev: Service::new("deps.dev"),
            osv: Service::new("OSV"),
            records: Semaphore::new(RECORDS_AT_ONCE),
        }
    }

    /// `None` if the registry has no usable version, or the name is private or malformed.
    pub async fn release(
        &self,
        ecosystem: Ecosystem,
        name: &str,
    ) -> Result<Option<Release>, LookupFailure> {
        if !self.settings.may_send(ecosystem, name) {
            return Ok(None);
        }
        let registry = &self.registries[&ecosystem];
        match self.settings.source(ecosystem).await {
            Some(Source::Registry(address)) => {
                let lookup = registry.begin(&self.clients, &address).await?;
                lookup.end(registries::release(&lookup, ecosystem, name).await)
            }
            Some(Source::DepsDev(address)) => {
                let lookup = self.deps_dev.begin(&self.clients, &address).await?;
                lookup.end(registries::deps_dev::release(&lookup, ecosystem, name).await)
            }
            None => Err(offline(registry)),
        }
    }

    /// The advisories of each version, in order; `None` for one that is private, malformed or
    /// rejected by OSV.
    pub async fn listed(
        &self,
        versions: &[PackageVersion],
    ) -> Result<Vec<Option<Vec<Listed>>>, LookupFailure> {
        let address = self.osv()?;
        let mut lists = Vec::with_capacity(versions.len());
        for batch in versions.chunks(BATCH) {
            let queries: Vec<_> = batch.iter().map(|it| osv::query(&self.settings, it)).collect();
            if queries.iter().all(Option::is_none) {
                lists.resize(lists.len() + batch.len(), None);
                continue;
            }
            let lookup = self.osv.begin(&self.clients, address).await?;
            lists.extend(lookup.end(osv::listed(&lookup, queries).await)?);
        }
        Ok(lists)
    }

    /// `None` if OSV has no such record.
    pub async fn record(&self, id: &str) -> Result<Option<Record>, LookupFailure> {
        let address = self.osv()?;
        if !osv::is_id(id) {
            return Ok(None);
        }
        let _turn = self.records.acquire().await;
        let lookup = self.osv.begin(&self.clients, address).await?;
        lookup.end(osv::record(&lookup, id).await)
    }

    fn osv(&self) -> Result<&Address, LookupFailure> {
        self.settings.osv().ok_or_else(|| offline(&self.osv))
    }
}

fn offline(service: &Service) -> LookupFailure {
    service.failure(LookupFailureKind::Offline, "is not asked while HANGAR_OFFLINE is 1")
}
