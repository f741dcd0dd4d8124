//! Questions put to every machine, and the answers that the catalog keeps.

use hangar_api::Page;
use hangar_api::assets::ProjectAssets;
use hangar_api::disk::ProjectDisk;
use hangar_api::inquiries::{Answer, AnswerQuery, Inquiry, NewInquiry, TotalsQuery};
use hangar_api::instructions::ProjectInstructions;
use hangar_api::secrets::{
    CatalogSecret, Dismissal, DismissalList, NewDismissal, SecretQuery, SecretTotals,
};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn inquire(&self, wanted: &NewInquiry) -> Result<Inquiry, Error> {
        self.json(self.request(Method::POST, &["inquiries"]).json(wanted)).await
    }

    /// Waits up to a second for hits or for the end, and takes the hits that have come.
    pub async fn read_inquiry(&self, id: i64) -> Result<Inquiry, Error> {
        self.json(self.request(Method::POST, &["inquiries", &id.to_string(), "read"])).await
    }

    /// Largest first.
    pub async fn disk(&self, query: &AnswerQuery) -> Result<Page<Answer<ProjectDisk>>, Error> {
        self.json(self.request(Method::GET, &["disk"]).query(query)).await
    }

    /// Most unused bytes first.
    pub async fn assets(&self, query: &AnswerQuery) -> Result<Page<Answer<ProjectAssets>>, Error> {
        self.json(self.request(Method::GET, &["assets"]).query(query)).await
    }

    pub async fn instructions(
        &self,
        query: &AnswerQuery,
    ) -> Result<Page<Answer<ProjectInstructions>>, Error> {
        self.json(self.request(Method::GET, &["instructions"]).query(query)).await
    }

    /// Worst first.
    pub async fn secrets(&self, query: &SecretQuery) -> Result<Page<CatalogSecret>, Error> {
        self.json(self.request(Method::GET, &["secrets"]).query(query)).await
    }

    pub async fn secret_totals(&self, query: &TotalsQuery) -> Result<SecretTotals, Error> {
        self.json(self.request(Method::GET, &["secrets", "totals"]).query(query)).await
    }

    /// A machine's token may read these too.
    pub async fn dismissals(&self) -> Result<DismissalList, Error> {
        self.json(self.request(Method::GET, &["secrets", "dismissals"])).await
    }

    pub async fn dismiss(
        &self,
        fingerprint: &str,
        wanted: &NewDismissal,
    ) -> Result<Dismissal, Error> {
        self.json(self.request(Method::PUT, &["secrets", "dismissals", fingerprint]).json(wanted))
            .await
    }

    pub async fn undismiss(&self, fingerprint: &str) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["secrets", "dismissals", fingerprint]))
            .await
            .map(drop)
    }
}
