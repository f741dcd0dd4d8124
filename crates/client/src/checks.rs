//! Checks, the patrol, incidents and commitments.

use hangar_api::Page;
use hangar_api::checks::{Check, CheckChange, CheckList, CheckTrial, NewCheck};
use hangar_api::commitments::{Case, Commitment, CommitmentQuery, NewCommitment};
use hangar_api::incidents::{Incident, IncidentQuery, Judgement};
use hangar_api::jobs::Job;
use hangar_api::notes::Seen;
use hangar_api::patrol::{BeatReport, PatrolPlan, PatrolRequest};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn checks(&self, unit: &str) -> Result<CheckList, Error> {
        self.json(self.request(Method::GET, &["units", unit, "checks"])).await
    }

    pub async fn add_check(&self, unit: &str, check: &NewCheck) -> Result<Check, Error> {
        self.json(self.request(Method::POST, &["units", unit, "checks"]).json(check)).await
    }

    pub async fn change_check(&self, id: &str, change: &CheckChange) -> Result<Check, Error> {
        self.json(self.request(Method::PATCH, &["checks", id]).json(change)).await
    }

    pub async fn remove_check(&self, id: &str) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["checks", id])).await.map(drop)
    }

    pub async fn try_check(&self, trial: &CheckTrial) -> Result<Job, Error> {
        self.json(self.request(Method::POST, &["checks", "trials"]).json(trial)).await
    }

    pub async fn patrol_plan(&self, request: &PatrolRequest) -> Result<PatrolPlan, Error> {
        self.json(self.request(Method::POST, &["worker", "patrol"]).json(request)).await
    }

    pub async fn report_beat(&self, report: &BeatReport) -> Result<(), Error> {
        self.send(self.request(Method::PUT, &["worker", "patrol"]).json(report)).await.map(drop)
    }

    pub async fn incidents(&self, query: &IncidentQuery) -> Result<Page<Incident>, Error> {
        self.json(self.request(Method::GET, &["incidents"]).query(query)).await
    }

    pub async fn judge(&self, id: &str, judgement: Judgement) -> Result<Incident, Error> {
        self.json(self.request(Method::PUT, &["incidents", id, "verdict"]).json(&judgement)).await
    }

    pub async fn commitments(&self, query: &CommitmentQuery) -> Result<Page<Commitment>, Error> {
        self.json(self.request(Method::GET, &["commitments"]).query(query)).await
    }

    pub async fn commitment(&self, id: &str) -> Result<Commitment, Error> {
        self.json(self.request(Method::GET, &["commitments", id])).await
    }

    pub async fn write_commitment(&self, wanted: &NewCommitment) -> Result<Commitment, Error> {
        self.json(self.request(Method::POST, &["commitments"]).json(wanted)).await
    }

    pub async fn fulfil_commitment(&self, id: &str, seen: Seen) -> Result<Commitment, Error> {
        self.json(self.request(Method::POST, &["commitments", id, "fulfil"]).json(&seen)).await
    }

    pub async fn cancel_commitment(&self, id: &str, seen: Seen) -> Result<Commitment, Error> {
        self.json(self.request(Method::POST, &["commitments", id, "cancel"]).json(&seen)).await
    }

    pub async fn case(&self, task: &str) -> Result<Case, Error> {
        self.json(self.request(Method::GET, &["tasks", task, "case"])).await
    }
}
