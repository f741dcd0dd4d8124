//! Every project by name, for a menu.

use axum::Json;
use axum::extract::State;
use hangar_api::notes::ProjectName;
use hangar_api::projects::ProjectNames;
use tokio_postgres::Row;

use crate::Server;
use crate::access::Reader;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// List every project's slug and name
///
/// By name, and all at once. Hidden projects and copies are left out.
#[utoipa::path(get, path = "/api/project-names", tag = "catalog", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = ProjectNames)))]
pub async fn list_project_names(
    _: Reader,
    State(server): State<Server>,
) -> ApiResult<Json<ProjectNames>> {
    let select = "SELECT slug, name FROM listings WHERE NOT hidden AND NOT is_copy ORDER BY name_key, project_id";
    let rows = server.database.connection().await?.rows(select, &[]).await?;
    let named =
        |row: &Row| Ok(ProjectName { slug: row.try_get("slug")?, name: row.try_get("name")? });
    Ok(Json(ProjectNames { items: rows.iter().map(named).collect::<ApiResult<_>>()? }))
}
