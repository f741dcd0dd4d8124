//! The Runs screen.

use hangar_api::runs::RunQuery;
use yew::prelude::*;
use yew_router::Routable;

use super::{list_address, row};
use crate::api::{self, use_paged};
use crate::i18n::t;
use crate::inquiry::ProjectFilter;
use crate::navigation::{self, use_parameters};
use crate::route::Route;
use crate::ui::{self, Icon};

#[component]
pub fn RunsScreen() -> Html {
    let project = use_parameters().get::<String>("project");
    let waiting = use_paged(api::waiting_runs(project.clone(), None));
    let all = use_paged(api::runs(&RunQuery { project: project.clone(), ..RunQuery::default() }));
    let list = ui::loaded(&all.list, ui::skeleton("rows", 4), |list| {
        if list.items.is_empty() {
            let next_step = html! {
                <a class="button" href={format!("{}?outdated=true", Route::Packages.to_path())}>
                    {t!("runs-see-outdated")}
                </a>
            };
            return ui::empty(Icon::Upgrade, t!("runs-none"), t!("runs-none-about"), next_step);
        }
        let rows = html! { <>{row::list("runs", &list.items)}{ui::load_more(&all)}</> };
        html! {
            <>
                {row::waiting(&waiting)}
                {ui::topic(t!("runs-all"), t!("runs-all-about"), Html::default(), rows)}
            </>
        }
    });
    html! {
        <>
            {ui::heading(t!("runs-title"), t!("runs-about"))}
            <div class="chips" role="group" aria-label={t!("filters")}>
                <ProjectFilter chosen={project} onchange={|slug| navigation::go(&list_address(slug))} />
            </div>
            <div class="results" aria-busy={all.is_stale.to_string()}>{list}</div>
        </>
    }
}
