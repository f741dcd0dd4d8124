//! The Advisories screen: known vulnerabilities, by package and most urgent first.

mod dismiss;
mod dismissed;
pub mod entry;
mod filters;
mod package;
pub mod severity;
pub mod summary;

use hangar_api::advisories::{AdvisoryQuery, AdvisoryTotals};
use hangar_api::dependencies::Ecosystem;
use yew::prelude::*;
use yew_router::Routable;

use self::dismissed::Dismissed;
use self::filters::Filters;
use self::package::Package;
use self::summary::Summary;
use crate::api::{self, Remote, use_enrichment, use_paged, use_remote};
use crate::i18n::t;
use crate::lookups::{self, Lookups};
use crate::navigation::{use_parameters, with_query};
use crate::route::Route;
use crate::ui::{self, Filtered, Icon, Title};

pub fn address(query: &AdvisoryQuery) -> String {
    with_query(&Route::Advisories.to_path(), query)
}

pub fn address_of(ecosystem: Ecosystem, package: &str) -> String {
    let (q, ecosystem) = (Some(package.to_owned()), Some(ecosystem));
    address(&AdvisoryQuery { q, ecosystem, ..AdvisoryQuery::default() })
}

#[component]
pub fn AdvisoriesScreen() -> Html {
    let parameters = use_parameters();
    let query = AdvisoryQuery {
        project: parameters.get("project"),
        q: parameters.get("q"),
        ecosystem: parameters.get("ecosystem"),
        severity: parameters.get("severity"),
        direct: parameters.get("direct"),
        dev: parameters.get("dev"),
        active: parameters.get("active"),
        mine: parameters.get("mine"),
        dismissed: parameters.switch("dismissed"),
        sort: parameters.get("sort"),
        ..AdvisoryQuery::default()
    };
    let packages = use_paged(api::advisories(&query));
    let totals = use_remote(api::advisory_totals(query.project.clone()));
    let state = use_enrichment();
    let view = Filtered { path: Route::Advisories.to_path(), query };
    let query = &view.query;
    let content = ui::loaded(&packages.list, ui::skeleton("rows", 6), |list| {
        if query.dismissed.is_some() {
            let is_whole = !is_narrowed(query) && query.project.is_none() && list.next.is_none();
            return html! {
                if packages.is_stale {
                    {ui::skeleton("rows", 3)}
                } else {
                    <Dismissed packages={list.items.clone()} {is_whole} />
                    {ui::load_more(&packages)}
                }
            };
        }
        if list.items.is_empty() {
            return ui::loaded(&totals, ui::skeleton("rows", 6), |totals| nothing(&view, totals));
        }
        let rows = list.items.iter().map(|package| {
            html! {
                <Package
                    key={format!("{}/{}", package.ecosystem, package.name)}
                    {package}
                    project={query.project.clone()}
                    starts_open={list.total == 1 || query.q.as_ref() == Some(&package.name)}
                />
            }
        });
        html! { <><ul id="advisories" class="sheets">{for rows}</ul>{ui::load_more(&packages)}</> }
    });
    // A search needs the room, and has its own answer.
    let summary = match &totals {
        _ if query.q.is_some() => Html::default(),
        Remote::Loading => ui::skeleton("triage", 3),
        Remote::Ready(totals) if summary::count(totals) > 0 => {
            html! { <Summary {totals} project={query.project.clone()} /> }
        }
        _ => Html::default(),
    };
    html! {
        <>
            <Title text={t!("advisories-title")} />
            <header class="heading with-search">
                <h1>{t!("advisories-title")}</h1>
                <p>{t!("advisories-about")}</p>
                {view.search(t!("advisories-search"), t!("advisories-search-hint"), |query| &mut query.q)}
            </header>
            <Lookups state={state.clone()} />
            {summary}
            <Filters
                view={view.clone()}
                ecosystems={lookups::ecosystems(&state)}
                listed={packages.list.ready().map(|list| list.total)}
                dismissed={totals.ready().map_or(0, |totals| totals.dismissed)}
            />
            <div class="results" aria-busy={packages.is_stale.to_string()}>{content}</div>
        </>
    }
}

/// Whether it leaves out something that the totals count.
fn is_narrowed(query: &AdvisoryQuery) -> bool {
    let AdvisoryQuery { project, dismissed, sort, .. } = query.clone();
    *query != AdvisoryQuery { project, dismissed, sort, ..AdvisoryQuery::default() }
}

fn nothing(view: &Filtered<AdvisoryQuery>, totals: &AdvisoryTotals) -> Html {
    let coverage = summary::coverage(totals);
    if totals.versions == 0 {
        ui::empty(Icon::Package, t!("advisories-nothing"), t!("advisories-nothing-hint"), coverage)
    } else if totals.checked == 0 {
        ui::empty(Icon::Question, t!("not-checked"), t!("advisories-not-checked-hint"), coverage)
    } else if is_narrowed(&view.query) {
        let clear = html! { <a class="button" href={view.path.clone()}>{t!("catalog-clear")}</a> };
        ui::empty(Icon::Search, t!("risk-no-match"), t!("packages-only-checked"), clear)
    } else if totals.checked < totals.versions {
        ui::empty(Icon::Question, t!("advisories-so-far"), t!("advisories-so-far-hint"), coverage)
    } else if totals.dismissed > 0 {
        ui::empty(
            Icon::Shield,
            t!("advisories-all-set-aside"),
            t!("advisories-all-set-aside-hint"),
            coverage,
        )
    } else {
        let calm =
            ui::empty(Icon::Shield, t!("advisories-none"), t!("advisories-none-hint"), coverage);
        html! { <div class="calm">{calm}</div> }
    }
}
