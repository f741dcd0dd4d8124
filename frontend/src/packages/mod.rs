//! The Packages screen: who uses a package, and at which versions.

pub mod labels;
mod row;

use hangar_api::dependencies::Ecosystem;
use hangar_api::packages::{PackageQuery, PackageSort};
use serde::Serialize;
use yew::prelude::*;
use yew_router::Routable;

use self::labels::ecosystem_name;
use self::row::Row;
use crate::api::{self, use_enrichment, use_paged};
use crate::i18n::t;
use crate::lookups::{self, Lookups};
use crate::navigation::use_parameters;
use crate::route::Route;
use crate::ui::{self, Field, Filtered, Icon, Title};

#[component]
pub fn PackagesScreen() -> Html {
    let parameters = use_parameters();
    let query = PackageQuery {
        q: parameters.get("q"),
        ecosystem: parameters.get("ecosystem"),
        direct: parameters.switch("direct"),
        outdated: parameters.switch("outdated"),
        vulnerable: parameters.switch("vulnerable"),
        sort: parameters.get("sort"),
        ..PackageQuery::default()
    };
    let packages = use_paged(api::packages(&query));
    let state = use_enrichment();
    let view = Filtered { path: Route::Packages.to_path(), query };
    let content = ui::loaded(&packages.list, ui::skeleton("rows", 8), |list| {
        if list.items.is_empty() {
            return nothing(&view);
        }
        let rows = list.items.iter().map(|package| {
            html! { <Row key={package.id} {package} starts_open={list.total == 1} /> }
        });
        html! { <><ul id="catalog-packages" class="sheets">{for rows}</ul>{ui::load_more(&packages)}</> }
    });
    html! {
        <>
            <Title text={t!("packages-title")} />
            <header class="heading with-search">
                <h1>{t!("packages-title")}</h1>
                <p>{t!("packages-about")}</p>
                {view.search(t!("packages-search"), t!("packages-search"), |query| &mut query.q)}
            </header>
            <Lookups state={state.clone()} />
            <div class="toolbar">
                {filters(&view, &lookups::ecosystems(&state))}
                <div class="arrangement">
                    <span class="note" role="status">
                        {packages.list.ready().map(|list| t!("packages", count = list.total))}
                    </span>
                    {view.sort(orders(), |query| &mut query.sort)}
                </div>
            </div>
            <div class="results" aria-busy={packages.is_stale.to_string()}>{content}</div>
        </>
    }
}

fn orders() -> [(PackageSort, String); 3] {
    [
        (PackageSort::Projects, t!("sort-projects")),
        (PackageSort::Versions, t!("sort-versions")),
        (PackageSort::Name, t!("sort-name")),
    ]
}

fn filters(view: &Filtered<PackageQuery>, ecosystems: &[Ecosystem]) -> Html {
    let PackageQuery { direct, outdated, vulnerable, .. } = view.query;
    let all =
        view.with(|query| (query.direct, query.outdated, query.vulnerable) = (None, None, None));
    html! {
        <div class="chips" role="group" aria-label={t!("filters")}>
            {ui::chip_link(t!("filter-all"), None, all, direct.or(outdated).or(vulnerable).is_none())}
            {view.toggle(t!("packages-direct"), |query| &mut query.direct)}
            {view.toggle(t!("filter-outdated"), |query| &mut query.outdated)}
            {view.toggle(t!("filter-vulnerable"), |query| &mut query.vulnerable)}
            {ecosystem_menu(view, ecosystems, |query| &mut query.ecosystem)}
        </div>
    }
}

/// Offered where there is a choice to make, or to take back.
pub fn ecosystem_menu<Q: Clone + Serialize + 'static>(
    view: &Filtered<Q>,
    ecosystems: &[Ecosystem],
    field: Field<Q, Ecosystem>,
) -> Option<Html> {
    let options = ecosystems.iter().map(|one| (*one, ecosystem_name(*one).to_owned()));
    (ecosystems.len() > 1 || view.get(field).is_some())
        .then(|| view.menu(t!("packages-ecosystem"), t!("packages-any-ecosystem"), options, field))
}

fn nothing(view: &Filtered<PackageQuery>) -> Html {
    let query = &view.query;
    if *query == (PackageQuery { sort: query.sort, ..PackageQuery::default() }) {
        let (title, hint) = (t!("packages-none"), t!("dependencies-none-hint"));
        return ui::empty(Icon::Package, title, hint, Html::default());
    }
    let hint = match query.outdated.or(query.vulnerable) {
        Some(_) => t!("packages-only-checked"),
        None => t!("packages-no-match-hint"),
    };
    let clear = html! { <a class="button" href={view.path.clone()}>{t!("catalog-clear")}</a> };
    ui::empty(Icon::Search, t!("risk-no-match"), hint, clear)
}
