//! How a project's packages stand as a whole.

use hangar_api::advisories::{AdvisoryQuery, AdvisoryTotals};
use hangar_api::packages::PackageTally;
use hangar_api::projects::Project;
use yew::prelude::*;

use super::super::{Tab, TabProps};
use crate::advisories::{self, severity, summary};
use crate::api::{self, use_remote};
use crate::i18n::{format, t};
use crate::navigation::with_query;
use crate::packages::labels::unchecked;
use crate::ui::{self, Icon};

/// For the overview. Lesser advisories are left to the health card.
pub fn alert(project: &Project) -> Option<Html> {
    let count = project.packages.serious;
    (count > 0).then(|| {
        html! {
            <p id="serious" class="callout bad serious">
                {Icon::Alarm.view()}
                <strong class="grow">{t!("advisories-alert", count = count)}</strong>
                <a class="more" href={narrowed(project, "vulnerable")}>{t!("advisories-alert-see")}</a>
            </p>
        }
    })
}

/// The Dependencies tab with one filter on, and without what health does not count.
pub fn narrowed(project: &Project, filter: &str) -> String {
    with_query(&Tab::Dependencies.address(project), &[("dev", "false"), (filter, "true")])
}

#[component]
pub fn Standing(TabProps { project }: &TabProps) -> Html {
    let totals = use_remote(api::advisory_totals(Some(project.slug.clone())));
    let ranked = AdvisoryQuery { project: Some(project.slug.clone()), ..AdvisoryQuery::default() };
    let body = ui::loaded(&totals, ui::skeleton("rows", 2), |totals| {
        html! {
            <>
                <dl id="standing" class="lines explained">
                    {outdated(project.packages)}
                    {exposure(totals)}
                </dl>
                {summary::coverage(totals)}
                if summary::count(totals) > 0 {
                    <a class="more" href={advisories::address(&ranked)}>{t!("advisories-see-ranked")}</a>
                }
            </>
        }
    });
    ui::card(t!("standing-title"), body)
}

fn line(name: String, detail: Option<String>, value: Html) -> Html {
    html! {
        <div>
            <dt>{name}<small class="detail">{detail}</small></dt>
            <dd class="figure">{value}</dd>
        </div>
    }
}

fn outdated(PackageTally { comparable, outdated, major, .. }: PackageTally) -> Html {
    let value = match comparable {
        0 => unchecked(t!("standing-not-compared")),
        _ => html! {
            <strong class={(major > 0).then_some("warn")}>
                {t!("shown-of-total", shown = outdated, total = comparable)}
            </strong>
        },
    };
    line(t!("filter-outdated"), Some(t!("standing-outdated-about")), value)
}

fn exposure(totals: &AdvisoryTotals) -> Html {
    let value = match totals.severities.first() {
        Some(worst) => html! {
            <strong class={severity::tone(worst.severity)}>{format::number(summary::count(totals))}</strong>
        },
        None if totals.checked == 0 => unchecked(t!("standing-not-checked")),
        None if totals.checked < totals.versions => unchecked(t!("standing-so-far")),
        None if totals.dismissed > 0 => t!("advisories-set-aside", count = totals.dismissed).into(),
        None => html! { <strong class="good">{t!("standing-none")}</strong> },
    };
    let age =
        totals.oldest_checked_at.map(|at| t!("advisories-checked", when = format::relative(at)));
    line(t!("signal-advisories"), age, value)
}
