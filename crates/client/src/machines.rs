//! Joining and retiring machines, and the jobs that they are given.

use hangar_api::Page;
use hangar_api::access::{LoggedIn, Login, MachineCode, NewMachineCode};
use hangar_api::jobs::{Job, JobQuery, NewJob};
use hangar_api::machines::{Machine, MachineList};
use hangar_api::watch::WatchOverview;
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn machines(&self) -> Result<MachineList, Error> {
        self.json(self.request(Method::GET, &["machines"])).await
    }

    pub async fn machine_code(&self, wanted: &NewMachineCode) -> Result<MachineCode, Error> {
        self.json(self.request(Method::POST, &["machine-codes"]).json(wanted)).await
    }

    pub async fn login(&self, login: &Login) -> Result<LoggedIn, Error> {
        self.json(self.request(Method::POST, &["login"]).json(login)).await
    }

    pub async fn retire_machine(&self, name: &str) -> Result<Machine, Error> {
        self.json(self.request(Method::POST, &["machines", name, "retire"])).await
    }

    pub async fn watch(&self) -> Result<WatchOverview, Error> {
        self.json(self.request(Method::GET, &["watch"])).await
    }

    pub async fn create_job(&self, wanted: &NewJob) -> Result<Job, Error> {
        self.json(self.request(Method::POST, &["jobs"]).json(wanted)).await
    }

    pub async fn jobs(&self, query: &JobQuery) -> Result<Page<Job>, Error> {
        self.json(self.request(Method::GET, &["jobs"]).query(query)).await
    }

    pub async fn job(&self, id: i64) -> Result<Job, Error> {
        self.json(self.request(Method::GET, &["jobs", &id.to_string()])).await
    }

    pub async fn retry_job(&self, id: i64) -> Result<Job, Error> {
        self.json(self.request(Method::POST, &["jobs", &id.to_string(), "retry"])).await
    }

    pub async fn cancel_job(&self, id: i64) -> Result<Job, Error> {
        self.json(self.request(Method::POST, &["jobs", &id.to_string(), "cancel"])).await
    }
}
