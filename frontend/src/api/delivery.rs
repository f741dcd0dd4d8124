//! Decisions, previews, and what was delivered to agents.

use std::rc::Rc;

use hangar_api::Page;
use hangar_api::contract::{Contract, Preview};
use hangar_api::decisions::{
    Decision, DecisionChange, DecisionHistory, DecisionQuery, NewDecision,
};
use hangar_api::deliveries::{Delivery, DeliveryDetail, DeliveryQuery, MemoryStatus, StatusQuery};
use hangar_api::notes::Seen;
use yew::prelude::*;

use super::remote::use_loader;
use super::{ApiError, Get, Remote, Topic, client, segment};
use crate::navigation::with_query;

pub fn decisions(query: &DecisionQuery) -> Get<Page<Decision>> {
    Get::new(with_query("/api/decisions", query)).about(Topic::Machines)
}

pub fn decision(id: &str) -> Get<DecisionHistory> {
    Get::new(format!("/api/decisions/{}", segment(id)))
}

pub async fn write_decision(new: NewDecision) -> Result<Decision, ApiError> {
    client::post("/api/decisions", &new).await
}

pub async fn revise_decision(id: &str, change: DecisionChange) -> Result<Decision, ApiError> {
    client::post(&format!("{}/revise", decision(id).address), &change).await
}

pub async fn dismiss_decision(shown: Rc<Decision>) -> Result<Decision, ApiError> {
    change_state(&shown, "dismiss").await
}

pub async fn restore_decision(shown: Rc<Decision>) -> Result<Decision, ApiError> {
    change_state(&shown, "restore").await
}

async fn change_state(shown: &Decision, verb: &str) -> Result<Decision, ApiError> {
    let seen = Seen { revision: Some(shown.revision) };
    client::post(&format!("{}/{verb}", decision(&shown.id).address), &seen).await
}

/// What was typed travels in the request's body, and is in no address.
#[hook]
pub fn use_preview(preview: Preview) -> Remote<Contract> {
    use_loader(format!("{preview:?}"), Topic::Catalog, |_| async move {
        client::post("/api/memory/preview", &preview).await.map(Rc::new)
    })
}

pub fn memory_status(project: Option<String>) -> Get<MemoryStatus> {
    Get::new(with_query("/api/memory/status", &StatusQuery { project })).about(Topic::Machines)
}

pub fn memory_deliveries(query: &DeliveryQuery) -> Get<Page<Delivery>> {
    Get::new(with_query("/api/memory/deliveries", query)).about(Topic::Machines)
}

pub fn memory_delivery(id: &str) -> Get<DeliveryDetail> {
    Get::new(format!("/api/memory/deliveries/{}", segment(id))).about(Topic::Machines)
}
