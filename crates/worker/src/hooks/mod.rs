//! Tells the server how this machine's hooks stand, and heeds the folders that they point to.

mod folders;
pub mod machine;

use std::time::{Duration, Instant};

use hangar_api::hooks::HooksReport;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::Worker;
use crate::link::State;

/// Codex's trust and the hooks' misses change without the worker's doing.
const GLANCE: Duration = Duration::from_secs(30);
const REPEAT: Duration = Duration::from_secs(60 * 60);

pub async fn run(worker: &Worker<'_>) {
    tokio::join!(report(worker), folders::heed(worker));
}

async fn report(worker: &Worker<'_>) {
    let Ok(hooks) = &worker.hooks else { return };
    let mut sent: Option<(HooksReport, Instant)> = None;
    loop {
        worker.link.until(|state| state == State::Up).await;
        let (hooks, home) = (hooks.clone(), worker.home.clone());
        let look = move || {
            home.tidy_hook_files();
            HooksReport { items: hooks.statuses() }
        };
        if let Ok(report) = spawn_blocking(look).await
            && !sent.as_ref().is_some_and(|(last, at)| *last == report && at.elapsed() < REPEAT)
        {
            let outcome = worker.link.client().report_hooks(&report).await;
            sent = outcome.ok().map(|()| (report, Instant::now()));
        }
        // The server that answers next may be another.
        if timeout(GLANCE, worker.link.until(|state| state != State::Up)).await.is_ok() {
            sent = None;
        }
    }
}
