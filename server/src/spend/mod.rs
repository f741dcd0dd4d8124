//! The ledger of model calls. The server calls no model: it says whether a machine may.

mod allowance;
mod ledger;
pub mod report;
mod settings;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::allowance::Allowance;
pub use self::settings::Settings;
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(report::get_spend, settings::change_spend))
        .routes(routes!(ledger::reserve_call))
        .routes(routes!(ledger::update_call))
}
