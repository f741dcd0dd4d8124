//! What leads the Advisories screen: the totals, the few that matter, and the best upgrade.

use std::collections::BTreeSet;
use std::rc::Rc;

use hangar_api::Page;
use hangar_api::advisories::{
    AdvisoryQuery, AdvisorySeverity, AdvisorySort, AdvisoryTotals, VulnerablePackage,
};
use yew::prelude::*;

use super::{address, severity};
use crate::api::{self, use_remote};
use crate::i18n::{format, t};
use crate::ui;
use crate::ui::charts::{self, Slice};

const MOST_URGENT: u32 = 3;

/// Serious, needed at run time, and in a project that is being worked on.
pub fn urgent(query: AdvisoryQuery) -> AdvisoryQuery {
    let severity = Some(AdvisorySeverity::High);
    AdvisoryQuery { severity, dev: Some(false), active: Some(true), ..query }
}

pub fn count(totals: &AdvisoryTotals) -> u32 {
    totals.severities.iter().map(|total| total.advisories).sum()
}

/// How much was checked, and what cannot be.
pub fn coverage(totals: &AdvisoryTotals) -> Html {
    let AdvisoryTotals { checked, versions, unpinned, private, .. } = *totals;
    html! {
        <p id="coverage" class="note facts">
            <span class={(checked < versions).then_some("warn")}>
                {t!("coverage-checked", count = checked, total = versions)}
            </span>
            if unpinned > 0 {
                <span>{t!("coverage-unpinned", count = unpinned)}</span>
            }
            if private > 0 {
                <span>{t!("coverage-private", count = private)}</span>
            }
        </p>
    }
}

#[derive(Properties, PartialEq)]
pub struct SummaryProps {
    pub totals: Rc<AdvisoryTotals>,
    pub project: Option<String>,
}

#[component]
pub fn Summary(SummaryProps { totals, project }: &SummaryProps) -> Html {
    let all = AdvisoryQuery { project: project.clone(), ..AdvisoryQuery::default() };
    let few = AdvisoryQuery { limit: Some(MOST_URGENT), ..urgent(all.clone()) };
    let best = AdvisoryQuery { sort: Some(AdvisorySort::Clears), limit: Some(1), ..all.clone() };
    let (few, best) = (use_remote(api::advisories(&few)), use_remote(api::advisories(&best)));
    let few = ui::loaded(&few, ui::skeleton("rows", 2), |page| most_urgent(page, totals, &all));
    let best = ui::loaded(&best, ui::skeleton("rows", 2), |page| best_upgrade(page, &all));
    html! {
        <div class="triage">
            {ui::card(t!("triage-found"), found(totals))}
            {ui::card(t!("triage-urgent"), few)}
            {ui::card(t!("triage-upgrade"), best)}
        </div>
    }
}

fn found(totals: &AdvisoryTotals) -> Html {
    let slices: Vec<_> = (totals.severities.iter())
        .map(|total| Slice {
            name: severity::name(total.severity),
            amount: total.advisories.into(),
            figure: format::number(total.advisories),
            color: severity::color(total.severity),
            link: None,
        })
        .collect();
    let count = count(totals);
    html! {
        <>
            <p id="advisory-total" class="headline">
                <strong>{format::number(count)}</strong>{" "}
                <span>{t!("triage-in-projects", count = count, projects = totals.projects)}</span>
            </p>
            {charts::breakdown(&slices)}
            {coverage(totals)}
        </>
    }
}

fn only(package: &VulnerablePackage, all: &AdvisoryQuery) -> String {
    let (q, ecosystem) = (Some(package.name.clone()), Some(package.ecosystem));
    address(&AdvisoryQuery { q, ecosystem, ..all.clone() })
}

fn most_urgent(
    page: &Page<VulnerablePackage>,
    totals: &AdvisoryTotals,
    all: &AdvisoryQuery,
) -> Html {
    if page.items.is_empty() {
        let is_whole = totals.checked >= totals.versions;
        let text = if is_whole { t!("triage-calm") } else { t!("triage-calm-so-far") };
        return ui::blank(text);
    }
    html! {
        <>
            <ul id="urgent" class="urgent">
                for package in &page.items {
                    <li>
                        <a href={only(package, all)}>
                            {severity::tag(package.severity, None)}
                            <strong class="gist"><bdi>{&package.name}</bdi></strong>
                            <span class="note">{t!("projects", count = package.projects)}</span>
                        </a>
                    </li>
                }
            </ul>
            <a class="more" href={address(&urgent(all.clone()))}>
                {t!("triage-see-urgent", count = page.total)}
            </a>
        </>
    }
}

fn best_upgrade(page: &Page<VulnerablePackage>, all: &AdvisoryQuery) -> Html {
    let Some(package) = page.items.first().filter(|package| package.clears > 0) else {
        return ui::blank(t!("upgrade-none"));
    };
    let (mut targets, mut projects) = (BTreeSet::new(), BTreeSet::new());
    for version in &package.versions {
        let cleared: Vec<_> =
            version.advisories.iter().filter(|one| one.cleared_by_upgrade).collect();
        let helped = (version.uses.iter())
            .filter(|used| cleared.iter().any(|advisory| used.advisories.contains(&advisory.id)));
        projects.extend(helped.map(|used| &used.project.slug));
        targets.extend(version.upgrade.as_deref().filter(|_| !cleared.is_empty()));
    }
    html! {
        <>
            <p id="best-upgrade" class="best-upgrade">
                <strong><bdi>{&package.name}</bdi></strong>{" "}
                <span class="good">{"→ "}{targets.into_iter().collect::<Vec<_>>().join(", ")}</span>
            </p>
            {ui::blank(t!("triage-clears", count = package.clears, projects = projects.len()))}
            <a class="more" href={only(package, all)}>{t!("triage-see-upgrade")}</a>
        </>
    }
}
