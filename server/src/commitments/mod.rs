//! Commitments, which only the owner or their own criteria close, and the case of a task.

mod case;
mod routes;
mod stored;
mod write;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::case::of_task as case;
pub use self::stored::{load, open, unverified};
pub use self::write::{fulfil_if_met, write};
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(routes::list_commitments, routes::write_commitment))
        .routes(routes!(routes::get_commitment))
        .routes(routes!(routes::fulfil_commitment))
        .routes(routes!(routes::cancel_commitment))
        .routes(routes!(case::get_case))
}
