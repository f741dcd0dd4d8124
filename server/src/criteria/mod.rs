//! Criteria: the owner's taste as units of memory. They change only under `Lock::Memory`.

mod observations;
mod pen;
mod routes;
mod standing;
mod stored;
mod synthesis;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::observations::{Usable, keep_observation, usable_observations};
pub use self::pen::{Pen, checked_text};
pub use self::standing::{characters, has_permission, set_permission, settle, waiting};
pub use self::stored::{IS_LIVE, StoredCriterion, all_served, load, served, unverified};
pub use self::synthesis::keep_inference;
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(routes::list_criteria, routes::teach_criterion))
        .routes(routes!(routes::get_criterion))
        .routes(routes!(routes::sign_criterion))
        .routes(routes!(routes::veto_criterion))
        .routes(routes!(observations::list_observations))
}
