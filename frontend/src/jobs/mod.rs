//! Work that machines were asked to do.

mod obstacle;
mod on_checkouts;
mod outcome;
mod row;

use std::rc::Rc;

use hangar_api::MAX_PAGE_SIZE;
use hangar_api::jobs::{Job, JobQuery};
use yew::prelude::*;

pub use self::obstacle::Obstacle;
pub use self::on_checkouts::{CheckoutJobs, use_checkout_jobs};
pub use self::row::{emblem, progress, row, state, task_name};
use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::ui;

const MOST_FINISHED: u32 = 20;
const FINISHED_UNFOLDED: usize = 4;

#[derive(Properties, PartialEq)]
pub struct FollowedProps {
    /// As it was when it was asked for.
    pub job: Rc<Job>,
    #[prop_or_default]
    pub dismiss: Option<Callback<i64>>,
}

#[component]
pub fn Followed(FollowedProps { job, dismiss }: &FollowedProps) -> Html {
    let latest = use_remote(api::job(job.id));
    html! { <ul class="entries">{row(latest.ready().unwrap_or(job), true, dismiss.as_ref())}</ul> }
}

/// Every unfinished job, then the latest of the rest.
#[component]
pub fn Queue() -> Html {
    let is_operator = use_is_operator();
    let query =
        |unfinished, limit| JobQuery { unfinished, limit: Some(limit), ..JobQuery::default() };
    let latest = use_remote(api::jobs(&query(None, MOST_FINISHED)));
    // One may have waited for its machine for longer than the latest go back.
    let unfinished = use_remote(api::jobs(&query(Some(true), MAX_PAGE_SIZE)));
    ui::loaded(&latest, ui::skeleton("rows", 2), |latest| {
        let older = (unfinished.ready().into_iter().flat_map(|page| &page.items))
            .filter(|job| latest.items.iter().all(|listed| listed.id != job.id));
        let mut jobs: Vec<&Job> = latest.items.iter().chain(older).collect();
        if jobs.is_empty() {
            return ui::blank(t!("jobs-none"));
        }
        jobs.sort_by_key(|job| job.state.is_finished());
        let under_way = jobs.iter().filter(|job| !job.state.is_finished()).count();
        ui::folded(&jobs, under_way + FINISHED_UNFOLDED, |jobs| {
            let rows = jobs.iter().map(|job| row(job, is_operator, None));
            html! { <ul class="entries jobs">{for rows}</ul> }
        })
    })
}
