//! Moving between addresses without loading the page again.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use serde::Serialize;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;
use yew_router::history::{BrowserHistory, History};
use yew_router::hooks::use_location;

use crate::{scroll, ui};

/// The id of the element that holds the screen.
pub const MAIN: &str = "main";

/// Goes to an address. Another screen starts at its top, and takes the focus.
pub fn go(address: &str) {
    let history = BrowserHistory::new();
    let path_before = history.location().path().to_owned();
    scroll::remember();
    push(address);
    if history.location().path() != path_before {
        ui::focus(MAIN);
        window().scroll_to_with_x_and_y(0.0, 0.0);
    }
}

fn push(address: &str) {
    let history = BrowserHistory::new();
    let here = history.location();
    if address.strip_prefix(here.path()) != Some(here.query_str()) {
        history.push(address);
    }
}

/// Changes the address without a new entry in the history.
pub fn replace(address: &str) {
    BrowserHistory::new().replace(address);
}

/// Lets every plain `<a href="/…">` navigate inside the app.
///
/// A link marked `data-in-place`, such as a tab, keeps the focus and the scroll position.
#[hook]
pub fn use_link_clicks() {
    use_effect_with((), |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&document(), "click", options, |event| {
            let Some(link) = event.dyn_ref().and_then(followed_link) else { return };
            let address = link.get_attribute("href").unwrap_or_default();
            event.prevent_default();
            if link.has_attribute("data-in-place") { push(&address) } else { go(&address) }
        });
        move || drop(listener)
    });
}

fn followed_link(click: &MouseEvent) -> Option<Element> {
    let opens_elsewhere =
        click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key();
    if opens_elsewhere || click.button() != 0 || click.default_prevented() {
        return None;
    }
    click
        .target()?
        .dyn_into::<Element>()
        .ok()?
        .closest("a[href^='/']:not([target], [download])")
        .ok()?
}

/// A query string, read leniently: people edit addresses, and a bad value costs only itself.
pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    pub fn parse(query: &str) -> Self {
        Self(serde_urlencoded::from_str(query.trim_start_matches('?')).unwrap_or_default())
    }

    pub fn get<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.0.iter().find(|(key, value)| key == name && !value.is_empty())?.1.parse().ok()
    }

    /// A filter that is either on or absent.
    pub fn switch(&self, name: &str) -> Option<bool> {
        self.get(name).filter(|is_on| *is_on)
    }
}

#[hook]
pub fn use_parameters() -> Parameters {
    Parameters::parse(use_location().as_ref().map_or("", |location| location.query_str()))
}

/// Adds parameters to an address, which may have some already.
pub fn with_query(address: &str, parameters: &impl Serialize) -> String {
    match serde_urlencoded::to_string(parameters).unwrap_or_default() {
        query if query.is_empty() => address.to_owned(),
        query if address.contains('?') => format!("{address}&{query}"),
        query => format!("{address}?{query}"),
    }
}
