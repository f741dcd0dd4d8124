//! The routes by which the owner reads and edits a unit's checks.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hangar_api::checks::{Check, CheckChange, CheckList, NewCheck};

use super::unit::CheckedUnit;
use super::write::Writer;
use super::{latest, stored};
use crate::access::{Approver, Reader};
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;
use crate::http::input::{Body, Path};
use crate::{Server, audit};

/// List the checks of a note, a decision or a commitment
#[utoipa::path(get, path = "/api/units/{id}/checks", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = CheckList)))]
pub async fn list_checks(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<CheckList>> {
    let db = server.database.connection().await?;
    let unit = CheckedUnit::find(&db, &id).await?;
    let awaited = "SELECT array(SELECT unnest(array_remove(paths || base, NULL)) FROM awaited_grounds WHERE note_id = $1 AND $2)";
    let awaited = db.value(awaited, &[&id, &unit.is_patrolled]).await?;
    Ok(Json(CheckList { items: latest::of_units(&db, vec![&id]).await?, awaited }))
}

/// Add a check
#[utoipa::path(post, path = "/api/units/{id}/checks", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = NewCheck, responses((status = CREATED, body = Check)))]
pub async fn add_check(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    Body(wanted): Body<NewCheck>,
) -> ApiResult<(StatusCode, Json<Check>)> {
    let id = edit(&server, &owner, Edit::Add(id, wanted)).await?;
    Ok((StatusCode::CREATED, Json(stored::find(&server.database.connection().await?, &id).await?)))
}

/// Change a check
#[utoipa::path(patch, path = "/api/checks/{id}", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = CheckChange, responses((status = OK, body = Check)))]
pub async fn change_check(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    Body(change): Body<CheckChange>,
) -> ApiResult<Json<Check>> {
    let id = edit(&server, &owner, Edit::Change(id, change)).await?;
    Ok(Json(stored::find(&server.database.connection().await?, &id).await?))
}

/// Remove a check
///
/// Its incidents stay.
#[utoipa::path(delete, path = "/api/checks/{id}", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), responses((status = NO_CONTENT)))]
pub async fn remove_check(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<StatusCode> {
    edit(&server, &owner, Edit::Remove(id)).await.map(|_| StatusCode::NO_CONTENT)
}

enum Edit {
    Add(String, NewCheck),
    Change(String, CheckChange),
    Remove(String),
}

/// Returns the check's id.
async fn edit(server: &Server, Approver(actor): &Approver, edit: Edit) -> ApiResult<String> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let writer = Writer { db: &db, actor };
    let row = match edit {
        Edit::Add(unit, wanted) => {
            writer.add(&CheckedUnit::find_to_change(&db, &unit).await?, None, wanted, false).await
        }
        Edit::Change(id, change) => writer.change(&id, change).await,
        Edit::Remove(id) => writer.remove(&id).await,
    }?;
    db.commit().await?;
    audit::anchor(server, &mut connection, &row).await;
    Ok(row.target)
}
