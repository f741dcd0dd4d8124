//! Paid jobs in which a model looks for memory.
//!
//! What a study reads is frozen when it is queued. It is cleared just before its machine takes it,
//! its answer is staged, and only then published. A study changes only under `Lock::Memory`, but
//! for the count of its calls.

mod brief;
mod clear;
mod due;
mod ending;
mod publish;
mod request;
mod stored;
mod windows;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::brief::brief;
pub use self::clear::{charge, clear_next, void_lapsed, void_syntheses, wake};
pub use self::due::open_due_windows;
pub use self::ending::{end_attempt, is_study};
pub use self::request::{IS_RETRYABLE, stalled};
pub use self::windows::{Window, any_reader, distil, require_reader};
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(request::request_studies))
        .routes(routes!(request::retry_job))
}
