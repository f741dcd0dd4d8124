//! Checks and predicates on units of memory. The server keeps them, and workers make them.

mod grounds;
mod latest;
mod predicates;
mod routes;
mod stored;
mod trial;
mod unit;
mod write;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::grounds::{adopt_grounds, await_grounds};
pub use self::latest::{IS_FRESH, OBSERVATION_COLUMNS, known, observation, of_units};
pub use self::predicates::{checked_predicates, stored_predicates};
pub use self::stored::count_column;
pub use self::unit::{CheckedUnit, IS_PATROLLED};
pub use self::write::Writer;
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(routes::list_checks, routes::add_check))
        .routes(routes!(routes::change_check, routes::remove_check))
        .routes(routes!(trial::try_check))
}
