//! The ledger of model calls, and what they write.

use hangar_api::descriptions::DescriptionRequest;
use hangar_api::jobs::Job;
use hangar_api::spend::{CallUpdate, NewCall, ReservedCall, Spend, SpendChange};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn spend(&self) -> Result<Spend, Error> {
        self.json(self.request(Method::GET, &["spend"])).await
    }

    pub async fn change_spend(&self, change: &SpendChange) -> Result<Spend, Error> {
        self.json(self.request(Method::PATCH, &["spend"]).json(change)).await
    }

    pub async fn reserve_call(&self, call: &NewCall) -> Result<ReservedCall, Error> {
        self.json(self.request(Method::POST, &["worker", "model-calls"]).json(call)).await
    }

    pub async fn update_call(&self, id: i64, update: &CallUpdate) -> Result<(), Error> {
        let route = ["worker", "model-calls", &id.to_string()];
        self.send(self.request(Method::PUT, &route).json(update)).await.map(drop)
    }

    pub async fn describe(&self, slug: &str, wanted: &DescriptionRequest) -> Result<Job, Error> {
        self.json(self.request(Method::POST, &["projects", slug, "descriptions"]).json(wanted))
            .await
    }

    pub async fn remove_descriptions(&self, slug: &str) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["projects", slug, "descriptions"])).await.map(drop)
    }
}
