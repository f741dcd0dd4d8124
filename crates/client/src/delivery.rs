//! Decisions, hooks, and what was delivered to agents.

use hangar_api::Page;
use hangar_api::contract::{Contract, Preview};
use hangar_api::decisions::{
    Decision, DecisionChange, DecisionHistory, DecisionQuery, NewDecision,
};
use hangar_api::deliveries::{Delivery, DeliveryDetail, DeliveryQuery, MemoryStatus, StatusQuery};
use hangar_api::hooks::{HookReply, HookRequest, HooksReport};
use hangar_api::notes::Seen;
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn decisions(&self, query: &DecisionQuery) -> Result<Page<Decision>, Error> {
        self.json(self.request(Method::GET, &["decisions"]).query(query)).await
    }

    pub async fn decision(&self, id: &str) -> Result<DecisionHistory, Error> {
        self.json(self.request(Method::GET, &["decisions", id])).await
    }

    pub async fn write_decision(&self, decision: &NewDecision) -> Result<Decision, Error> {
        self.json(self.request(Method::POST, &["decisions"]).json(decision)).await
    }

    pub async fn revise_decision(
        &self,
        id: &str,
        change: &DecisionChange,
    ) -> Result<Decision, Error> {
        self.json(self.request(Method::POST, &["decisions", id, "revise"]).json(change)).await
    }

    pub async fn dismiss_decision(&self, id: &str, seen: Seen) -> Result<Decision, Error> {
        self.json(self.request(Method::POST, &["decisions", id, "dismiss"]).json(&seen)).await
    }

    pub async fn restore_decision(&self, id: &str, seen: Seen) -> Result<Decision, Error> {
        self.json(self.request(Method::POST, &["decisions", id, "restore"]).json(&seen)).await
    }

    pub async fn preview_memory(&self, preview: &Preview) -> Result<Contract, Error> {
        self.json(self.request(Method::POST, &["memory", "preview"]).json(preview)).await
    }

    pub async fn memory_status(&self, query: &StatusQuery) -> Result<MemoryStatus, Error> {
        self.json(self.request(Method::GET, &["memory", "status"]).query(query)).await
    }

    pub async fn offers(&self, query: &DeliveryQuery) -> Result<Page<Delivery>, Error> {
        self.json(self.request(Method::GET, &["memory", "deliveries"]).query(query)).await
    }

    pub async fn offer(&self, id: &str) -> Result<DeliveryDetail, Error> {
        self.json(self.request(Method::GET, &["memory", "deliveries", id])).await
    }

    pub async fn hook_offer(&self, request: &HookRequest) -> Result<HookReply, Error> {
        self.json(self.request(Method::POST, &["hooks", "offers"]).json(request)).await
    }

    pub async fn report_hooks(&self, report: &HooksReport) -> Result<(), Error> {
        self.send(self.request(Method::PUT, &["worker", "hooks"]).json(report)).await.map(drop)
    }
}
