//! What surrounds every screen: the navigation and the palette.

mod destinations;
mod palette;
mod sidebar;
mod typed;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use hangar_api::machines::{Machine, MachineList};
use hangar_api::projects::Overview;
use wasm_bindgen::JsCast;
use yew::prelude::*;
use yew_router::hooks::use_route;

use self::palette::Palette;
use crate::access::use_is_operator;
use crate::api::{self, Remote, use_changes, use_remote};
use crate::clock::use_clock;
use crate::i18n::t;
use crate::navigation::MAIN;
use crate::route::Route;
use crate::{storage, ui};

/// What the navigation shows, loaded once for the screens too.
#[derive(Clone, PartialEq)]
pub struct Portfolio {
    pub overview: Remote<Overview>,
    pub machines: Remote<MachineList>,
}

impl Portfolio {
    /// Empty until it has been loaded.
    pub fn machine_list(&self) -> &[Machine] {
        self.machines.ready().map_or(&[], |list| &list.items)
    }

    pub fn machine(&self, name: &str) -> Option<&Machine> {
        self.machine_list().iter().find(|machine| machine.name == name)
    }
}

#[hook]
pub fn use_portfolio() -> Portfolio {
    use_clock();
    use_context().unwrap_or(Portfolio { overview: Remote::Loading, machines: Remote::Loading })
}

#[component]
pub fn Shell() -> Html {
    let route = use_route::<Route>().unwrap_or_default();
    let portfolio =
        Portfolio { overview: use_remote(api::overview()), machines: use_remote(api::machines()) };
    let totals = use_remote(api::proposal_totals()).ready().map(|it| **it).unwrap_or_default();
    let updates = use_remote(api::waiting_runs(None, Some(1))).ready().map_or(0, |it| it.total);
    let waiting = [totals.waiting, totals.decisions, totals.criteria, totals.incidents]
        .into_iter()
        .fold(updates, u32::saturating_add);
    let is_operator = use_is_operator();
    let is_away = use_changes();
    let is_palette_open = use_state_eq(|| false);
    let show_palette = use_callback(is_palette_open.setter(), |show, is_open| is_open.set(show));
    use_effect_with((*is_palette_open, show_palette.clone()), |(is_open, show)| {
        let is_open = *is_open;
        let listener = on_palette_shortcut(show.reform(move |()| !is_open));
        move || drop(listener)
    });
    let skip = |click: MouseEvent| {
        click.prevent_default();
        ui::focus(MAIN);
    };
    html! {
        <ContextProvider<Portfolio> context={portfolio.clone()}>
            <div class="shell">
                <a class="skip button primary" href="#main" onclick={skip}>
                    {t!("skip-to-content")}
                </a>
                {sidebar::view(&route, &portfolio, waiting, is_operator, show_palette.reform(|_| true))}
                <main id={MAIN} tabindex="-1">
                    {storage::banner(totals, &route)}
                    {route.screen(is_operator)}
                </main>
            </div>
            <div class="connection" role="status">
                if is_away {
                    <p><span class="lamp warn" />{t!("server-away")}</p>
                }
            </div>
            if *is_palette_open {
                <Palette onclose={show_palette.reform(|()| false)} />
            }
        </ContextProvider<Portfolio>>
    }
}

fn on_palette_shortcut(toggle: Callback<()>) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "keydown", options, move |event| {
        if let Some(press) = event.dyn_ref::<KeyboardEvent>()
            && (press.meta_key() || press.ctrl_key())
            && !(press.shift_key() || press.alt_key())
            && press.key().eq_ignore_ascii_case("k")
        {
            press.prevent_default();
            toggle.emit(());
        }
    })
}
