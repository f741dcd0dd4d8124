//! Withdrawing and purging.
//!
//! A deletion is written to a journal outside the database first, and then applied in one
//! transaction. Whatever the database lacks of that journal, after a crash or a restore, is applied
//! before any agent is answered. If the journal cannot be trusted, no agent is.

mod catch_up;
mod confirm;
mod erase;
mod journal;
mod preview;
mod reconcile;
mod scope;
mod standing;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::catch_up::{Books, applied_entries};
pub use self::erase::refresh_listings;
pub use self::journal::DigestCache;
pub use self::standing::{Standing, keep_up, marks, standing, standing_if_current};
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(preview::preview_deletion))
        .routes(routes!(confirm::list_deletions, confirm::confirm_deletion))
        .routes(routes!(reconcile::get_quarantine))
        .routes(routes!(reconcile::reconcile))
}
