//! Backups of the whole catalog, and the restoring of one. Neither needs a program of PostgreSQL's.

mod dump;
mod file;
mod limits;
mod load;
mod nightly;
mod restore;
mod rollback;
mod routes;
mod schema;
mod shelf;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::file::CheckedBackup;
pub use self::nightly::keep_up;
pub use self::routes::count_own;
pub use self::shelf::{DEFAULT_KEPT, Shelf};
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(routes::list_backups, routes::take_backup))
        .routes(routes!(routes::upload_backup))
        .routes(routes!(routes::download_backup, routes::delete_backup))
        .routes(routes!(routes::check_backup))
        .routes(routes!(routes::restore_backup))
}
