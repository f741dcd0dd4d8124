//! Projects that the owner keeps out of the catalog. They lose their listing and nothing else.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use deadpool_postgres::Object;
use hangar_api::curation::{Exclusion, ExclusionList};
use hangar_catalog::text::fold;

use crate::Server;
use crate::access::{Operator, Reader};
use crate::capture::Regrouping;
use crate::catalog::{listing, slugs};
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;

/// List the excluded projects
#[utoipa::path(get, path = "/api/exclusions", tag = "catalog", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = ExclusionList)))]
pub async fn list_exclusions(
    _: Reader,
    State(server): State<Server>,
) -> ApiResult<Json<ExclusionList>> {
    let mut items = exclusions(&server.database.connection().await?, None).await?;
    items.sort_by_cached_key(|exclusion| fold(&exclusion.name));
    Ok(Json(ExclusionList { items }))
}

/// Exclude a project
///
/// It leaves every list and total, and scans of it are dropped. Nothing is deleted.
#[utoipa::path(put, path = "/api/exclusions/{slug}", tag = "catalog", security(("token" = ["operator"])),
    params(("slug" = String, Path)), responses((status = OK, body = Exclusion)))]
pub async fn exclude(
    _: Operator,
    State(server): State<Server>,
    Path(slug): Path<String>,
) -> ApiResult<Json<Exclusion>> {
    let mut db = server.database.connection().await?;
    let exclusion = set_excluded(&mut db, &slug, true).await?;
    exclusion.map(Json).ok_or_else(|| ApiError::internal("an excluded project has no checkout"))
}

/// Readmit an excluded project
///
/// It returns with its slug, marks and corrections, and its last known facts until the next scan.
#[utoipa::path(delete, path = "/api/exclusions/{slug}", tag = "catalog", security(("token" = ["operator"])),
    params(("slug" = String, Path)), responses((status = NO_CONTENT)))]
pub async fn readmit(
    _: Operator,
    State(server): State<Server>,
    Path(slug): Path<String>,
) -> ApiResult<StatusCode> {
    set_excluded(&mut server.database.connection().await?, &slug, false).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn set_excluded(
    db: &mut Object,
    slug: &str,
    is_excluded: bool,
) -> ApiResult<Option<Exclusion>> {
    let transaction = super::begin(db).await?;
    let project_id = slugs::follow(&transaction, slug).await?;
    super::take(&transaction, &vec![project_id]).await?;
    let update = "UPDATE projects SET excluded_at = CASE WHEN $2 THEN coalesce(excluded_at, now()) END WHERE id = $1";
    let regrouping = Regrouping::begin(&transaction, &[project_id]).await?;
    transaction.run(update, &[&project_id, &is_excluded]).await?;
    regrouping.finish(&transaction, &[project_id]).await?;
    listing::refresh(&transaction, project_id).await?;
    let exclusion = exclusions(&transaction, Some(project_id)).await?.pop();
    transaction.commit().await?;
    super::settle(db).await?;
    Ok(exclusion)
}

async fn exclusions(db: &impl Sql, only: Option<i64>) -> ApiResult<Vec<Exclusion>> {
    let query = "
        SELECT slug, excluded_at, coalesce(corrections->>'name', names[1]) AS name, places
        FROM projects LEFT JOIN corrections ON project_id = id, LATERAL (
            SELECT array_agg(checkouts.name ORDER BY missing_since IS NOT NULL, checkouts.id) AS names,
                   jsonb_agg(jsonb_build_object('machine', machines.name, 'path', path) ORDER BY machines.name, path) AS places
            FROM checkouts JOIN machines ON machines.id = machine_id WHERE project_id = projects.id) AS own
        WHERE excluded_at IS NOT NULL AND coalesce(id = $1, true) ORDER BY slug";
    let exclusion = |row: &tokio_postgres::Row| {
        Ok(Exclusion {
            slug: row.try_get("slug")?,
            name: row.try_get("name")?,
            excluded_at: row.try_get("excluded_at")?,
            checkouts: row.json("places")?,
        })
    };
    db.rows(query, &[&only]).await?.iter().map(exclusion).collect()
}
