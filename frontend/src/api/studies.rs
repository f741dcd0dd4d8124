//! Having memory found, and the steps that lead there.

use hangar_api::bridge::Bridge;
use hangar_api::studies::{StudyPlan, StudyRequest};

use super::client::{self, Method};
use super::{ApiError, Get, Topic};

pub fn bridge() -> Get<Bridge> {
    Get::new("/api/bridge").about(Topic::Machines)
}

pub async fn study(wanted: StudyRequest) -> Result<StudyPlan, ApiError> {
    client::post("/api/studies", &wanted).await
}

pub async fn retry_job(id: i64) -> Result<(), ApiError> {
    client::command(Method::POST, &format!("/api/jobs/{id}/retry")).await
}
