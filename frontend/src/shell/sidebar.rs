//! The navigation: a sidebar, which the stylesheet turns into a bottom bar on a phone.

use gloo::utils::window;
use yew::prelude::*;
use yew_router::Routable;

use super::Portfolio;
use crate::i18n::{format, t};
use crate::machines;
use crate::route::{Destination, OnPhone, Route, destinations};
use crate::ui::{self, DialogButton, Icon};

pub fn view(
    route: &Route,
    portfolio: &Portfolio,
    waiting: u32,
    is_operator: bool,
    open_palette: Callback<MouseEvent>,
) -> Html {
    let section = route.section();
    let unbacked = portfolio.overview.ready().map_or(0, |overview| overview.unbacked);
    let links = destinations(is_operator).into_iter().map(|Destination { route, icon, name, on_phone }| {
        html! {
            <a
                class={classes!("destination", (on_phone == OnPhone::More).then_some("wide-only"))}
                href={route.to_path()}
                aria-current={(route == section).then_some("page")}
            >
                {icon.view()}
                <span>{name}</span>
                if route == Route::Inbox && waiting > 0 {
                    <span class="badge" title={t!("nav-waiting", count = waiting)}>
                        {format::number(waiting)}
                    </span>
                }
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
                {more(section.clone(), is_operator)}
            </nav>
            {machines::summary(portfolio.machine_list())}
        </header>
    }
}

/// The screens that the bottom bar has no room for.
fn more(section: Route, is_operator: bool) -> Html {
    let others = move || {
        destinations(is_operator).into_iter().filter(|screen| screen.on_phone == OnPhone::More)
    };
    let is_here = others().any(|screen| screen.route == section);
    let dialog = move |close: Callback<()>| {
        let links = others().map(|Destination { route, icon, name, .. }| {
            html! {
                <a
                    href={route.to_path()}
                    aria-current={(route == section).then_some("page")}
                    onclick={close.reform(|_| ())}
                >
                    <span class="emblem">{icon.view()}</span>
                    <strong>{name}</strong>
                </a>
            }
        });
        ui::sheet(t!("nav-more"), close.clone(), html! { <div class="choices">{for links}</div> })
    };
    html! {
        <DialogButton class={classes!("destination", "nav-more", is_here.then_some("here"))} {dialog}>
            {Icon::Dots.view()}<span>{t!("nav-more")}</span>
        </DialogButton>
    }
}

fn shortcut() -> &'static str {
    let is_apple = window().navigator().user_agent().is_ok_and(|agent| agent.contains("Mac OS"));
    if is_apple { "⌘K" } else { "Ctrl K" }
}
