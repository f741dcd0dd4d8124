//! Handoffs: requests that pass through to a machine's worker, and the receipts that stay.

pub mod receipts;
pub mod requests;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(requests::create_handoff_request))
        .routes(routes!(requests::read_handoff_request))
        .routes(routes!(receipts::list_handoffs, receipts::create_handoff_receipt))
}
