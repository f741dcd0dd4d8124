//! The Dependencies tab.

mod manifests;

use std::collections::BTreeSet;
use std::rc::Rc;

use hangar_api::dependencies::{Dependency, DependencyQuery, DependencySource};
use hangar_api::projects::Project;
use yew::prelude::*;

use self::manifests::ecosystem_name;
use super::{Tab, TabProps, checkouts};
use crate::api::{self, use_paged};
use crate::i18n::t;
use crate::navigation::{self, use_parameters, with_query};
use crate::ui::{self, Icon, SearchBox};

#[component]
pub fn Dependencies(TabProps { project }: &TabProps) -> Html {
    let parameters = use_parameters();
    let query = DependencyQuery {
        q: parameters.get("q"),
        ecosystem: parameters.get("ecosystem"),
        direct: parameters.get("direct"),
        dev: parameters.get("dev"),
        ..DependencyQuery::default()
    };
    let packages = use_paged(api::dependencies(&project.slug, &query));
    if project.manifests.is_empty() && packages.list.ready().is_some_and(|list| list.total == 0) {
        let (title, hint) = (t!("dependencies-none"), t!("dependencies-none-hint"));
        return html! {
            <>
                {ui::empty(Icon::Package, title, hint, Html::default())}
                {checkouts::problems(project)}
            </>
        };
    }
    let view = Rc::new(View { tab: Tab::Dependencies.address(project), query });
    let ecosystems: BTreeSet<_> = project.manifests.iter().map(|file| file.ecosystem).collect();
    let is_mixed = ecosystems.len() > 1;
    let list = ui::loaded(&packages.list, ui::skeleton("rows", 6), |list| {
        html! {
            <>
                <p class="note" role="status">{t!("packages", count = list.total)}</p>
                <ul id="packages" class="packages">
                    {for list.items.iter().map(|package| row(package, is_mixed))}
                </ul>
                if list.total == 0 && view.query != DependencyQuery::default() {
                    <a class="more" href={view.tab.clone()}>{t!("catalog-clear")}</a>
                }
                {ui::load_more(&packages)}
            </>
        }
    });
    let ecosystems = ecosystems.iter().map(|one| (one.to_string(), ecosystem_name(*one).into()));
    let body = html! {
        <>
            <SearchBox
                label={t!("packages-search")}
                hint={t!("packages-search")}
                searched={view.query.q.clone()}
                address={view.address(|query, text| query.q = text)}
            />
            {filters(&view, ecosystems.collect())}
            <div class="results" aria-busy={packages.is_stale.to_string()}>{list}</div>
        </>
    };
    html! {
        <>
            {manifests::unreadable_locks(project)}
            <div class="two-columns aside-first">
                <div class="stack">{aside(project)}</div>
                <div class="stack">{ui::card(t!("packages-title"), body)}</div>
            </div>
        </>
    }
}

fn aside(project: &Project) -> Html {
    html! {
        <>
            {ui::card(t!("tab-dependencies"), manifests::counts(project))}
            {ui::card(t!("manifests-title"), manifests::list(&project.manifests))}
        </>
    }
}

/// The tab's address, and what its query asks for.
struct View {
    tab: String,
    query: DependencyQuery,
}

impl View {
    /// Gives the address after a change.
    fn address<T: 'static>(
        self: &Rc<Self>,
        change: fn(&mut DependencyQuery, T),
    ) -> Callback<T, String> {
        let view = self.clone();
        Callback::from(move |value| {
            let mut query = view.query.clone();
            change(&mut query, value);
            with_query(&view.tab, &query)
        })
    }
}

fn filters(view: &Rc<View>, ecosystems: Vec<(String, String)>) -> Html {
    let query = &view.query;
    let follow = |address: Callback<Option<String>, String>| {
        Callback::from(move |value| navigation::go(&address.emit(value)))
    };
    let by_depth = view.address(|query, direct| query.direct = direct);
    let depths = [
        (None, t!("filter-all")),
        (Some(true), t!("packages-direct")),
        (Some(false), t!("packages-transitive")),
    ];
    let uses = vec![("false".into(), t!("packages-not-dev")), ("true".into(), t!("packages-dev"))];
    let by_use = view.address(|query, dev: Option<String>| {
        query.dev = dev.and_then(|dev| dev.parse().ok());
    });
    let by_ecosystem = view.address(|query, id: Option<String>| {
        query.ecosystem = id.and_then(|id| id.parse().ok());
    });
    html! {
        <div class="chips" role="group" aria-label={t!("filters")}>
            for (direct, name) in depths {
                {ui::chip_link(name, None, by_depth.emit(direct), direct == query.direct)}
            }
            {ui::chip_menu(
                t!("packages-use"),
                t!("packages-any-use"),
                uses,
                query.dev.map(|dev| dev.to_string()).as_deref(),
                follow(by_use),
            )}
            if ecosystems.len() > 1 || query.ecosystem.is_some() {
                {ui::chip_menu(
                    t!("packages-ecosystem"),
                    t!("packages-any-ecosystem"),
                    ecosystems,
                    query.ecosystem.map(<&str>::from),
                    follow(by_ecosystem),
                )}
            }
        </div>
    }
}

fn row(package: &Dependency, names_ecosystem: bool) -> Html {
    let tags = [
        (package.dev == Some(true)).then(|| t!("package-dev")),
        source_name(package.source),
        package.private.then(|| t!("package-private")),
    ];
    html! {
        <li>
            <div class="grow">
                <p class="named">
                    <bdi class={classes!("package", package.direct.then_some("direct"))}>
                        {&package.name}
                    </bdi>
                    for tag in tags.into_iter().flatten() {
                        <span class="tag">{tag}</span>
                    }
                </p>
                <p class="note facts">
                    if names_ecosystem {
                        <span>{ecosystem_name(package.ecosystem)}</span>
                    }
                    <span>
                        {if package.direct { t!("package-direct") } else { t!("package-transitive") }}
                    </span>
                    {package.constraint.as_deref().map(ui::path)}
                    {package.manifest.as_deref().map(ui::path)}
                </p>
            </div>
            if let Some(version) = &package.version {
                <code class="version" dir="ltr">{version}</code>
            } else {
                <span class="version note unknown">{t!("package-unpinned")}</span>
            }
        </li>
    }
}

fn source_name(source: DependencySource) -> Option<String> {
    Some(match source {
        DependencySource::Registry => return None,
        DependencySource::Git => "git".into(),
        DependencySource::Url => "URL".into(),
        DependencySource::Sdk => "SDK".into(),
        DependencySource::Path => t!("package-path"),
        DependencySource::Workspace => t!("package-workspace"),
    })
}
