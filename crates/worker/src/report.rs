//! Tells the server the worker's state. A report that gets through is what opens the link.

use std::time::{Duration, Instant};

use hangar_api::VERSION;
use hangar_api::apps::App;
use hangar_api::jobs::JobKind;
use hangar_api::refusal::RefusalCode;
use hangar_api::scan::Os;
use hangar_api::spend::ConnectedModel;
use hangar_api::watch::{WatcherState, WatcherStatus};
use hangar_api::worker::{WORKER_PROTOCOL, WorkerReport};
use hangar_client::Error;
use hangar_models::Model;
use strum::VariantArray;
use tokio::time::{sleep, timeout};

use crate::Worker;
use crate::backoff::{Backoff, jittered};
use crate::journal::{self, Complaint};
use crate::link::{self, State};

/// How often the state is compared with the last report.
const GLANCE: Duration = Duration::from_millis(500);
/// Reading the apps walks their folders, so it is done less often.
const APPS_GLANCE: Duration = Duration::from_secs(3);
const REPEAT: Duration = Duration::from_secs(120);
/// Between tries that only the owner can make succeed.
const SLOW_RETRY: Duration = Duration::from_secs(60);
const GOODBYE_PATIENCE: Duration = Duration::from_secs(2);

pub async fn keep_in_touch(worker: &Worker<'_>) {
    let (mut backoff, mismatch) = (Backoff::default(), Complaint::default());
    let mut has_greeted = false;
    loop {
        let report = compose(worker, apps(worker));
        let state = match worker.link.client().report_worker(&report).await {
            Ok(briefing) => {
                if mismatch.clear() || !has_greeted {
                    journal::info(format_args!("Reporting as {}", briefing.machine));
                }
                has_greeted = true;
                worker.exclude(briefing.excluded);
                State::Up
            }
            Err(error) => match describe_mismatch(&error) {
                Some(line) => {
                    mismatch.raise(line);
                    State::ScansOnly
                }
                None => {
                    worker.link.close(&error);
                    let is_hopeless = link::is_turned_away(&error);
                    let pause =
                        if is_hopeless { jittered(SLOW_RETRY) } else { backoff.after_failure() };
                    timeout(pause, worker.link.renewed.notified()).await.ok();
                    worker.link.reconnect();
                    continue;
                }
            },
        };
        backoff.reset();
        if worker.link.open(state) {
            worker.checkouts.borrow_mut().forget_what_was_sent();
            worker.agenda.borrow_mut().read_all(Instant::now());
        }
        tokio::select! {
            () = until_due(worker, &report, state) => {}
            () = worker.link.renewed.notified() => worker.link.reconnect(),
        }
    }
}

async fn until_due(worker: &Worker<'_>, sent: &WorkerReport, state: State) {
    let due = Instant::now() + if state == State::Up { REPEAT } else { SLOW_RETRY };
    let mut apps_read_at = Instant::now();
    loop {
        sleep(GLANCE).await;
        let apps = if apps_read_at.elapsed() < APPS_GLANCE {
            sent.apps.clone()
        } else {
            apps_read_at = Instant::now();
            apps(worker)
        };
        let has_news = state == State::Up && compose(worker, apps) != *sent;
        if has_news || worker.link.state() != state || Instant::now() >= due {
            return;
        }
    }
}

/// What to tell the owner, if the server is of a release that cannot share jobs with this one.
fn describe_mismatch(error: &Error) -> Option<String> {
    match link::refusal_code(error)? {
        RefusalCode::NotFound | RefusalCode::MethodNotAllowed => Some(format!(
            "The server is too old to give this machine jobs. Update the server to Hangar \
             {VERSION}. Scans are still sent"
        )),
        RefusalCode::UpdateNeeded => {
            Some(format!("{error}. {}. Scans are still sent", error.hint()))
        }
        _ => None,
    }
}

pub async fn say_goodbye(worker: &Worker<'_>) {
    if worker.link.state() == State::Up {
        let report = WorkerReport { stopping: true, ..compose(worker, apps(worker)) };
        timeout(GOODBYE_PATIENCE, worker.link.client().report_worker(&report)).await.ok();
    }
}

fn apps(worker: &Worker<'_>) -> Vec<App> {
    hangar_apps::Shelf::all(&worker.home).filter_map(|it| it.status().ok()).collect()
}

fn compose(worker: &Worker<'_>, apps: Vec<App>) -> WorkerReport {
    WorkerReport {
        protocol: WORKER_PROTOCOL,
        version: VERSION.to_owned(),
        os: Os::current(),
        classes: worker.policy.borrow().classes.iter().map(ToString::to_string).collect(),
        kinds: JobKind::VARIANTS.iter().map(ToString::to_string).collect(),
        roots: worker.roots.borrow().described(),
        watcher: watcher_status(worker),
        events: worker.journal.latest(),
        model: usable_model(worker),
        apps,
        stopping: false,
    }
}

/// None if its key or its program is missing, as it may be for a service.
fn usable_model(worker: &Worker<'_>) -> Option<ConnectedModel> {
    let (home, choice) = (&worker.home, worker.policy.borrow().model.clone()?);
    Some(Model::new(home, &choice, home.model_key(&choice).ok()?).ok()?.connected())
}

fn watcher_status(worker: &Worker<'_>) -> WatcherStatus {
    let checkouts = worker.checkouts.borrow();
    let mut status = worker.watches.borrow().status();
    if status.state == WatcherState::Watching && !checkouts.has_caught_up {
        status.state = WatcherState::CatchingUp;
    }
    WatcherStatus { checkouts: checkouts.count(), ..status }
}
