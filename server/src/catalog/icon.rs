//! A project's icon, served so that it can do nothing but be seen.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hangar_api::refusal::RefusalCode;
use hangar_api::scan::{IconType, MAX_ICON_BYTES};
use sha2::{Digest, Sha256};

use crate::Server;
use crate::access::Reader;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;

/// An SVG comes from a repository that anyone may have written, and can hold scripts.
const INERT: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

/// An icon that is fit to store.
pub struct Image {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
    /// Part of its address, so that browsers may keep it for good.
    pub version: String,
}

impl Image {
    /// Reads the base64 in a request's `field`. Without a `declared` type, the bytes must show it.
    pub fn decode(data: &str, declared: Option<IconType>, field: &str) -> ApiResult<Self> {
        let bytes = BASE64_STANDARD
            .decode(data)
            .map_err(|error| ApiError::invalid(field, format!("it is not base64: {error}")))?;
        if bytes.len() > MAX_ICON_BYTES {
            return Err(ApiError::invalid(
                field,
                format!("an icon takes {MAX_ICON_BYTES} bytes at most"),
            ));
        }
        let kind = declared.or_else(|| type_of(&bytes));
        let kind = kind.ok_or_else(|| {
            ApiError::invalid(field, "it is not a PNG, JPEG, WebP, SVG or ICO image")
        })?;
        let version = hex::encode(&Sha256::digest(&bytes)[..8]);
        Ok(Self { media_type: kind.into(), bytes, version })
    }
}

pub fn type_of(bytes: &[u8]) -> Option<IconType> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(IconType::Png),
        [0xff, 0xd8, 0xff, ..] => Some(IconType::Jpeg),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(IconType::Webp),
        [0, 0, 1, 0, ..] => Some(IconType::Ico),
        _ => bytes.windows(4).any(|window| window == b"<svg").then_some(IconType::Svg),
    }
}

pub fn address(slug: &str, version: &str) -> String {
    let slug: String = url::form_urlencoded::byte_serialize(slug.as_bytes()).collect();
    format!("/api/projects/{slug}/icon?v={version}")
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
        SELECT coalesce(icon_media_type, media_type) AS media_type, coalesce(icon, image) AS image
        FROM projects
        JOIN listings ON listings.project_id = projects.id
        LEFT JOIN corrections ON corrections.project_id = projects.id
        LEFT JOIN icons ON checkout_id = live_checkout_id
        WHERE projects.id = (SELECT coalesce(merged_into, id) FROM projects WHERE slug = $1)
          AND card->>'icon' IS NOT NULL";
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
