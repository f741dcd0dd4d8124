//! Update proposals and build checks: asking for them, following them, and what becomes of them.

mod discard;
mod queue;
pub mod read;
mod update;

use axum::extract::DefaultBodyLimit;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;

const REPORT_FORMAT: i32 = 1;
const MAX_REPORT_BYTES: usize = 16 << 20;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(update::update_run))
        .layer(DefaultBodyLimit::max(MAX_REPORT_BYTES))
        .routes(routes!(read::list_runs, queue::create_runs))
        .routes(routes!(read::get_run))
        .routes(routes!(discard::discard_run))
}
