//! The Dependencies tab.

mod manifests;
mod row;
pub mod standing;

use std::collections::BTreeSet;

use hangar_api::advisories::ProjectRef;
use hangar_api::dependencies::{Dependency, DependencyQuery, Ecosystem};
use yew::prelude::*;

use self::row::Row;
use self::standing::Standing;
use super::{Tab, TabProps, checkouts};
use crate::api::{self, use_enrichment, use_paged};
use crate::i18n::t;
use crate::lookups::Lookups;
use crate::navigation::use_parameters;
use crate::packages::ecosystem_menu;
use crate::ui::{self, Filtered, Icon};

#[component]
pub fn Dependencies(TabProps { project }: &TabProps) -> Html {
    let parameters = use_parameters();
    let query = DependencyQuery {
        q: parameters.get("q"),
        ecosystem: parameters.get("ecosystem"),
        direct: parameters.get("direct"),
        dev: parameters.get("dev"),
        outdated: parameters.switch("outdated"),
        vulnerable: parameters.switch("vulnerable"),
        ..DependencyQuery::default()
    };
    let packages = use_paged(api::dependencies(&project.slug, &query));
    let state = use_enrichment();
    if project.manifests.is_empty() && packages.list.ready().is_some_and(|list| list.total == 0) {
        let (title, hint) = (t!("dependencies-none"), t!("dependencies-none-hint"));
        return html! {
            <>
                {ui::empty(Icon::Package, title, hint, Html::default())}
                {checkouts::problems(project)}
            </>
        };
    }
    let view = Filtered { path: Tab::Dependencies.address(project), query };
    let ecosystems: BTreeSet<_> = project.manifests.iter().map(|file| file.ecosystem).collect();
    let ecosystems: Vec<_> = ecosystems.into_iter().collect();
    let owner =
        ProjectRef { slug: project.slug.clone(), name: project.name.clone(), state: project.state };
    let list = ui::loaded(&packages.list, ui::skeleton("rows", 6), |list| {
        // A package that moves while pages are being read can be on two of them.
        let mut seen = BTreeSet::new();
        let rows = list.items.iter().filter_map(|checked| {
            let key = key(&checked.dependency);
            seen.insert(key.clone()).then(|| {
                html! {
                    <Row
                        {key}
                        {checked}
                        project={owner.clone()}
                        names_ecosystem={ecosystems.len() > 1}
                        starts_open={list.total == 1}
                    />
                }
            })
        });
        html! {
            <>
                <p class="note" role="status">
                    {t!("packages", count = list.total)}
                    if list.total == 0 && view.query.outdated.or(view.query.vulnerable).is_some() {
                        {". "}{t!("packages-only-checked")}
                    }
                </p>
                <ul id="packages" class="packages">{for rows}</ul>
                if list.total == 0 && view.query != DependencyQuery::default() {
                    <a class="more" href={view.path.clone()}>{t!("catalog-clear")}</a>
                }
                {ui::load_more(&packages)}
            </>
        }
    });
    let body = html! {
        <>
            {view.search(t!("packages-search"), t!("packages-search"), |query| &mut query.q)}
            {filters(&view, &ecosystems)}
            <div class="results" aria-busy={packages.is_stale.to_string()}>{list}</div>
        </>
    };
    html! {
        <>
            <Lookups {state} only={ecosystems} />
            {manifests::unreadable_locks(project)}
            <div class="two-columns aside-first">
                <div class="stack">
                    <Standing {project} />
                    {ui::card(t!("tab-dependencies"), manifests::counts(project))}
                    {ui::card(t!("manifests-title"), manifests::list(&project.manifests))}
                </div>
                <div class="stack">{ui::card(t!("packages-title"), body)}</div>
            </div>
        </>
    }
}

fn key(Dependency { ecosystem, name, version, source, .. }: &Dependency) -> String {
    format!("{ecosystem} {name} {version:?} {source:?}")
}

fn filters(view: &Filtered<DependencyQuery>, ecosystems: &[Ecosystem]) -> Html {
    let depths = [
        (None, t!("filter-all")),
        (Some(true), t!("packages-direct")),
        (Some(false), t!("packages-transitive")),
    ];
    let uses = [(false, t!("packages-not-dev")), (true, t!("packages-dev"))];
    html! {
        <div class="chips" role="group" aria-label={t!("filters")}>
            for (direct, name) in depths {
                {view.choice(name, direct, |query| &mut query.direct)}
            }
            {view.toggle(t!("filter-outdated"), |query| &mut query.outdated)}
            {view.toggle(t!("filter-vulnerable"), |query| &mut query.vulnerable)}
            {view.menu(t!("packages-use"), t!("packages-any-use"), uses, |query| &mut query.dev)}
            {ecosystem_menu(view, ecosystems, |query| &mut query.ecosystem)}
        </div>
    }
}
