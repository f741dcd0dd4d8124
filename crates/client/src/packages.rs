//! Latest versions and advisories.

use hangar_api::Page;
use hangar_api::advisories::{
    AdvisoryDismissal, AdvisoryDismissalList, AdvisoryQuery, AdvisoryTotals, AdvisoryTotalsQuery,
    NewAdvisoryDismissal, VulnerablePackage,
};
use hangar_api::dependencies::DependencyQuery;
use hangar_api::enrichment::{Enrichment, NewPass};
use hangar_api::packages::{
    CatalogPackage, CheckedDependency, PackageQuery, PackageUse, PackageUseQuery,
};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn dependencies(
        &self,
        slug: &str,
        query: &DependencyQuery,
    ) -> Result<Page<CheckedDependency>, Error> {
        self.json(self.request(Method::GET, &["projects", slug, "dependencies"]).query(query)).await
    }

    /// A CycloneDX document.
    pub async fn sbom(&self, slug: &str) -> Result<serde_json::Value, Error> {
        self.json(self.request(Method::GET, &["projects", slug, "sbom"])).await
    }

    pub async fn packages(&self, query: &PackageQuery) -> Result<Page<CatalogPackage>, Error> {
        self.json(self.request(Method::GET, &["packages"]).query(query)).await
    }

    pub async fn package_uses(
        &self,
        id: i64,
        query: &PackageUseQuery,
    ) -> Result<Page<PackageUse>, Error> {
        self.json(self.request(Method::GET, &["packages", &id.to_string(), "uses"]).query(query))
            .await
    }

    pub async fn enrichment(&self) -> Result<Enrichment, Error> {
        self.json(self.request(Method::GET, &["enrichment"])).await
    }

    pub async fn request_pass(&self, pass: &NewPass) -> Result<Enrichment, Error> {
        self.json(self.request(Method::POST, &["enrichment"]).json(pass)).await
    }

    pub async fn advisories(
        &self,
        query: &AdvisoryQuery,
    ) -> Result<Page<VulnerablePackage>, Error> {
        self.json(self.request(Method::GET, &["advisories"]).query(query)).await
    }

    pub async fn advisory_totals(
        &self,
        query: &AdvisoryTotalsQuery,
    ) -> Result<AdvisoryTotals, Error> {
        self.json(self.request(Method::GET, &["advisories", "totals"]).query(query)).await
    }

    pub async fn advisory_dismissals(&self) -> Result<AdvisoryDismissalList, Error> {
        self.json(self.request(Method::GET, &["advisories", "dismissals"])).await
    }

    pub async fn dismiss_advisory(
        &self,
        wanted: &NewAdvisoryDismissal,
    ) -> Result<AdvisoryDismissal, Error> {
        self.json(self.request(Method::POST, &["advisories", "dismissals"]).json(wanted)).await
    }

    pub async fn restore_advisory(&self, dismissal_id: i64) -> Result<(), Error> {
        let route = ["advisories", "dismissals", &dismissal_id.to_string()];
        self.send(self.request(Method::DELETE, &route)).await.map(drop)
    }
}
