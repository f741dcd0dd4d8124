//! Hangar's web app. It shows what the server says: it holds no business rule, and never builds
//! HTML from a string.

mod access;
mod advisories;
mod agents;
mod api;
mod apps;
mod assets;
mod bridge;
mod catalog;
mod checks;
mod clock;
mod commitments;
mod consent;
mod copies;
mod curation;
mod deliveries;
mod disk;
mod finding;
mod forgetting;
mod handoff;
mod hooks;
mod i18n;
mod incidents;
mod inquiry;
mod instructions;
mod jobs;
mod lookups;
mod machines;
mod memory;
mod navigation;
mod notifications;
mod owner;
mod packages;
mod predicates;
mod problems;
mod project;
mod risk;
mod route;
mod runs;
mod scroll;
mod search;
mod secrets;
mod sessions;
mod settings;
mod shell;
mod spend;
mod storage;
mod theme;
mod twin;
mod ui;

use yew::prelude::*;
use yew_router::BrowserRouter;

#[component]
fn App() -> Html {
    navigation::use_link_clicks();
    scroll::use_restoration();
    html! { <BrowserRouter><clock::Clock><access::Gate /></clock::Clock></BrowserRouter> }
}

fn main() {
    i18n::activate(i18n::Language::preferred());
    yew::Renderer::<App>::new().render();
}
