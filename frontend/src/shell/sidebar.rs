//! The navigation: a sidebar, which the stylesheet turns into a bottom bar on a phone.

use gloo::utils::window;
use yew::prelude::*;
use yew_router::Routable;

use super::Portfolio;
use super::destinations::{Destination, Group, groups};
use crate::i18n::{format, t};
use crate::machines;
use crate::route::Route;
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
    let link = |Destination { route, icon, name }, is_in_bar: bool| {
        html! {
            <a
                class={classes!("destination", (!is_in_bar).then_some("wide-only"))}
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
    };
    let links = groups(is_operator).into_iter().map(|Group { heading, screens }| {
        let is_in_bar = heading.is_none();
        html! {
            <>
                if let Some(heading) = heading {
                    <p class="nav-heading wide-only">{heading}</p>
                }
                {for screens.into_iter().map(|screen| link(screen, is_in_bar))}
            </>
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
    let others = move || groups(is_operator).into_iter().filter(|group| group.heading.is_some());
    let is_here = others().flat_map(|group| group.screens).any(|screen| screen.route == section);
    let dialog = move |close: Callback<()>| {
        let link = |Destination { route, icon, name }| {
            html! {
                <a
                    href={route.to_path()}
                    aria-current={(route == section).then_some("page")}
                    onclick={close.reform(|_| ())}
                >
                    {icon.emblem()}
                    <strong>{name}</strong>
                </a>
            }
        };
        let links = others().map(|Group { heading, screens }| {
            html! { <><p class="nav-heading">{heading}</p>{for screens.into_iter().map(link)}</> }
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
