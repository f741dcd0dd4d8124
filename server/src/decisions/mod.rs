//! Decisions: what the owner chose, and why. One that a model found counts once the owner revises it.

mod list;
mod stored;
mod write;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::stored::{Tally, active, load, newest_ids, proposed, tally, unverified, was_active};
pub use self::write::{import, propose};
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list::list_decisions, write::write_decision))
        .routes(routes!(list::get_decision))
        .routes(routes!(write::revise_decision))
        .routes(routes!(write::dismiss_decision))
        .routes(routes!(write::restore_decision))
}
