//! Each machine's optional apps, and a project's videos.

mod card;
mod order;
mod production;
mod videos;

use hangar_api::apps::Localised;
use yew::prelude::*;

pub use self::videos::Videos;
use crate::api::{self, use_remote};
use crate::i18n::{Language, t};
use crate::ui::{self, Icon};

fn local(text: &Localised) -> &str {
    if Language::current() == Language::Spanish { &text.es } else { &text.en }
}

#[component]
pub fn AppsScreen() -> Html {
    let list = ui::loaded(&use_remote(api::apps::list()), ui::skeleton("rows", 3), |list| {
        let all =
            list.items.iter().flat_map(|it| it.apps.iter().map(move |app| (&it.machine, app)));
        let cards = Vec::from_iter(all.map(|(machine, app)| {
            html! { <card::AppCard key={format!("{machine} {}", app.id)} machine={machine.clone()} app={app.clone()} /> }
        }));
        if cards.is_empty() {
            ui::empty(Icon::Machine, t!("apps-none"), t!("apps-none-about"), Html::default())
        } else {
            cards.into_iter().collect()
        }
    });
    html! {
        <div class="stack memory apps">
            {ui::heading(t!("apps-title"), t!("apps-about"))}
            {list}
        </div>
    }
}
