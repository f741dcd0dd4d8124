//! A project's bill of materials.

use axum::Json;
use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, HeaderName};
use hangar_catalog::sbom::{self, MEDIA_TYPE, Subject};
use jiff::Timestamp;
use serde_json::Value;

use super::dependencies::{DEPENDENCY_COLUMNS, dependency};
use crate::Server;
use crate::access::{Reader, random_bytes};
use crate::catalog::slugs;
use crate::catalog::stored::StoredProject;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::http::input::Path;

/// Read a project's bill of materials
///
/// CycloneDX 1.6, of its live checkout.
#[utoipa::path(get, path = "/api/projects/{slug}/sbom", tag = "packages", security(("token" = ["operator", "viewer"])),
    params(("slug" = String, Path)),
    responses((status = OK, body = Object, content_type = "application/vnd.cyclonedx+json")))]
pub async fn get_sbom(
    _: Reader,
    State(server): State<Server>,
    Path(slug): Path<String>,
) -> ApiResult<([(HeaderName, &'static str); 1], Json<Value>)> {
    let db = server.database.connection().await?;
    let listed = slugs::find(&db, &slug).await?;
    let project =
        StoredProject::load(&db, listed.project_id, Some(listed.live_checkout_id)).await?;
    let query = format!(
        "SELECT {DEPENDENCY_COLUMNS} FROM dependencies JOIN packages ON id = package_id WHERE checkout_id = $1"
    );
    let rows = db.rows(&query, &[&listed.live_checkout_id]).await?;
    let subject = Subject {
        name: &project.shown.name,
        manifests: &project.shown.manifests,
        dependencies: &rows.iter().map(dependency).collect::<ApiResult<Vec<_>>>()?,
    };
    let random = random_bytes::<16>()?;
    Ok(([(CONTENT_TYPE, MEDIA_TYPE)], Json(sbom::cyclonedx(&subject, Timestamp::now(), random))))
}
