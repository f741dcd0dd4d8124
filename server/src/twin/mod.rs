//! The Twin around its criteria: TASTE.md on each machine, questions, the critic, and how it all stands.

pub mod critic;
mod edits;
mod outbox;
pub mod questions;
mod status;

use axum::extract::DefaultBodyLimit;
use hangar_api::critiques::MAX_SCREENSHOT_BYTES;
use hangar_api::provenance::TargetRule;
use tokio_postgres::types::Json;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(critic::list_critiques, critic::judge_screenshot))
        .routes(routes!(critic::offer_screenshot))
        .layer(DefaultBodyLimit::max(MAX_SCREENSHOT_BYTES))
        .routes(routes!(critic::get_critique))
        .routes(routes!(critic::make_tasks))
        .routes(routes!(status::get_twin, status::change_twin))
        .routes(routes!(outbox::report_taste))
        .routes(routes!(questions::list_questions, questions::rehearse))
        .routes(routes!(questions::get_question, questions::dismiss_question))
        .routes(routes!(questions::grade_draft))
}

/// The words of the criteria or decisions with these ids.
async fn cited(db: &impl Sql, ids: &Vec<String>) -> ApiResult<Vec<TargetRule>> {
    let select = "SELECT coalesce(jsonb_agg(jsonb_build_object('id', id, 'text', headline) ORDER BY id), '[]') FROM units WHERE id = ANY ($1)";
    Ok(db.value::<Json<_>>(select, &[ids]).await?.0)
}
