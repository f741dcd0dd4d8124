//! The At risk screen.

use std::rc::Rc;

use hangar_api::jobs::JobKind;
use hangar_api::machines::Machine;
use hangar_api::risk::{Backup, CheckoutAtRisk, RiskLevel, RiskQuery};
use yew::prelude::*;
use yew_router::Routable;

use super::{Rescue, is_unbacked, level_name, remedies, tone};
use crate::api::{self, Snoozable, use_paged};
use crate::i18n::{format, t};
use crate::jobs::{CheckoutJobs, use_checkout_jobs};
use crate::machines::{self, Absence};
use crate::navigation::{self, use_parameters, with_query};
use crate::notifications::Snoozer;
use crate::route::{Route, project_address};
use crate::shell::use_portfolio;
use crate::ui::{self, Avatar, Icon};

#[component]
pub fn RiskScreen() -> Html {
    let parameters = use_parameters();
    let query = RiskQuery {
        level: parameters.get("level"),
        machine: parameters.get("machine"),
        ..RiskQuery::default()
    };
    let portfolio = use_portfolio();
    let machines = portfolio.machine_list();
    let has_no_projects = portfolio.overview.ready().is_some_and(|overview| overview.projects == 0);
    let checkouts = use_paged(api::risks(&query));
    let rescues = use_checkout_jobs(JobKind::Rescue);
    let content = ui::loaded(&checkouts.list, ui::skeleton("blocks", 4), |list| {
        if list.items.is_empty() {
            return nothing(&query, has_no_projects);
        }
        let groups = list.items.chunk_by(|one, next| worst_level(one) == worst_level(next));
        let groups: Html = groups.enumerate().map(|numbered| group(numbered, &rescues)).collect();
        html! { <>{groups}{ui::load_more(&checkouts)}</> }
    });
    html! {
        <>
            {ui::heading(t!("risk-title"), t!("risk-about"))}
            {machines::unread_folders(machines)}
            <div class="toolbar">
                {filters(&query, machines)}
                if let Some(list) = checkouts.list.ready() {
                    <span class="note" role="status">
                        {t!("machine-checkouts", count = list.total)}
                    </span>
                }
            </div>
            <div id="risks" class="results" aria-busy={checkouts.is_stale.to_string()}>
                {content}
            </div>
        </>
    }
}

fn address(query: &RiskQuery) -> String {
    with_query(&Route::AtRisk.to_path(), query)
}

fn filters(query: &RiskQuery, machines: &[Machine]) -> Html {
    let levels = [None, Some(RiskLevel::High), Some(RiskLevel::Medium), Some(RiskLevel::Low)];
    let chips = levels.map(|level| {
        let name = level.map_or_else(|| t!("filter-all"), level_name);
        ui::chip_link(
            name,
            None,
            address(&RiskQuery { level, ..query.clone() }),
            level == query.level,
        )
    });
    let by_machine = Callback::from({
        let query = query.clone();
        move |machine| navigation::go(&address(&RiskQuery { machine, ..query.clone() }))
    });
    html! {
        <div class="chips" role="group" aria-label={t!("filters")}>
            {for chips}
            {machines::filter(machines, query.machine.as_deref(), by_machine)}
        </div>
    }
}

fn nothing(query: &RiskQuery, has_no_projects: bool) -> Html {
    if has_no_projects {
        let start = html! { <a class="button" href="/">{t!("not-found-back")}</a> };
        ui::empty(Icon::Folder, t!("catalog-empty"), t!("risk-no-projects"), start)
    } else if *query == RiskQuery::default() {
        let calm = ui::empty(Icon::Shield, t!("risk-none"), t!("risk-none-hint"), Html::default());
        html! { <div class="calm">{calm}</div> }
    } else {
        let clear =
            html! { <a class="button" href={Route::AtRisk.to_path()}>{t!("catalog-clear")}</a> };
        ui::empty(Icon::Search, t!("risk-no-match"), t!("risk-no-match-hint"), clear)
    }
}

fn worst_level(checkout: &CheckoutAtRisk) -> Option<RiskLevel> {
    checkout.risks.first().map(|risk| risk.level)
}

fn group((position, checkouts): (usize, &[Rc<CheckoutAtRisk>]), rescues: &CheckoutJobs) -> Html {
    let level = checkouts.first().and_then(|first| worst_level(first));
    let about = match level {
        Some(RiskLevel::High) => t!("level-high-about"),
        Some(RiskLevel::Medium) => t!("level-medium-about"),
        Some(RiskLevel::Low) => t!("level-low-about"),
        None => t!("level-unknown-about"),
    };
    html! {
        <section key={position} class="stack risk-group">
            <header>
                <h2 class={level.and_then(tone)}>
                    {level.map_or_else(|| t!("unknown"), level_name)}
                </h2>
                {ui::note(about)}
            </header>
            {checkouts.iter().enumerate().map(|numbered| entry(numbered, rescues)).collect::<Html>()}
        </section>
    }
}

fn entry((position, checkout): (usize, &Rc<CheckoutAtRisk>), rescues: &CheckoutJobs) -> Html {
    html! {
        <article key={position} class="card at-risk">
            <header class="identity">
                <Avatar name={checkout.name.clone()} image={checkout.icon.clone()} />
                <div class="grow">
                    <h3>
                        <a href={project_address(&checkout.slug)}><bdi>{&checkout.name}</bdi></a>
                    </h3>
                    {ui::path(&checkout.path)}
                </div>
                <span class="note facts">
                    <span>{Icon::Machine.view()}<bdi>{&checkout.machine}</bdi></span>
                    <span>{t!("scanned", when = format::relative(checkout.scanned_at))}</span>
                    <Absence machine={checkout.machine.clone()} />
                </span>
            </header>
            if !checkout.risks.is_empty() {
                {remedies(&checkout.risks, &checkout.unpushed_branches, checkout.second_copy.as_ref())}
            }
            if checkout.backup == Backup::Unknown {
                {ui::note(t!("risk-unknown"))}
            }
            if is_unbacked(&checkout.risks) || checkout.backup == Backup::Unknown {
                <div class="risk-foot">
                    <div class="stack">
                        <Rescue
                            checkout={checkout.id}
                            machine={checkout.machine.clone()}
                            rescues={rescues.clone()}
                        />
                    </div>
                    if is_unbacked(&checkout.risks) {
                        <Snoozer
                            subject={Snoozable::Checkout(checkout.id)}
                            name={checkout.name.clone()}
                            until={checkout.snoozed_until}
                        />
                    }
                </div>
            }
        </article>
    }
}
