//! The advisories that the owner has dismissed for good, or snoozed.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use deadpool_postgres::Object;
use hangar_api::advisories::{AdvisoryDismissal, AdvisoryDismissalList, NewAdvisoryDismissal};
use hangar_api::refusal::RefusalCode;
use tokio_postgres::Row;

use crate::access::{Operator, Reader};
use crate::catalog::{listing, slugs};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::{Server, reason};

const LONGEST_SNOOZE_DAYS: u32 = 365;

/// One made for a project that has since been merged is shown under the project that it now holds for.
const COLUMNS: &str = "
    id, advisory, reason, until, dismissed_at,
    (SELECT slug FROM projects WHERE id = (SELECT coalesce(merged_into, id) FROM projects WHERE id = project_id)) AS project";

fn read(row: &Row) -> ApiResult<AdvisoryDismissal> {
    Ok(AdvisoryDismissal {
        id: row.try_get("id")?,
        advisory: row.try_get("advisory")?,
        project: row.try_get("project")?,
        reason: row.try_get("reason")?,
        until: row.try_get("until")?,
        dismissed_at: row.try_get("dismissed_at")?,
    })
}

/// List the dismissed and snoozed advisories
#[utoipa::path(get, path = "/api/advisories/dismissals", tag = "advisories", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = AdvisoryDismissalList)))]
pub async fn list_advisory_dismissals(
    _: Reader,
    State(server): State<Server>,
) -> ApiResult<Json<AdvisoryDismissalList>> {
    let query = format!(
        "SELECT {COLUMNS} FROM advisory_dismissals WHERE until IS NULL OR until > now() ORDER BY dismissed_at DESC"
    );
    let rows = server.database.connection().await?.rows(&query, &[]).await?;
    Ok(Json(AdvisoryDismissalList { items: rows.iter().map(read).collect::<ApiResult<_>>()? }))
}

/// Dismiss or snooze an advisory, for one project or for all
#[utoipa::path(post, path = "/api/advisories/dismissals", tag = "advisories", security(("token" = ["operator"])),
    request_body = NewAdvisoryDismissal, responses((status = OK, body = AdvisoryDismissal)))]
pub async fn dismiss_advisory(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<NewAdvisoryDismissal>,
) -> ApiResult<Json<AdvisoryDismissal>> {
    if wanted.days.is_some_and(|days| !(1..=LONGEST_SNOOZE_DAYS).contains(&days)) {
        let cause = format!("a snooze lasts 1 to {LONGEST_SNOOZE_DAYS} days");
        return Err(ApiError::invalid("days", cause));
    }
    let typed_reason = wanted.reason.as_deref().unwrap_or_default();
    let needs_reason = wanted.days.is_none() || !typed_reason.trim().is_empty();
    let reason = needs_reason.then(|| reason::read(typed_reason)).transpose()?;
    let mut db = server.database.connection().await?;
    let project_id = match &wanted.project {
        Some(slug) => Some(slugs::find(&db, slug).await?.project_id),
        None => None,
    };
    let advisory = leading_id(&db, wanted.advisory.trim()).await?;
    let upsert = format!(
        "INSERT INTO advisory_dismissals (advisory, project_id, reason, until) VALUES ($1, $2, $3, now() + $4 * interval '1 day')
         ON CONFLICT (advisory, (coalesce(project_id, 0))) DO UPDATE SET reason = $3, until = excluded.until, dismissed_at = now()
         RETURNING {COLUMNS}"
    );
    let days = wanted.days.map(i64::from);
    let row = db.row(&upsert, &[&advisory, &project_id, &reason, &days]).await?;
    refresh_health(&mut db, &advisory).await?;
    read(&row.ok_or_else(|| ApiError::internal("a dismissal was not stored"))?).map(Json)
}

/// Take back a dismissal, or end a snooze
#[utoipa::path(delete, path = "/api/advisories/dismissals/{id}", tag = "advisories", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = NO_CONTENT)))]
pub async fn restore_advisory(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<StatusCode> {
    let mut db = server.database.connection().await?;
    let delete = "DELETE FROM advisory_dismissals WHERE id = $1 RETURNING advisory";
    if let Some(row) = db.row(delete, &[&id]).await? {
        refresh_health(&mut db, row.try_get(0)?).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

/// A mistyped id is refused, since it would dismiss nothing while seeming to.
async fn leading_id(db: &impl Sql, typed: &str) -> ApiResult<String> {
    let query = "SELECT min(advisory_id) FROM vulnerabilities, unnest(ids) AS id WHERE lower(id) = lower($1)";
    db.value::<Option<String>>(query, &[&typed]).await?.ok_or_else(|| {
        ApiError::new(
            RefusalCode::NotFound,
            format!("No package in the catalog has the advisory `{typed}`"),
            "`hangar advisories` lists them, with their ids",
        )
    })
}

async fn refresh_health(db: &mut Object, advisory: &str) -> ApiResult<()> {
    let affected = "SELECT DISTINCT project_id FROM exposures WHERE $1 = ANY (ids)";
    for row in db.rows(affected, &[&advisory]).await? {
        let transaction = db.transaction().await?;
        listing::refresh_packages(&transaction, row.try_get(0)?).await?;
        transaction.commit().await?;
    }
    Ok(())
}
