//! What checkouts take on disk: a screen for all of them, and the same for one project.

mod checkout;
mod clean;
mod worktrees;

use hangar_api::disk::DiskTotals;
use hangar_api::jobs::{JobKind, Task};
use yew::prelude::*;
use yew_router::Routable;

use crate::access::use_is_operator;
use crate::api::{self, use_inquirer, use_paged, use_remote};
use crate::i18n::{format, t};
use crate::inquiry::{self, Filters, Scope, Status, use_scope};
use crate::jobs::use_checkout_jobs;
use crate::navigation::with_query;
use crate::route::Route;
use crate::ui::{self, Icon, Title};

#[component]
pub fn DiskScreen() -> Html {
    let scope = use_scope();
    html! { <><Title text={t!("disk-title")} /><Disk {scope} is_screen=true /></> }
}

#[derive(Properties, PartialEq)]
pub struct DiskProps {
    pub scope: Scope,
    /// Otherwise it is part of a project's page.
    pub is_screen: bool,
}

#[component]
pub fn Disk(DiskProps { scope, is_screen }: &DiskProps) -> Html {
    let is_operator = use_is_operator();
    let inquirer = use_inquirer();
    let cleans = use_checkout_jobs(JobKind::Clean);
    let totals = use_remote(api::disk_totals(scope));
    let answers = use_paged(api::disk(scope));
    let content = ui::loaded(&answers.list, ui::skeleton("blocks", 3), |list| {
        if list.items.is_empty() {
            let hint = if is_operator { t!("disk-none-hint") } else { t!("ask-an-operator") };
            return ui::empty(Icon::Disk, t!("disk-none"), hint, Html::default());
        }
        let largest = list.items.iter().map(|answer| answer.found.bytes).max().unwrap_or(0);
        let cleans = is_operator.then_some(&cleans);
        let is_open = scope.project.is_some();
        let cards = (inquiry::distinct(&list.items))
            .map(|answer| checkout::card(answer, largest, is_open, cleans));
        html! { <>{cards.collect::<Html>()}{ui::load_more(&answers)}</> }
    });
    let measure = is_operator
        .then(|| inquiry::button("measure", t!("disk-measure"), Task::Disk, scope, &inquirer));
    html! {
        <>
            {inquiry::title(*is_screen, t!("disk-title"), t!("disk-about"), measure)}
            {totals.ready().filter(|totals| totals.measured > 0).map(|totals| summary(totals))}
            {Status::of(&inquirer, JobKind::Disk, scope)}
            if *is_screen {
                <div class="chips" role="group" aria-label={t!("filters")}>
                    <Filters
                        scope={scope.clone()}
                        address={|scope| with_query(&Route::Disk.to_path(), &scope)}
                    />
                </div>
            }
            <div id="disk" class="results" aria-busy={answers.is_stale.to_string()}>{content}</div>
        </>
    }
}

fn summary(totals: &DiskTotals) -> Html {
    let unmeasured = totals.checkouts.saturating_sub(totals.measured);
    let measured = t!("shown-of-total", shown = totals.measured, total = totals.checkouts);
    html! {
        <section id="disk-totals" class="card">
            <dl class="totals">
                {ui::fact(t!("disk-total"), format::bytes(totals.bytes).into())}
                {ui::fact(t!("disk-regenerable"), format::bytes(totals.regenerable_bytes).into())}
                {ui::fact(t!("worktrees-title"), format::number(totals.worktrees).into())}
                {ui::fact(t!("disk-measured-checkouts"), measured.into())}
            </dl>
            if unmeasured > 0 {
                {ui::warning(t!("disk-unmeasured", count = unmeasured))}
            }
        </section>
    }
}
