//! Calls to models, and the descriptions that they write.

use hangar_api::descriptions::DescriptionRequest;
use hangar_api::jobs::Job;
use hangar_api::spend::{Spend, SpendChange};

use super::client::{self, Method};
use super::{ApiError, Get, Topic, segment};

pub fn spend() -> Get<Spend> {
    Get::new("/api/spend").about(Topic::Machines)
}

pub async fn change_spend(change: SpendChange) -> Result<Spend, ApiError> {
    client::submit(Method::PATCH, &spend().address, &change).await
}

fn descriptions(slug: &str) -> String {
    format!("/api/projects/{}/descriptions", segment(slug))
}

pub async fn describe(slug: String, wanted: DescriptionRequest) -> Result<Job, ApiError> {
    client::post(&descriptions(&slug), &wanted).await
}

pub async fn remove_descriptions(slug: String) -> Result<(), ApiError> {
    client::command(Method::DELETE, &descriptions(&slug)).await
}
