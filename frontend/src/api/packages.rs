//! Packages, their advisories, and the look-ups behind both.

use std::rc::Rc;

use gloo::timers::callback::Interval;
use gloo::utils::document;
use hangar_api::Page;
use hangar_api::advisories::{
    AdvisoryDismissal, AdvisoryDismissalList, AdvisoryQuery, AdvisoryTotals, AdvisoryTotalsQuery,
    NewAdvisoryDismissal, VulnerablePackage,
};
use hangar_api::enrichment::{Enrichment, NewPass};
use hangar_api::packages::{CatalogPackage, PackageQuery, PackageUse};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::client::{self, Method};
use super::{ApiError, Get, Remote, cache, use_remote};
use crate::navigation::with_query;

const ENRICHMENT: &str = "/api/enrichment";
const POLL_MS: u32 = 1000;

pub fn packages(query: &PackageQuery) -> Get<Page<CatalogPackage>> {
    Get::new(with_query("/api/packages", query))
}

pub fn package_uses(id: i64) -> Get<Page<PackageUse>> {
    Get::new(format!("/api/packages/{id}/uses"))
}

pub fn sbom_address(slug: &str) -> String {
    format!("{}/sbom", super::project(slug).address)
}

pub fn advisories(query: &AdvisoryQuery) -> Get<Page<VulnerablePackage>> {
    Get::new(with_query("/api/advisories", query))
}

pub fn advisory_totals(project: Option<String>) -> Get<AdvisoryTotals> {
    Get::new(with_query("/api/advisories/totals", &AdvisoryTotalsQuery { project }))
}

pub fn advisory_dismissals() -> Get<AdvisoryDismissalList> {
    Get::new("/api/advisories/dismissals")
}

pub async fn dismiss_advisory(wanted: NewAdvisoryDismissal) -> Result<AdvisoryDismissal, ApiError> {
    client::post(&advisory_dismissals().address, &wanted).await
}

pub async fn restore_advisory(dismissal: i64) -> Result<(), ApiError> {
    client::command(Method::DELETE, &format!("{}/{dismissal}", advisory_dismissals().address)).await
}

pub async fn request_pass(force: bool) -> Result<(), ApiError> {
    let state: Enrichment = client::post(ENRICHMENT, &NewPass { force }).await?;
    cache::put(ENRICHMENT, Rc::new(state));
    Ok(())
}

pub fn is_looking_up(state: &Enrichment) -> bool {
    state.progress.is_some() || state.finished < state.requested
}

/// The server tells of a pass's start and end but not of its progress, which is asked for meanwhile.
#[hook]
pub fn use_enrichment() -> Remote<Enrichment> {
    let state = use_remote(Get::new(ENRICHMENT));
    let redraw = use_force_update();
    let is_asking = use_mut_ref(|| false);
    use_effect_with(state.ready().is_some_and(|state| is_looking_up(state)), |is_running| {
        let poll = move || {
            if document().hidden() || is_asking.replace(true) {
                return;
            }
            let (redraw, is_asking) = (redraw.clone(), is_asking.clone());
            spawn_local(async move {
                if let Ok(state) = Get::<Enrichment>::new(ENRICHMENT).send().await {
                    cache::put(ENRICHMENT, Rc::new(state));
                    redraw.force_update();
                }
                is_asking.replace(false);
            });
        };
        let interval = is_running.then(|| Interval::new(POLL_MS, poll));
        move || drop(interval)
    });
    state
}
