//! The Copies screen.

use hangar_api::families::{CatalogFamily, FamilyMember, FamilyQuery};
use hangar_api::projects::Overview;
use hangar_api::risk::Backup;
use yew::prelude::*;

use super::{address, likeness};
use crate::access::use_is_operator;
use crate::api::{self, use_paged};
use crate::i18n::{format, t};
use crate::navigation::{self, use_parameters};
use crate::route::project_address;
use crate::shell::use_portfolio;
use crate::ui::{self, Avatar, Icon};
use crate::{curation, machines};

#[component]
pub fn CopiesScreen() -> Html {
    let parameters = use_parameters();
    let query = FamilyQuery {
        machine: parameters.get("machine"),
        project: parameters.get("project"),
        ..FamilyQuery::default()
    };
    let is_filtered = query != FamilyQuery::default();
    let everything = address(&FamilyQuery::default());
    let portfolio = use_portfolio();
    let machines = portfolio.machine_list();
    let is_operator = use_is_operator();
    let families = use_paged(api::copies(&query));
    let content = ui::loaded(&families.list, ui::skeleton("blocks", 3), |list| match list.total {
        0 if is_filtered => {
            let clear =
                html! { <a class="button" href={everything.clone()}>{t!("catalog-clear")}</a> };
            ui::empty(Icon::Search, t!("risk-no-match"), t!("copies-no-match-hint"), clear)
        }
        0 => ui::empty(Icon::Copy, t!("copies-none"), t!("copies-none-hint"), Html::default()),
        total => html! {
            <>
                if let Some(overview) = portfolio.overview.ready().filter(|_| !is_filtered) {
                    {totals(total, overview)}
                }
                {list.items.iter().map(|one| family(one, is_operator)).collect::<Html>()}
                {ui::load_more(&families)}
            </>
        },
    });
    let by_machine = Callback::from({
        let query = query.clone();
        move |machine| navigation::go(&address(&FamilyQuery { machine, ..query.clone() }))
    });
    html! {
        <>
            {ui::heading(t!("copies-title"), t!("copies-about"))}
            if is_filtered || machines.len() > 1 {
                <div class="chips" role="group" aria-label={t!("filters")}>
                    {ui::chip_link(t!("filter-all"), None, everything.clone(), !is_filtered)}
                    if let Some(slug) = &query.project {
                        {ui::chip_link(slug.clone(), None, address(&query), true)}
                    }
                    {machines::filter(machines, query.machine.as_deref(), by_machine)}
                </div>
            }
            <div id="families" class="results" aria-busy={families.is_stale.to_string()}>
                {content}
            </div>
        </>
    }
}

fn totals(families: u32, overview: &Overview) -> Html {
    html! {
        <div class="card">
            <dl class="totals">
                {ui::fact(t!("copies-families"), format::number(families).into())}
                {ui::fact(t!("copies-title"), format::number(overview.copies).into())}
                {ui::fact(t!("copies-redundant"), format::bytes(overview.redundant_bytes).into())}
            </dl>
        </div>
    }
}

fn family(CatalogFamily { machine, live, copies }: &CatalogFamily, is_operator: bool) -> Html {
    html! {
        <section key={live.id} class="card family">
            <div class="identity">
                <Avatar name={live.name.clone()} image={live.icon.clone()} />
                <div class="grow">
                    <h2 dir="auto"><a href={project_address(&live.slug)}>{&live.name}</a></h2>
                    <p class="facts">
                        <span>{t!("copies", count = copies.len())}</span>
                        <span>{Icon::Machine.view()}<bdi>{machine}</bdi></span>
                    </p>
                </div>
            </div>
            <ul class="entries">{member(live, false)}{for copies.iter().map(|copy| member(copy, is_operator))}</ul>
        </section>
    }
}

fn member(member: &FamilyMember, can_split: bool) -> Html {
    let (tone, backup) = match member.backup {
        Backup::Pushed => (None, t!("backup-pushed")),
        Backup::Unknown => (Some("warn"), t!("backup-unknown")),
        Backup::Unbacked => (Some("warn"), t!("copy-unbacked")),
    };
    html! {
        <li key={member.id}>
            <div class="grow">
                <p class="named">
                    <a class="link" href={project_address(&member.slug)}>{ui::path(&member.path)}</a>
                    if member.likeness.is_none() {
                        {ui::tag(Some("good"), t!("checkout-live"))}
                    }
                </p>
                if let Some(compared) = &member.likeness {
                    {likeness(compared)}
                } else {
                    <p class="note facts">
                        if let Some(at) = member.touched_at {
                            <span>{t!("touched", when = format::relative(at))}</span>
                        }
                        if let Some(count) = member.commits {
                            <span>{t!("commits", count = count)}</span>
                        }
                    </p>
                }
            </div>
            {ui::tag(tone, backup)}
            if can_split {
                {curation::split(t!("not-a-copy"), &member.slug, member.id, &member.path)}
            }
        </li>
    }
}
