//! What all routes share: the router, errors, input, paging, headers and logs.

pub mod certificate;
pub mod error;
pub mod input;
mod layers;
pub mod listener;
mod openapi;
pub mod paging;
mod spa;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{Method, Uri, header};
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use axum::{Json, Router};
use hangar_api::refusal::RefusalCode;
use hangar_api::{ServerHealth, VERSION};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::error::{ApiError, ApiResult};
use crate::database::sql::Sql;
use crate::{
    Server, access, advisories, apps, audit, backups, bridge, brief, capture, catalog, changes,
    checks, commitments, copies, corrections, criteria, curation, decisions, descriptions,
    enrichment, export, forgetting, handoff, incidents, ingest, inquiries, jobs, journal, machines,
    mcp, metrics, notes, notifications, offers, owner, packages, patrol, quota, runs, secrets,
    spend, studies, tasks, twin,
};

pub fn router(server: Server) -> serde_json::Result<Router> {
    let (api, described) = OpenApiRouter::new()
        .routes(routes!(health))
        .merge(access::routes())
        .merge(brief::routes())
        .merge(catalog::routes())
        .merge(curation::routes())
        .merge(copies::routes())
        .merge(corrections::routes())
        .merge(packages::routes())
        .merge(advisories::routes())
        .merge(enrichment::routes())
        .merge(runs::routes())
        .merge(spend::routes())
        .merge(descriptions::routes())
        .merge(studies::routes())
        .merge(bridge::routes())
        .merge(criteria::routes())
        .merge(twin::routes())
        .merge(apps::routes())
        .merge(owner::routes())
        .merge(ingest::routes())
        .merge(inquiries::routes())
        .merge(secrets::routes())
        .merge(jobs::routes())
        .merge(machines::routes())
        .merge(notifications::routes())
        .merge(notes::routes())
        .merge(decisions::routes())
        .merge(checks::routes())
        .merge(patrol::routes())
        .merge(incidents::routes())
        .merge(commitments::routes())
        .merge(forgetting::routes())
        .merge(quota::routes())
        .merge(export::routes())
        .merge(backups::routes())
        .merge(offers::routes())
        .merge(capture::routes())
        .merge(handoff::routes())
        .merge(journal::routes())
        .merge(tasks::routes())
        .merge(audit::routes())
        .merge(changes::routes())
        .merge(metrics::routes())
        .split_for_parts();
    // Kept as text, which takes a small part of the memory that its tree does.
    let document = Bytes::from(serde_json::to_vec(&openapi::complete(described))?);
    let document = ([(header::CONTENT_TYPE, "application/json")], document);
    let api = api
        .route("/api/openapi.json", get(async move || document))
        .method_not_allowed_fallback(wrong_method)
        .layer(from_fn_with_state(server.clone(), changes::announce_after));
    let traffic = server.traffic.clone();
    let all = api.merge(mcp::routes(&server)).merge(spa::routes()).with_state(server);
    Ok(layers::apply(all, traffic))
}

/// Whether the server and its database answer
#[utoipa::path(get, path = "/api/health", tag = "server", responses((status = OK, body = ServerHealth)))]
async fn health(State(server): State<Server>) -> ApiResult<Json<ServerHealth>> {
    server.database.connection().await?.run("SELECT", &[]).await?;
    Ok(Json(ServerHealth {
        service: ServerHealth::SERVICE.to_owned(),
        version: VERSION.to_owned(),
    }))
}

async fn wrong_method(method: Method, uri: Uri) -> ApiError {
    ApiError::new(
        RefusalCode::MethodNotAllowed,
        format!("{} does not take {method}", uri.path()),
        openapi::HINT,
    )
}
