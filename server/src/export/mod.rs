//! A project's memory as one file, and back.

mod gather;
mod import;
mod work;

use axum::extract::DefaultBodyLimit;
use hangar_api::export::MAX_EXPORT_BYTES;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(gather::export_memory))
        .routes(routes!(import::import_memory))
        .layer(DefaultBodyLimit::max(MAX_EXPORT_BYTES))
}
