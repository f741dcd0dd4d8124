//! The audit log: a chain of hashes over decisions, looks at the queue and refused credentials.

pub mod chain;
mod ledger;
pub mod proof;
mod sightings;
mod verify;

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::access::Session;
use hangar_api::audit::{AuditQuery, AuditRow};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::ledger::{anchor, anchor_last, anchor_restore, start_over};
pub use self::sightings::{Sighting, note_refusal};
use crate::Server;
use crate::access::Operator;
use crate::database::sql::{Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Query;
use crate::http::paging::{cut_page, page_size};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_audit_log)).routes(routes!(verify::verify_audit_log))
}

/// With its id, since a label may be given again once its token is revoked.
pub fn actor(session: &Session) -> String {
    format!("{} (token {})", session.label, session.token_id)
}

/// List the audit log, newest first
#[utoipa::path(get, path = "/api/audit-log", tag = "memory", security(("token" = ["operator"])),
    params(AuditQuery), responses((status = OK, body = Page<AuditRow>)))]
async fn list_audit_log(
    _: Operator,
    State(server): State<Server>,
    Query(query): Query<AuditQuery>,
) -> ApiResult<Json<Page<AuditRow>>> {
    let size = page_size(query.limit)?;
    let before = query.cursor.map(|cursor| cursor.parse::<i64>()).transpose();
    let before = before.map_err(|_| ApiError::bad_cursor())?;
    let db = server.database.connection().await?;
    let mut conditions = Conditions::default();
    conditions.add_if("target = ?", query.target);
    let total = db.count("audit_log", &conditions).await?;
    conditions.add_if("sequence < ?", before);
    let select = format!(
        "SELECT * FROM audit_log WHERE {} ORDER BY sequence DESC LIMIT {size} + 1",
        conditions.sql()
    );
    let rows = db.rows(&select, &conditions.params()).await?;
    let rows = rows.iter().map(|row| Ok(chain::Link::read(row)?.row)).collect::<ApiResult<_>>()?;
    Ok(Json(cut_page(rows, size, total, |row: &AuditRow| row.sequence.to_string())))
}
