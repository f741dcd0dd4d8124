//! The keys that the owner has said need no more attention.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use deadpool_postgres::Transaction;
use hangar_api::secrets::{Dismissal, DismissalList, NewDismissal};
use tokio_postgres::Row;

use super::{check_fingerprint, recheck};
use crate::access::{Operator, Reporter};
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::http::input::{Body, Path};
use crate::{Server, reason};

pub fn read(row: &Row) -> ApiResult<Dismissal> {
    Ok(Dismissal {
        fingerprint: row.try_get("fingerprint")?,
        reason: row.try_get("reason")?,
        dismissed_at: row.try_get("dismissed_at")?,
    })
}

/// List the dismissed keys
#[utoipa::path(get, path = "/api/secrets/dismissals", tag = "secrets", security(("token" = ["machine", "operator"])),
    responses((status = OK, body = DismissalList)))]
pub async fn list_dismissals(
    _: Reporter,
    State(server): State<Server>,
) -> ApiResult<Json<DismissalList>> {
    let db = server.database.connection().await?;
    let rows = db.rows("SELECT * FROM secret_dismissals ORDER BY dismissed_at DESC", &[]).await?;
    Ok(Json(DismissalList { items: rows.iter().map(read).collect::<ApiResult<_>>()? }))
}

/// Dismiss a key for good, wherever it is found
#[utoipa::path(put, path = "/api/secrets/dismissals/{fingerprint}", tag = "secrets", security(("token" = ["operator"])),
    params(("fingerprint" = String, Path)), request_body = NewDismissal, responses((status = OK, body = Dismissal)))]
pub async fn dismiss(
    _: Operator,
    State(server): State<Server>,
    Path(fingerprint): Path<String>,
    Body(wanted): Body<NewDismissal>,
) -> ApiResult<Json<Dismissal>> {
    check_fingerprint(&fingerprint)?;
    let reason = reason::read(&wanted.reason)?;
    let mut db = server.database.connection().await?;
    let transaction = db.transaction().await?;
    let upsert = "
        INSERT INTO secret_dismissals VALUES ($1, $2) ON CONFLICT (fingerprint) DO UPDATE SET reason = $2
        RETURNING dismissed_at";
    let dismissed_at = transaction.value(upsert, &[&fingerprint, &reason]).await?;
    tell_machines(transaction).await?;
    Ok(Json(Dismissal { fingerprint, reason, dismissed_at }))
}

/// Take a dismissal back
#[utoipa::path(delete, path = "/api/secrets/dismissals/{fingerprint}", tag = "secrets", security(("token" = ["operator"])),
    params(("fingerprint" = String, Path)), responses((status = NO_CONTENT)))]
pub async fn undismiss(
    _: Operator,
    State(server): State<Server>,
    Path(fingerprint): Path<String>,
) -> ApiResult<StatusCode> {
    check_fingerprint(&fingerprint)?;
    let mut db = server.database.connection().await?;
    let transaction = db.transaction().await?;
    transaction
        .run("DELETE FROM secret_dismissals WHERE fingerprint = $1", &[&fingerprint])
        .await?;
    tell_machines(transaction).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Commits. A worker fetches the list at each check, so a check of nothing brings it to commit hooks.
async fn tell_machines(transaction: Transaction<'_>) -> ApiResult<()> {
    for row in transaction.rows("SELECT machine_id FROM workers ORDER BY 1", &[]).await? {
        recheck::request(&transaction, row.try_get(0)?, Vec::new()).await?;
    }
    Ok(transaction.commit().await?)
}
