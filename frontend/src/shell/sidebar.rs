//! The navigation: a sidebar, which the stylesheet turns into a bottom bar on a phone.

use gloo::utils::window;
use yew::prelude::*;
use yew_router::Routable;

use super::Portfolio;
use crate::i18n::{format, t};
use crate::machines;
use crate::route::{Destination, Route, destinations};
use crate::ui::{self, Icon};

pub fn view(route: &Route, portfolio: &Portfolio, open_palette: Callback<MouseEvent>) -> Html {
    let section = route.section();
    let unbacked = portfolio.overview.ready().map_or(0, |overview| overview.unbacked);
    let links = destinations().into_iter().map(|Destination { route, icon, name }| {
        html! {
            <a
                class="destination"
                href={route.to_path()}
                aria-current={(route == section).then_some("page")}
            >
                {icon.view()}
                <span>{name}</span>
                if route == Route::AtRisk && unbacked > 0 {
                    <span class="badge" title={t!("nav-unbacked", count = unbacked)}>
                        {format::number(unbacked)}
                    </span>
                }
            </a>
        }
    });
    html! {
        <header class="sidebar">
            <a class="brand" href="/">{ui::logo()}{"Hangar"}</a>
            <nav aria-label={t!("nav-label")}>
                <button
                    type="button"
                    id="open-palette"
                    class="destination"
                    aria-haspopup="dialog"
                    aria-keyshortcuts="Control+K Meta+K"
                    onclick={open_palette}
                >
                    {Icon::Search.view()}
                    <span>{t!("nav-find")}</span>
                    <kbd aria-hidden="true">{shortcut()}</kbd>
                </button>
                {for links}
            </nav>
            {portfolio.machines.ready().map(|list| machines::summary(&list.items))}
        </header>
    }
}

fn shortcut() -> &'static str {
    let is_apple = window().navigator().user_agent().is_ok_and(|agent| agent.contains("Mac OS"));
    if is_apple { "⌘K" } else { "Ctrl K" }
}
