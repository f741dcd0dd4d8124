//! `/metrics`, for Prometheus: this process's requests, and a few counts of the whole catalog.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{Method, StatusCode, header};
use axum::response::IntoResponse;
use hangar_api::VERSION;
use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;
use crate::access::Reader;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::machines::worker::IS_ONLINE;

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// In seconds. A request that waits for a job or a change takes up to 25.
const BUCKETS: [f64; 10] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 5.0, 30.0];
const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(get_metrics))
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Route {
    method: &'static str,
    route: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Reply {
    method: &'static str,
    route: String,
    status: u16,
}

/// What this process has answered. Clones share their counts.
#[derive(Clone)]
pub struct Traffic(Arc<Families>);

struct Families {
    replies: Family<Reply, Counter>,
    durations: Family<Route, Histogram>,
}

impl Default for Traffic {
    fn default() -> Self {
        let durations = Family::<_, _>::new_with_constructor(|| Histogram::new(BUCKETS));
        Self(Arc::new(Families { replies: Family::default(), durations }))
    }
}

impl Traffic {
    /// `route` is a pattern. Nothing that a caller chooses becomes a label, so the series stay few.
    pub fn record(&self, method: &Method, route: Option<&str>, status: StatusCode, took: Duration) {
        let method = METHODS.into_iter().find(|known| method == *known).unwrap_or("other");
        let route = route.unwrap_or("other").to_owned();
        let reply = Reply { method, route: route.clone(), status: status.as_u16() };
        self.0.replies.get_or_create(&reply).inc();
        self.0.durations.get_or_create(&Route { method, route }).observe(took.as_secs_f64());
    }
}

/// Each one's name, its help and the query that gives it.
fn gauges() -> [(&'static str, &'static str, String); 9] {
    let count = |rows: &str| format!("SELECT count(*) FROM {rows}");
    [
        ("projects", "Projects in the catalog", count("listings")),
        (
            "unbacked_projects",
            "Projects with unbacked work",
            count("listings WHERE backup = 'unbacked'"),
        ),
        ("machines", "Machines that are not retired", count("machines WHERE retired_at IS NULL")),
        (
            "online_machines",
            "Machines whose worker answers",
            count(&format!("workers WHERE {IS_ONLINE}")),
        ),
        (
            "unfinished_jobs",
            "Jobs that are queued or running",
            count("jobs WHERE finished_at IS NULL"),
        ),
        (
            "proposed_notes",
            "Notes that wait for the owner",
            count("notes WHERE state = 'proposed'"),
        ),
        (
            "unsent_notifications",
            "Notifications that wait to be sent",
            count("deliveries WHERE finished_at IS NULL"),
        ),
        (
            "memory_quarantined",
            "1 while memory is in quarantine",
            count("deletion_journal WHERE quarantined_at IS NOT NULL"),
        ),
        (
            "database_size_bytes",
            "The database's size on disk",
            "SELECT pg_database_size(current_database())".into(),
        ),
    ]
}

/// Read the server's metrics
///
/// Requests and connections are those of the replica that answers. The rest is of the whole catalog.
#[utoipa::path(get, path = "/metrics", tag = "server", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
async fn get_metrics(_: Reader, State(server): State<Server>) -> ApiResult<impl IntoResponse> {
    let mut registry = Registry::with_prefix("hangar");
    let Families { replies, durations } = &*server.traffic.0;
    registry.register("build", "The server's release", Info::new([("version", VERSION)]));
    registry.register("http_requests", "Requests that were answered", replies.clone());
    registry.register(
        "http_request_duration_seconds",
        "Time until a reply began",
        durations.clone(),
    );

    let pool = server.database.pool_status();
    for (name, help, value) in [
        ("database_connections", "Open connections to the database", pool.size),
        ("database_waiting_requests", "Requests that wait for a connection", pool.waiting),
    ] {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
    let db = server.database.connection().await?;
    for (name, help, query) in gauges() {
        registry.register(name, help, ConstGauge::new(db.value::<i64>(&query, &[]).await?));
    }

    let mut text = String::new();
    encode(&mut text, &registry).map_err(ApiError::internal)?;
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], text))
}
