//! The Notifications screen: where the catalog sends its news, and what became of it.

mod card;
mod deliveries;
mod draft;
mod fields;
mod form;
mod labels;
mod snooze;

use hangar_api::notifications::DeliveryQuery;
use yew::prelude::*;
use yew_router::Routable;

use self::card::Card;
use self::form::Form;
pub use self::snooze::{Snoozer, machine_snooze};
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::navigation::use_parameters;
use crate::route::Route;
use crate::ui::{self, DialogButton, Filtered, Icon, Title};

#[component]
pub fn NotificationsScreen() -> Html {
    let query = DeliveryQuery { channel: use_parameters().get("channel"), limit: None };
    let channels = use_remote(api::channels());
    let sent = use_remote(api::deliveries(&query));
    let snoozes = use_remote(api::snoozes());
    let view = Filtered { path: Route::Notifications.to_path(), query };
    let content = ui::loaded(&channels, ui::skeleton("blocks", 2), |list| {
        if list.items.is_empty() {
            return ui::empty(
                Icon::Bell,
                t!("channels-none"),
                t!("channels-none-hint"),
                Html::default(),
            );
        }
        let cards = (list.items.iter())
            .map(|channel| html! { <Card key={channel.id} channel={channel.clone()} /> });
        let names = list.items.iter().map(|channel| (channel.id, channel.name.clone()));
        html! {
            <>
                <div id="channels">{for cards}</div>
                <section id="deliveries" class="card">
                    <h2>{t!("deliveries-title")}</h2>
                    if list.items.len() > 1 || view.query.channel.is_some() {
                        <div class="chips">
                            {view.menu(t!("deliveries-channel"), t!("deliveries-any-channel"), names, |query| &mut query.channel)}
                        </div>
                    }
                    {ui::loaded(&sent, ui::skeleton("rows", 2), |sent| deliveries::list(&sent.items))}
                </section>
            </>
        }
    });
    let dialog = |onclose| html! { <Form {onclose} /> };
    html! {
        <>
            <Title text={t!("notifications-title")} />
            <header class="heading with-actions">
                <h1>{t!("notifications-title")}</h1>
                <p>{t!("notifications-about")}</p>
                <div class="actions">
                    <DialogButton class="button primary add-channel" {dialog}>
                        {Icon::Plus.view()}{t!("channel-add")}
                    </DialogButton>
                </div>
            </header>
            <div class="stack">
                {content}
                if let Some(list) = snoozes.ready().filter(|list| !list.items.is_empty()) {
                    <section class="card">
                        <h2>{t!("snoozes-title")}</h2>
                        <ul id="snoozes" class="entries">{for list.items.iter().map(snooze::entry)}</ul>
                    </section>
                }
            </div>
        </>
    }
}
