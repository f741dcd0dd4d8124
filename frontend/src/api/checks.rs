//! Checks, the incidents that they open, and commitments.

use std::rc::Rc;

use hangar_api::Page;
use hangar_api::checks::{Check, CheckChange, CheckList, CheckTrial, NewCheck};
use hangar_api::commitments::{Case, Commitment, CommitmentQuery, NewCommitment};
use hangar_api::incidents::{Incident, IncidentQuery, IncidentVerdict, Judgement};
use hangar_api::jobs::Job;
use hangar_api::notes::Seen;
use yew::prelude::*;

use super::client::{self, Method};
use super::remote::use_loader;
use super::{ApiError, Get, Remote, Topic, segment};
use crate::navigation::with_query;

fn checks_address(unit: &str) -> String {
    format!("/api/units/{}/checks", segment(unit))
}

/// A unit that is not written yet has none.
#[hook]
pub fn use_checks(unit: Option<String>) -> Remote<CheckList> {
    let address = unit.as_deref().map(checks_address).unwrap_or_default();
    use_loader(address, Topic::Machines, |address| async move {
        match address.is_empty() {
            true => Ok(Rc::new(CheckList { items: Vec::new(), awaited: Vec::new() })),
            false => Get::new(address).send().await.map(Rc::new),
        }
    })
}

pub async fn add_check(unit: &str, new: NewCheck) -> Result<Check, ApiError> {
    client::post(&checks_address(unit), &new).await
}

pub async fn change_check(id: &str, change: CheckChange) -> Result<Check, ApiError> {
    client::submit(Method::PATCH, &format!("/api/checks/{}", segment(id)), &change).await
}

pub async fn remove_check(id: String) -> Result<(), ApiError> {
    client::command(Method::DELETE, &format!("/api/checks/{}", segment(&id))).await
}

pub async fn try_check(trial: CheckTrial) -> Result<Job, ApiError> {
    client::post("/api/checks/trials", &trial).await
}

pub fn incidents(query: &IncidentQuery) -> Get<Page<Incident>> {
    Get::new(with_query("/api/incidents", query)).about(Topic::Machines)
}

pub async fn judge(id: &str, verdict: IncidentVerdict) -> Result<Incident, ApiError> {
    let address = format!("/api/incidents/{}/verdict", segment(id));
    client::submit(Method::PUT, &address, &Judgement { verdict }).await
}

pub fn commitments(query: &CommitmentQuery) -> Get<Page<Commitment>> {
    Get::new(with_query("/api/commitments", query)).about(Topic::Machines)
}

pub fn commitment(id: &str) -> Get<Commitment> {
    Get::new(format!("/api/commitments/{}", segment(id)))
}

pub async fn write_commitment(new: NewCommitment) -> Result<Commitment, ApiError> {
    client::post("/api/commitments", &new).await
}

pub async fn fulfil_commitment(shown: Rc<Commitment>) -> Result<Commitment, ApiError> {
    close(&shown, "fulfil").await
}

pub async fn cancel_commitment(shown: Rc<Commitment>) -> Result<Commitment, ApiError> {
    close(&shown, "cancel").await
}

async fn close(shown: &Commitment, verb: &str) -> Result<Commitment, ApiError> {
    let seen = Seen { revision: Some(shown.revision) };
    client::post(&format!("{}/{verb}", commitment(&shown.id).address), &seen).await
}

pub fn case(task: &str) -> Get<Case> {
    Get::new(format!("/api/tasks/{}/case", segment(task))).about(Topic::Machines)
}
