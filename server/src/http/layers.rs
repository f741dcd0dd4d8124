//! What happens around every request: protective headers, compression, the log and the counts.

use std::any::Any;
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::{Next, from_fn, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::predicate::{DefaultPredicate, NotForContentType, Predicate};
use tower_http::compression::{CompressionLayer, CompressionLevel};

use super::error::ApiError;
use super::listener::insist_on_tls;
use crate::metrics::Traffic;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    img-src 'self'; media-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; \
    frame-ancestors 'none'";

/// Each is sent unless a route sets its own.
const DEFAULT_HEADERS: [(HeaderName, &str); 6] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// Called for as long as a container, a worker or a page is up, so they would fill the log.
const ROUTINE_PATHS: [&str; 8] = [
    "/metrics",
    "/api/health",
    "/api/changes",
    "/api/worker",
    "/api/worker/claim",
    "/api/worker/capture",
    "/api/worker/patrol",
    "/api/worker/sources",
];

pub fn apply(router: Router, traffic: Traffic) -> Router {
    let compression = CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(DefaultPredicate::new().and(NotForContentType::const_new("video/")));
    // Outermost first, and as one: each call of `layer` boxes every route once more.
    router.layer((
        from_fn_with_state(traffic, record),
        compression,
        map_response(add_default_headers),
        CatchPanicLayer::custom(panicked),
        from_fn(insist_on_tls),
    ))
}

async fn add_default_headers<B>(mut response: Response<B>) -> Response<B> {
    for (name, value) in DEFAULT_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn panicked(_: Box<dyn Any + Send>) -> Response {
    ApiError::internal("a handler panicked").into_response()
}

/// Logs the path alone: a query or a header may hold something private.
async fn record(State(traffic): State<Traffic>, request: Request, next: Next) -> Response {
    let (method, uri, started) = (request.method().clone(), request.uri().clone(), Instant::now());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let response = next.run(request).await;
    let (path, status, took) = (uri.path(), response.status(), started.elapsed());
    traffic.record(&method, route.as_ref().map(MatchedPath::as_str), status, took);
    if !ROUTINE_PATHS.contains(&path) || !status.is_success() {
        tracing::info!(status = status.as_u16(), ms = took.as_millis() as u64, "{method} {path}");
    }
    response
}
