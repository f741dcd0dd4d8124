//! Having memory found, and the steps that lead there.

use hangar_api::bridge::Bridge;
use hangar_api::studies::{StudyPlan, StudyRequest};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn study(&self, wanted: &StudyRequest) -> Result<StudyPlan, Error> {
        self.json(self.request(Method::POST, &["studies"]).json(wanted)).await
    }

    pub async fn bridge(&self) -> Result<Bridge, Error> {
        self.json(self.request(Method::GET, &["bridge"])).await
    }
}
