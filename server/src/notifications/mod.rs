//! Tells the owner's channels what is new, once.
//!
//! `gather` asks each of the `events` what a channel has yet to hear, and puts one `report` in the
//! `outbox`. A replica takes it from there, and `send`s it in that channel's `wording`.

mod channels;
pub mod daily;
mod deliveries;
mod events;
mod form;
mod gather;
mod outbox;
mod report;
mod rounds;
mod send;
mod snoozes;
mod spells;
mod stored;
mod upkeep;
mod wording;

pub use rounds::keep_up;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(channels::list_channels, channels::add_channel))
        .routes(routes!(channels::change_channel, channels::remove_channel))
        .routes(routes!(deliveries::test_channel))
        .routes(routes!(deliveries::list_deliveries))
        .routes(routes!(snoozes::list_snoozes))
        .routes(routes!(snoozes::snooze_checkout, snoozes::unsnooze_checkout))
        .routes(routes!(snoozes::snooze_project, snoozes::unsnooze_project))
        .routes(routes!(snoozes::snooze_machine, snoozes::unsnooze_machine))
}
