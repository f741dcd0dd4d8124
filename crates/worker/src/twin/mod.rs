//! Keeps TASTE.md and the managed blocks' digests in line with the catalog, and sends screenshots.

mod screenshots;
pub mod taste;

use std::fs;
use std::time::{Duration, Instant};

use hangar_api::jobs::JobClass;
use hangar_api::taste::Digest;
use hangar_scanner::Options;
use tokio::time::sleep;

use crate::jobs::guard::confine;
use crate::journal::Complaint;
use crate::link::State;
use crate::{Worker, apart};

const GLANCE: Duration = Duration::from_secs(1);
const ROUND: Duration = Duration::from_secs(120);
const AFTER_FAILURE: Duration = Duration::from_secs(15);

pub async fn run(worker: &Worker<'_>) {
    tokio::join!(keep_taste(worker), screenshots::run(worker));
}

async fn keep_taste(worker: &Worker<'_>) {
    let (mut last, mut due, unwritten) = (None, Instant::now(), Complaint::default());
    loop {
        worker.link.until(|state| state == State::Up).await;
        let file =
            fs::metadata(worker.home.taste_path()).ok().map(|it| (it.len(), it.modified().ok()));
        let now = Some((file, worker.patrol.marks()));
        if worker.policy.borrow().classes.contains(&JobClass::Write)
            && (now != last || Instant::now() >= due)
        {
            let orders = taste::sync_taste(&worker.home, &worker.link.client()).await;
            (last, due) =
                (now, Instant::now() + if orders.is_ok() { ROUND } else { AFTER_FAILURE });
            for Digest { path, lines } in orders.map(|it| it.digests).unwrap_or_default() {
                let (folder, roots) = (
                    worker.checkouts.borrow().folder_of(&path),
                    worker.policy.borrow().roots.clone(),
                );
                let options = Options { cache: worker.cache.clone(), ..Options::default() };
                let set = move || {
                    Some(hangar_instructions::set_digest(
                        &confine(&folder, &roots).ok()?,
                        &lines,
                        &options,
                    ))
                };
                if let Some(Err(error)) = apart(set).await {
                    unwritten.raise(format_args!(
                        "The taste in `{path}` is not current. {error}. {}",
                        error.hint()
                    ));
                }
            }
        }
        sleep(GLANCE).await;
    }
}
