//! Consent, and what is captured under it.

use hangar_api::Page;
use hangar_api::capture::{CaptureBatch, CapturePlan, SourcesReport};
use hangar_api::consent::{ConsentChange, ConsentList};
use hangar_api::facts::{CapturedSession, Fact, FactQuery, SessionQuery};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn consent(&self) -> Result<ConsentList, Error> {
        self.json(self.request(Method::GET, &["memory", "consent"])).await
    }

    pub async fn change_consent(&self, change: &ConsentChange) -> Result<ConsentList, Error> {
        self.json(self.request(Method::POST, &["memory", "consent"]).json(change)).await
    }

    pub async fn sessions(&self, query: &SessionQuery) -> Result<Page<CapturedSession>, Error> {
        self.json(self.request(Method::GET, &["memory", "sessions"]).query(query)).await
    }

    pub async fn facts(&self, session: &str, query: &FactQuery) -> Result<Page<Fact>, Error> {
        let route = ["memory", "sessions", session, "facts"];
        self.json(self.request(Method::GET, &route).query(query)).await
    }

    pub async fn capture_plan(&self) -> Result<CapturePlan, Error> {
        self.json(self.request(Method::GET, &["worker", "capture"])).await
    }

    pub async fn send_capture(&self, batch: &CaptureBatch) -> Result<(), Error> {
        self.send(self.request(Method::POST, &["worker", "capture"]).json(batch)).await.map(drop)
    }

    pub async fn report_sources(&self, report: &SourcesReport) -> Result<(), Error> {
        self.send(self.request(Method::PUT, &["worker", "sources"]).json(report)).await.map(drop)
    }
}
