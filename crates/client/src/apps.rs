//! Apps, and the videos that one makes.

use std::time::Duration;

use hangar_api::apps::AppList;
use hangar_api::jobs::Job;
use hangar_api::videos::VideoRequest;
use reqwest::Method;

use crate::backups::Download;
use crate::{Client, Error};

/// The file comes from another machine, through the server.
const PATIENCE: Duration = Duration::from_mins(30);

impl Client {
    pub async fn apps(&self) -> Result<AppList, Error> {
        self.json(self.request(Method::GET, &["apps"])).await
    }

    pub async fn request_video(&self, slug: &str, wanted: &VideoRequest) -> Result<Job, Error> {
        self.json(self.request(Method::POST, &["projects", slug, "videos"]).json(wanted)).await
    }

    pub async fn download_video(&self, id: i64, name: &str) -> Result<Download<'_>, Error> {
        let request = self.request(Method::GET, &["videos", &id.to_string(), "files", name]);
        Ok(Download(self, self.send(request.timeout(PATIENCE)).await?))
    }

    pub async fn delete_video(&self, id: i64) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["videos", &id.to_string()])).await.map(drop)
    }
}
