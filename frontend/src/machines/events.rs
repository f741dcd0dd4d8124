//! What the watchers have seen.

use hangar_api::watch::{CatalogEvent, WatchEventKind};
use yew::prelude::*;

use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::route::project_address;
use crate::ui;

const UNFOLDED: usize = 8;

#[component]
pub fn Events() -> Html {
    let watch = use_remote(api::watch());
    ui::loaded(&watch, ui::skeleton("rows", 3), |watch| {
        if watch.events.is_empty() {
            return ui::blank(t!("events-none"));
        }
        ui::folded(&watch.events, UNFOLDED, |events| {
            html! { <ul class="entries events">{for events.iter().map(entry)}</ul> }
        })
    })
}

fn entry(CatalogEvent { machine, event, slug, name }: &CatalogEvent) -> Html {
    let (tone, what) = match event.kind {
        WatchEventKind::Joined => (None, t!("event-joined")),
        WatchEventKind::GitChanged => (None, t!("event-git-changed")),
        WatchEventKind::ManifestChanged => (None, t!("event-manifest-changed")),
        WatchEventKind::FilesChanged => (None, t!("event-files-changed")),
        WatchEventKind::Vanished => (Some("warn"), t!("event-vanished")),
        WatchEventKind::CaughtUp => (None, t!("event-caught-up")),
        WatchEventKind::EventsLost => (Some("warn"), t!("event-events-lost")),
        WatchEventKind::RootUnavailable => (Some("warn"), t!("event-root-unavailable")),
        WatchEventKind::RootBack => (None, t!("event-root-back")),
        WatchEventKind::Other => (None, t!("event-other")),
    };
    html! {
        <li>
            <p class="grow named">
                if let Some((slug, name)) = slug.as_ref().zip(name.as_ref()) {
                    <a class="link" href={project_address(slug)} title={event.path.clone()}>
                        <strong dir="auto">{name}</strong>
                    </a>
                } else if let Some(path) = &event.path {
                    {ui::path(path)}
                }
                <span class={tone}>{what}</span>
            </p>
            <span class="note facts"><bdi>{machine}</bdi>{ui::time(event.at)}</span>
        </li>
    }
}
