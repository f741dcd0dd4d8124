//! Asks registries and OSV about the catalog's public packages, and keeps what they said.
//!
//! One replica does it at a time, under a lease. It looks at a project soon after its packages
//! change, and at the whole catalog every 12 hours or when asked. A failure changes no fact.

mod gaps;
mod lease;
mod listings;
mod private;
mod releases;
mod run;
mod status;
mod vulnerabilities;

use std::time::Duration;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::lease::Lease;
use crate::Server;
use crate::http::error::ApiResult;

const POLL_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(status::get_enrichment, status::request_pass))
}

/// Runs until the server stops.
pub async fn keep_up(server: Server) {
    let (mut is_prepared, mut pause) = (false, POLL_INTERVAL);
    loop {
        pause = match turn(&server, &mut is_prepared).await {
            Ok(()) => POLL_INTERVAL,
            // The cause is in the log already.
            Err(_) => (pause * 2).min(LONGEST_PAUSE),
        };
        if !server.waiters.sleep(pause).await {
            return;
        }
    }
}

async fn turn(server: &Server, is_prepared: &mut bool) -> ApiResult<()> {
    if !*is_prepared {
        private::mark(server).await?;
        lease::notice_addresses(server).await?;
        *is_prepared = true;
    }
    let Some(lease) = Lease::take(server).await? else { return Ok(()) };
    let ended = tokio::select! {
        ended = run::run(server, &lease) => ended,
        lost = lease.hold(server) => return Err(lost),
        () = server.waiters.released() => return lease.give_back(server).await,
    };
    // Even a pass that broke off counts as done, so that a fault cannot make it loop.
    lease.finish(server, ended.is_err()).await?;
    ended
}
