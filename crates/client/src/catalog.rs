//! The catalog's projects, and whose they are.

use hangar_api::Page;
use hangar_api::corrections::{CorrectionPatch, Corrections};
use hangar_api::families::{CatalogFamily, FamilyQuery};
use hangar_api::origin::{OwnerIdentities, OwnerStatement};
use hangar_api::projects::{
    MatchQuery, Overview, Project, ProjectCard, ProjectMatch, ProjectQuery,
};
use hangar_api::risk::{CheckoutAtRisk, RiskQuery};
use hangar_api::stack::TechnologyList;
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn overview(&self) -> Result<Overview, Error> {
        self.json(self.request(Method::GET, &["overview"])).await
    }

    pub async fn projects(&self, query: &ProjectQuery) -> Result<Page<ProjectCard>, Error> {
        self.json(self.request(Method::GET, &["projects"]).query(query)).await
    }

    pub async fn project(&self, slug: &str) -> Result<Project, Error> {
        self.json(self.request(Method::GET, &["projects", slug])).await
    }

    pub async fn match_projects(&self, query: &MatchQuery) -> Result<Page<ProjectMatch>, Error> {
        self.json(self.request(Method::GET, &["project-matches"]).query(query)).await
    }

    pub async fn risks(&self, query: &RiskQuery) -> Result<Page<CheckoutAtRisk>, Error> {
        self.json(self.request(Method::GET, &["risks"]).query(query)).await
    }

    pub async fn correct(&self, slug: &str, patch: &CorrectionPatch) -> Result<Corrections, Error> {
        self.json(self.request(Method::PATCH, &["projects", slug, "corrections"]).json(patch)).await
    }

    pub async fn copies(&self, query: &FamilyQuery) -> Result<Page<CatalogFamily>, Error> {
        self.json(self.request(Method::GET, &["copies"]).query(query)).await
    }

    pub async fn technologies(&self) -> Result<TechnologyList, Error> {
        self.json(self.request(Method::GET, &["technologies"])).await
    }

    pub async fn owner(&self) -> Result<OwnerIdentities, Error> {
        self.json(self.request(Method::GET, &["owner"])).await
    }

    pub async fn state_identity(
        &self,
        statement: &OwnerStatement,
    ) -> Result<OwnerIdentities, Error> {
        self.json(self.request(Method::POST, &["owner"]).json(statement)).await
    }
}
