//! The daily brief, and the mark of the last visit that it starts from.

mod compose;
pub mod log;

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::access::{Role, Session};
use hangar_api::brief::{Brief, BriefQuery};
use hangar_catalog::news::KEPT_FOR;
use jiff::Timestamp;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::compose::compose;
use crate::Server;
use crate::access::Reader;
use crate::changes::Changed;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::http::input::Query;

const FIRST_SINCE: &str = "now() - interval '24 hours'";
/// Counted from the window's creation, so that looking often does not hold it open for ever.
const IS_OPEN: &str = "visits.visited_at > now() - interval '30 minutes'";

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(get_brief)).routes(routes!(visit_brief))
}

/// Read the brief
///
/// What a visit would show now. The mark of the last visit stays where it is.
#[utoipa::path(get, path = "/api/brief", tag = "catalog", security(("token" = ["operator", "viewer"])),
    params(BriefQuery), responses((status = OK, body = Brief)))]
async fn get_brief(
    Reader(session): Reader,
    State(server): State<Server>,
    Query(query): Query<BriefQuery>,
) -> ApiResult<Json<Brief>> {
    let db = server.database.connection().await?;
    let since = match query.since {
        Some(since) => since,
        None => {
            let mark = format!(
                "SELECT coalesce((SELECT CASE WHEN {IS_OPEN} THEN since ELSE visited_at END
                                  FROM visits WHERE token_id IS NOT DISTINCT FROM $1), {FIRST_SINCE})"
            );
            db.value(&mark, &[&mark_owner(&session)]).await?
        }
    };
    compose(&db, within_the_log(since)).await.map(Json)
}

/// Read the brief, and mark the visit
///
/// The next brief starts here, though for 30 minutes this one keeps its start. Operators share one
/// mark, and each viewer's token has its own.
#[utoipa::path(post, path = "/api/brief/visit", tag = "catalog", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = Brief)))]
async fn visit_brief(
    Reader(session): Reader,
    State(server): State<Server>,
) -> ApiResult<(Extension<Changed>, Json<Brief>)> {
    let db = server.database.connection().await?;
    let visit = format!(
        "INSERT INTO visits (token_id, since, visited_at) VALUES ($1, {FIRST_SINCE}, now())
         ON CONFLICT ((coalesce(token_id, 0))) DO UPDATE SET
             since = CASE WHEN {IS_OPEN} THEN visits.since ELSE visits.visited_at END,
             visited_at = CASE WHEN {IS_OPEN} THEN visits.visited_at ELSE now() END
         RETURNING since"
    );
    let since = db.value(&visit, &[&mark_owner(&session)]).await?;
    Ok((Extension(Changed::Nothing), Json(compose(&db, within_the_log(since)).await?)))
}

/// The brief from a moment on, for a reader without a mark.
pub async fn since(db: &impl Sql, since: Timestamp) -> ApiResult<Brief> {
    compose(db, within_the_log(since)).await
}

/// None for the mark that operators share.
fn mark_owner(session: &Session) -> Option<i64> {
    (session.role != Role::Operator).then_some(session.token_id)
}

fn within_the_log(since: Timestamp) -> Timestamp {
    since.max(Timestamp::now() - KEPT_FOR)
}
