//! What the owner allows to be read of agents' histories, and what workers find there.

mod batch;
mod checked;
mod consent;
mod consents;
pub mod credits;
mod plan;
mod receipts;
mod regrouping;
mod sessions;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::checked::is_agents_id;
pub use self::consents::Consents;
pub use self::plan::check_backfill;
pub use self::regrouping::Regrouping;
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(consent::get_consent, consent::change_consent))
        .routes(routes!(plan::get_capture_plan, batch::send_capture))
        .routes(routes!(sessions::list_sessions))
        .routes(routes!(sessions::list_facts))
}
