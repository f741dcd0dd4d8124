//! Carries out the deletion that was previewed, and lists the receipts.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::forgetting::{Deletion, DeletionQuery, DeletionRequest};
use hangar_api::refusal::RefusalCode;
use hangar_memory::marker::sha256;
use jiff::Timestamp;
use tokio_postgres::Row;

use super::catch_up::Books;
use super::erase::refresh_listings;
use super::journal::Entry;
use super::preview::PLAN_LIFETIME;
use super::scope::Scope;
use super::standing::{Standing, standing};
use crate::access::{Approver, Reader};
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Query};
use crate::http::paging::{Order, Paging};
use crate::{Server, audit, quota};

/// Withdraw or purge
///
/// It takes the `plan` of the same request's preview. Sending it again gives the same receipt.
#[utoipa::path(post, path = "/api/deletions", tag = "memory", security(("token" = ["operator"])),
    request_body = DeletionRequest, responses((status = OK, body = Deletion)))]
pub async fn confirm_deletion(
    Approver(actor): Approver,
    State(server): State<Server>,
    Body(request): Body<DeletionRequest>,
) -> ApiResult<Json<Deletion>> {
    // In a task of its own, so that a caller who hangs up does not stop it halfway.
    let deleting = tokio::spawn(async move { delete(&server, &actor, request).await });
    deleting.await.map_err(ApiError::internal)?.map(Json)
}

fn stale(cause: &str) -> ApiError {
    let hint = "Preview it again. Nothing was changed";
    ApiError::new(RefusalCode::StalePlan, format!("The plan {cause}"), hint)
}

async fn delete(server: &Server, actor: &str, request: DeletionRequest) -> ApiResult<Deletion> {
    let missing = || {
        ApiError::invalid("plan", "it is missing")
            .with_hint("Take it from POST /api/deletions/preview")
    };
    let plan = request.plan.as_deref().ok_or_else(missing)?;
    let id = format!("f-{:.16}", sha256(plan));
    let mut connection = server.database.connection().await?;
    standing(server, &mut connection).await?;
    let db = connection.transaction().await?;
    let mut books = Books::open(&db, server.memory.shelf.state.as_deref()).await?;
    if let Some(row) = db.row("SELECT * FROM deletions WHERE id = $1", &[&id]).await? {
        let done = receipt(&row)?;
        let is_same = (done.action, &done.target) == (request.action, &request.target);
        return if is_same { Ok(done) } else { Err(stale("was made for another deletion")) };
    }
    Standing::as_stored(&db).await?.require_clear()?;

    let now = Timestamp::now();
    let expires_at =
        plan.split('.').next().and_then(|second| Timestamp::from_second(second.parse().ok()?).ok());
    let expires_at = expires_at.ok_or_else(|| stale("is not one that a preview gave"))?;
    if !(now..now + PLAN_LIFETIME * 2).contains(&expires_at) {
        return Err(stale("is over ten minutes old"));
    }
    let scope = Scope::of(&db, &request).await?;
    if scope.ids.is_empty() || scope.plan(&request, expires_at) != plan {
        return Err(stale("was made for another deletion, or what it covers has changed"));
    }
    // PostgreSQL keeps no less than a microsecond.
    let at = Timestamp::from_microsecond(now.as_microsecond()).map_err(ApiError::internal)?;
    let items = scope.with_session_keys(&db).await?;
    let entry = Entry { id, action: request.action, target: request.target, items, at };
    let deletion = books.delete(entry, actor).await?;
    let projects = books.projects;
    db.commit().await?;

    audit::anchor_last(server, &mut connection).await;
    // It is done, and both are made up for later.
    refresh_listings(&mut connection, projects).await.ok();
    quota::measure(&mut connection).await.ok();
    Ok(deletion)
}

fn receipt(row: &Row) -> ApiResult<Deletion> {
    Ok(Deletion {
        id: row.try_get("id")?,
        action: row.word("action")?,
        target: row.json("target")?,
        counts: row.json("counts")?,
        actor: row.try_get("actor")?,
        at: row.try_get("at")?,
        replayed: row.try_get("is_replayed")?,
    })
}

/// List the receipts of withdrawals and purges, newest first
#[utoipa::path(get, path = "/api/deletions", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(DeletionQuery), responses((status = OK, body = Page<Deletion>)))]
pub async fn list_deletions(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<DeletionQuery>,
) -> ApiResult<Json<Page<Deletion>>> {
    let order = Order::by("deletions", "-serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let (db, mut conditions) = (server.database.connection().await?, Conditions::default());
    let total = db.count("deletions", &conditions).await?;
    let select = paging.select(
        "id, action, target, counts, actor, at, is_replayed",
        "deletions",
        &mut conditions,
    );
    paging.page(&db.rows(&select, &conditions.params()).await?, total, receipt).map(Json)
}
