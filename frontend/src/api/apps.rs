//! Apps, and the videos that one makes.

use hangar_api::apps::AppList;
use hangar_api::jobs::Job;
use hangar_api::videos::VideoRequest;

use super::client::{self, Method};
use super::{ApiError, Get, Topic, segment};

pub fn list() -> Get<AppList> {
    Get::new("/api/apps").about(Topic::Machines)
}

pub async fn request_video(slug: String, wanted: VideoRequest) -> Result<Job, ApiError> {
    client::post(&format!("/api/projects/{}/videos", segment(&slug)), &wanted).await
}

pub async fn delete_video(id: i64) -> Result<(), ApiError> {
    client::command(Method::DELETE, &format!("/api/videos/{id}")).await
}

pub fn file_address(id: i64, name: &str) -> String {
    format!("/api/videos/{id}/files/{}", segment(name))
}
