//! Update proposals and build checks.

use std::cell::Cell;
use std::rc::Rc;

use gloo::utils::document;
use hangar_api::Page;
use hangar_api::jobs::{Job, JobState};
use hangar_api::runs::{NewRuns, ProposalState, QueuedRuns, Run, RunQuery};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::changes::sleep;
use super::client::{self, Method};
use super::{ApiError, Get, Remote, Topic, cache, use_remote};
use crate::navigation::with_query;

const POLL_MS: u32 = 1000;

pub fn runs(query: &RunQuery) -> Get<Page<Run>> {
    Get::new(with_query("/api/runs", query)).about(Topic::Machines)
}

pub fn waiting_runs(project: Option<String>, limit: Option<u32>) -> Get<Page<Run>> {
    let proposal = Some(ProposalState::Waiting);
    runs(&RunQuery { project, proposal, limit, ..RunQuery::default() }).about(Topic::Catalog)
}

fn run(id: i64) -> Get<Run> {
    Get::new(format!("/api/runs/{id}")).about(Topic::Machines)
}

/// No change is announced for a step or its log, so a run under way is asked for each second.
#[hook]
pub fn use_run(id: i64) -> Remote<Run> {
    let latest = use_remote(run(id));
    let redraw = use_force_update();
    let is_running = latest.ready().is_some_and(|run| run.job.state == JobState::Running);
    use_effect_with((id, is_running), move |&(id, is_running)| {
        let is_wanted = Rc::new(Cell::new(is_running));
        let still_wanted = is_wanted.clone();
        spawn_local(async move {
            while still_wanted.get() {
                sleep(POLL_MS).await;
                if still_wanted.get()
                    && !document().hidden()
                    && let Ok(newer) = run(id).send().await
                    && still_wanted.get()
                {
                    cache::put(&run(id).address, Rc::new(newer));
                    redraw.force_update();
                }
            }
        });
        move || is_wanted.set(false)
    });
    latest
}

pub async fn create_runs(wanted: NewRuns) -> Result<QueuedRuns, ApiError> {
    client::post("/api/runs", &wanted).await
}

pub async fn discard_run(id: i64) -> Result<Job, ApiError> {
    client::ask(Method::POST, &format!("/api/runs/{id}/discard")).await
}
