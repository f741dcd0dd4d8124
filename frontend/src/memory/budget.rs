//! How much of their room the approved notes take.

use hangar_api::notes::Room;
use yew::prelude::*;

use super::usage;
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::project::TabProps;
use crate::ui::{self, charts};

#[component]
pub fn Budget(TabProps { project }: &TabProps) -> Html {
    let own = use_remote(api::note_room(Some(project.slug.clone())));
    let shared = use_remote(api::note_room(None));
    let Some((own, shared)) = own.ready().zip(shared.ready()) else { return Html::default() };
    html! {
        <section class="card room">
            <h2>{t!("room-title")}</h2>
            <div class="rooms">
                {meters(t!("room-project"), **own)}
                {meters(t!("note-everywhere"), **shared)}
            </div>
            {ui::note(t!("room-about"))}
        </section>
    }
}

fn meters(title: String, room: Room) -> Html {
    html! {
        <div>
            {ui::overline(title)}
            <p>{usage(room, false)}{charts::gauge(room.characters, room.most_characters)}</p>
            <p>{usage(room, true)}{charts::gauge(room.sleeping, room.most_sleeping)}</p>
        </div>
    }
}
