//! Tells waiting requests that something has changed: open pages, and workers that want a job.

use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use hangar_api::changes::{ChangeQuery, Revisions};
use hangar_api::worker::MAX_WAIT_SECONDS;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;
use crate::access::Reader;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::http::input::Query;

/// What another replica changed is found this late at most.
const RECHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The SQL for a number that rises with each change to the catalog.
pub const CATALOG_REVISION: &str = "(SELECT last_value + is_called::int FROM catalog_revision)";

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(get_changes))
}

/// What a request changed, as an extension of its reply.
///
/// Without one, a successful request with an unsafe method is taken to have changed everything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Changed {
    Nothing,
    Machines,
    Everything,
}

/// Hastens this process's waiting requests. The value says whether the server is stopping.
#[derive(Clone, Default)]
pub struct Waiters(watch::Sender<bool>);

impl Waiters {
    /// Ends every wait, now and from now on.
    pub fn release(&self) {
        self.0.send_replace(true);
    }

    /// Completes once the server is stopping.
    pub async fn released(&self) {
        self.0.subscribe().wait_for(|is_stopping| *is_stopping).await.ok();
    }

    /// Says whether the server is still running. If it is not, the sleep is cut short.
    pub async fn sleep(&self, length: Duration) -> bool {
        tokio::select! {
            () = tokio::time::sleep(length) => true,
            () = self.released() => false,
        }
    }

    /// Starts before the first look at the database, so that nothing slips in between.
    pub fn wait(&self, seconds: u32) -> Wait {
        let patience = Duration::from_secs(seconds.min(MAX_WAIT_SECONDS).into());
        Wait { woken: self.0.subscribe(), deadline: Instant::now() + patience }
    }
}

pub struct Wait {
    woken: watch::Receiver<bool>,
    deadline: Instant,
}

impl Wait {
    /// Whether to look again. The caller holds no connection meanwhile.
    pub async fn next(&mut self) -> bool {
        let now = Instant::now();
        if now >= self.deadline || *self.woken.borrow() {
            return false;
        }
        timeout_at(self.deadline.min(now + RECHECK_INTERVAL), self.woken.changed()).await.ok();
        !*self.woken.borrow()
    }
}

/// Call once the change is committed.
pub async fn announce(server: &Server, db: &impl Sql, changed: Changed) -> ApiResult<()> {
    record(db, changed).await?;
    if changed != Changed::Nothing {
        server.waiters.0.send_modify(|_| ());
    }
    Ok(())
}

/// The same for what is frequent and no worker's business: it is found at the next recheck.
pub async fn record(db: &impl Sql, changed: Changed) -> ApiResult<()> {
    let advance = match changed {
        Changed::Nothing => return Ok(()),
        Changed::Machines => "SELECT nextval('machines_revision')",
        Changed::Everything => "SELECT nextval('catalog_revision'), nextval('machines_revision')",
    };
    Ok(db.rows(advance, &[]).await.map(drop)?)
}

/// The middleware that announces what each request changed.
pub async fn announce_after(
    State(server): State<Server>,
    request: Request,
    next: Next,
) -> Response {
    let is_safe = request.method().is_safe();
    let response = next.run(request).await;
    let changed = match response.extensions().get() {
        Some(changed) => *changed,
        None if is_safe || !response.status().is_success() => Changed::Nothing,
        None => Changed::Everything,
    };
    // The change itself is stored, so a failure here costs open pages one refresh and no more.
    if changed != Changed::Nothing
        && let Ok(db) = server.database.connection().await
    {
        announce(&server, &db, changed).await.ok();
    }
    response
}

/// Wait for a change
#[utoipa::path(get, path = "/api/changes", tag = "server", security(("token" = ["operator", "viewer"])),
    params(ChangeQuery), responses((status = OK, body = Revisions)))]
async fn get_changes(
    _: Reader,
    State(server): State<Server>,
    Query(seen): Query<ChangeQuery>,
) -> ApiResult<Json<Revisions>> {
    let query = format!(
        "SELECT {CATALOG_REVISION}, (SELECT last_value + is_called::int FROM machines_revision)"
    );
    let mut wait = server.waiters.wait(MAX_WAIT_SECONDS);
    loop {
        let mut now = Revisions::default();
        if let Some(row) = server.database.connection().await?.row(&query, &[]).await? {
            now = Revisions { catalog: row.try_get(0)?, machines: row.try_get(1)? };
        }
        let is_same = seen.catalog == Some(now.catalog) && seen.machines == Some(now.machines);
        if !is_same || !wait.next().await {
            return Ok(Json(now));
        }
    }
}
