//! Packages as they are read: a project's, and those of the whole catalog.

pub mod dependencies;
mod facts;
mod list;
mod sbom;
pub mod tally;
pub mod uses;

pub use facts::project_ref;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;

/// The listings that count across the catalog.
pub const IS_SHOWN: &str = "NOT hidden AND NOT is_copy";

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(dependencies::list_dependencies))
        .routes(routes!(sbom::get_sbom))
        .routes(routes!(list::list_packages))
        .routes(routes!(uses::list_uses))
}
