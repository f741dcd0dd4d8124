//! A project's icon, served so that it can do nothing but be seen.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use hangar_api::refusal::RefusalCode;

use super::checkouts::StoredCheckout;
use crate::Server;
use crate::access::Reader;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;

/// An SVG comes from a repository that anyone may have written, and can hold scripts.
const INERT: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

/// Where the icon of a project with this live checkout is served.
pub fn address(slug: &str, live: &StoredCheckout) -> Option<String> {
    let slug: String = url::form_urlencoded::byte_serialize(slug.as_bytes()).collect();
    live.icon_version.as_ref().map(|version| format!("/api/projects/{slug}/icon?v={version}"))
}

/// Read a project's icon
#[utoipa::path(get, path = "/api/projects/{slug}/icon", tag = "catalog", security(("token" = ["operator", "viewer"])),
    params(("slug" = String, Path)), responses((status = OK, content_type = "image/*")))]
pub async fn get_icon(
    _: Reader,
    State(server): State<Server>,
    Path(slug): Path<String>,
) -> ApiResult<impl IntoResponse> {
    let query = "
        SELECT media_type, image FROM projects
        JOIN listings ON project_id = projects.id
        JOIN icons ON checkout_id = live_checkout_id
        WHERE projects.slug = $1";
    let row = server.database.connection().await?.row(query, &[&slug]).await?.ok_or_else(|| {
        ApiError::new(
            RefusalCode::NotFound,
            format!("`{slug}` has no icon"),
            "Use the `icon` address that the project gives",
        )
    })?;
    let headers = [
        (header::CONTENT_TYPE, row.try_get::<_, String>("media_type")?),
        (header::CONTENT_SECURITY_POLICY, INERT.to_owned()),
        (header::CACHE_CONTROL, "private, max-age=31536000, immutable".to_owned()),
    ];
    Ok((headers, row.try_get::<_, Vec<u8>>("image")?))
}
