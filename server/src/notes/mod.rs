//! Notes and their gate: agents propose, and only the owner's decision makes one count.

mod caps;
mod decide;
mod import;
mod list;
mod propose;
mod queue;
mod ruling;
mod stored;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::caps::queue_room;
pub use self::import::import;
pub use self::propose::{Proposed, propose, propose_found};
pub use self::ruling::challenge;
pub use self::stored::{earlier, in_force, load, unverified};
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(queue::list_proposals))
        .routes(routes!(queue::count_proposals))
        .routes(routes!(decide::approve))
        .routes(routes!(decide::reject))
        .routes(routes!(list::list_notes, decide::write_note))
        .routes(routes!(list::get_room))
        .routes(routes!(list::get_note, decide::change_note))
        .routes(routes!(decide::discard_note))
        .routes(routes!(decide::undo_decision))
}
