//! Takes a machine out of the catalog, and keeps what is known of it.

use axum::Json;
use axum::extract::State;
use deadpool_postgres::Object;
use hangar_api::machines::Machine;

use super::list;
use crate::access::{Operator, revoke_agent_keys};
use crate::catalog::listing;
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;
use crate::{Server, copies, jobs};

/// Retire a machine
///
/// Its tokens and its agents' keys are revoked, its jobs cancelled and its checkouts marked missing.
/// Nothing is deleted, and it comes back when it logs in again.
#[utoipa::path(post, path = "/api/machines/{name}/retire", tag = "machines", security(("token" = ["operator"])),
    params(("name" = String, Path)), responses((status = OK, body = Machine)))]
pub async fn retire_machine(
    _: Operator,
    State(server): State<Server>,
    Path(name): Path<String>,
) -> ApiResult<Json<Machine>> {
    let mut db = server.database.connection().await?;
    let id = super::find(&db, &name).await?;

    // First and alone, so that the machine sends nothing more while its checkouts are marked.
    let transaction = db.transaction().await?;
    // A login takes the same rows in another order.
    transaction.lock(Lock::NewMachine).await?;
    let retire = "UPDATE machines SET retired_at = coalesce(retired_at, now()) WHERE id = $1";
    transaction.run(retire, &[&id]).await?;
    super::revoke_tokens(&transaction, id).await?;
    revoke_agent_keys(&transaction, &name).await?;
    transaction.run("DELETE FROM machine_codes WHERE machine_id = $1", &[&id]).await?;
    // Jobs before the worker, as when a lease is renewed.
    jobs::cancel_all(&transaction, id).await?;
    transaction.run("UPDATE workers SET is_stopped = true WHERE machine_id = $1", &[&id]).await?;
    transaction.commit().await?;

    mark_missing_if_retired(&mut db, id).await?;
    copies::settle(&mut db, id).await?;

    let retired = list::load(&db, Some(id)).await?.pop();
    retired.map(Json).ok_or_else(|| ApiError::internal("a retired machine is gone"))
}

/// Also ends each ingest, which may have been under way when its machine was retired.
pub async fn mark_missing_if_retired(db: &mut Object, machine_id: i64) -> ApiResult<()> {
    let is_retired = "SELECT retired_at IS NOT NULL FROM machines WHERE id = $1";
    if !db.value::<bool>(is_retired, &[&machine_id]).await? {
        return Ok(());
    }
    let transaction = db.transaction().await?;
    transaction.lock(Lock::AcrossProjects).await?;
    let mark = "
        WITH marked AS (UPDATE checkouts SET missing_since = now(), family_pending = true
                        WHERE machine_id = $1 AND missing_since IS NULL RETURNING project_id)
        SELECT DISTINCT project_id FROM marked ORDER BY 1";
    for row in transaction.rows(mark, &[&machine_id]).await? {
        listing::refresh(&transaction, row.try_get(0)?).await?;
    }
    Ok(transaction.commit().await?)
}
