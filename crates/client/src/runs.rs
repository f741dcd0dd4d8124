//! Update proposals and build checks.

use hangar_api::Page;
use hangar_api::jobs::Job;
use hangar_api::runs::{NewRuns, QueuedRuns, Run, RunQuery, RunUpdate};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn create_runs(&self, wanted: &NewRuns) -> Result<QueuedRuns, Error> {
        self.json(self.request(Method::POST, &["runs"]).json(wanted)).await
    }

    pub async fn runs(&self, query: &RunQuery) -> Result<Page<Run>, Error> {
        self.json(self.request(Method::GET, &["runs"]).query(query)).await
    }

    pub async fn run(&self, id: i64) -> Result<Run, Error> {
        self.json(self.request(Method::GET, &["runs", &id.to_string()])).await
    }

    pub async fn discard_run(&self, id: i64) -> Result<Job, Error> {
        self.json(self.request(Method::POST, &["runs", &id.to_string(), "discard"])).await
    }

    pub async fn update_run(&self, job: i64, update: &RunUpdate) -> Result<(), Error> {
        let route = ["worker", "jobs", &job.to_string(), "run"];
        self.send(self.request(Method::PUT, &route).json(update)).await.map(drop)
    }
}
