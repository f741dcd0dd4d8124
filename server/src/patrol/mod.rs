//! The patrol: tells a worker which checks are due, and takes what it saw.

mod plan;
mod record;
mod report;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(plan::plan_patrol, report::report_beat))
}
