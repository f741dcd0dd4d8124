//! Serves the SPA from the files that `build.rs` embedded.

use std::io::Read;

use axum::Router;
use axum::http::{HeaderMap, Method, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use flate2::read::GzDecoder;
use hangar_api::refusal::RefusalCode;

use super::error::{ApiError, ApiResult};
use super::input::Path;
use super::openapi;
use crate::Server;

struct File {
    name: &'static str,
    gzip: &'static [u8],
    /// A third smaller, but browsers ask for it only over HTTPS and from loopback.
    brotli: Option<&'static [u8]>,
}

include!(concat!(env!("OUT_DIR"), "/spa_files.rs"));

/// Paths under these are for programs, which must get a 404 and not a page.
const RESERVED: [&str; 4] = ["api", "assets", "mcp", ".well-known"];

pub fn routes() -> Router<Server> {
    Router::new().route("/assets/{build}/{name}", get(asset)).fallback(page)
}

async fn asset(
    Path((build, name)): Path<(String, String)>,
    uri: Uri,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let found =
        (build == BUILD).then(|| file(&name, "public, max-age=31536000, immutable", &headers));
    found.flatten().ok_or_else(|| not_found(&uri).with_hint("Reload the page"))
}

/// Every view has an address, and the SPA finds the view.
async fn page(method: Method, uri: Uri, headers: HeaderMap) -> ApiResult<Response> {
    let first_segment = uri.path().split('/').nth(1).unwrap_or_default();
    let is_view =
        matches!(method, Method::GET | Method::HEAD) && !RESERVED.contains(&first_segment);
    is_view
        .then(|| file("index.html", "no-cache", &headers))
        .flatten()
        .ok_or_else(|| not_found(&uri))
}

fn not_found(uri: &Uri) -> ApiError {
    ApiError::new(
        RefusalCode::NotFound,
        format!("There is nothing at {}", uri.path()),
        openapi::HINT,
    )
}

fn file(name: &str, caching: &'static str, request: &HeaderMap) -> Option<Response> {
    let file = FILES.iter().find(|file| file.name == name)?;
    let headers = [
        (header::CONTENT_TYPE, media_type(name)),
        (header::CACHE_CONTROL, caching),
        (header::VARY, "accept-encoding"),
    ];
    for (encoding, bytes) in [("br", file.brotli), ("gzip", Some(file.gzip))] {
        if let Some(bytes) = bytes.filter(|_| accepts(request, encoding)) {
            return Some((headers, [(header::CONTENT_ENCODING, encoding)], bytes).into_response());
        }
    }
    let mut plain = Vec::new();
    GzDecoder::new(file.gzip).read_to_end(&mut plain).ok()?;
    Some((headers, plain).into_response())
}

fn accepts(request: &HeaderMap, encoding: &str) -> bool {
    let listed = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    listed.unwrap_or_default().split(',').any(|item| {
        let (name, weight) = item.split_once(';').unwrap_or((item, ""));
        let weight = weight.trim().strip_prefix("q=").and_then(|it| it.parse::<f32>().ok());
        name.trim() == encoding && weight != Some(0.0)
    })
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "wasm" => "application/wasm",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "webmanifest" => "application/manifest+json",
        _ => "application/octet-stream",
    }
}
