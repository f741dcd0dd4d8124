use hangar_local::server::Server;
use hangar_local::worker::{Starter, Worker};
use hangar_local::{Error, Home, HomeLock, keeper};
use serde::Serialize;

use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::notify;

/// What was running until now.
#[derive(Default, Serialize)]
pub struct Stopped {
    stopped_server: bool,
    stopped_database: bool,
    stopped_worker: bool,
}

pub fn run(context: &Context) -> Outcome {
    context.report(&stop_all(&context.home()?)?, |it| {
        if it.stopped_server || it.stopped_database || it.stopped_worker {
            "Hangar has stopped. The catalog is kept; `hangar up` starts it again.".to_owned()
        } else {
            "Hangar was not running.".to_owned()
        }
    })
}

pub fn stop_all(home: &Home) -> Result<Stopped, Error> {
    // A process outlives a home that is deleted under it.
    if !home.exists() && Server::find(home)?.is_none() && Worker::find(home)?.is_none() {
        return Ok(Stopped::default());
    }
    let lock = home.lock(&notify)?;
    let stopped = stop_worker_and_server(home, &lock)?;
    Ok(Stopped { stopped_database: home.cluster().stop()?, ..stopped })
}

pub fn stop_worker_and_server(home: &Home, lock: &HomeLock) -> Result<Stopped, Error> {
    keeper::stop(home, lock)?;
    // Before the server, so that it can still tell the server that it is leaving.
    let stopped_worker = Worker::stop_if_started_by(Starter::Up, home, lock)?;
    match Worker::find(home)?.map(|worker| worker.started_by()) {
        Some(Starter::Service) => {
            notify("The service's worker keeps running; `hangar service uninstall` stops it")
        }
        Some(_) => notify("The worker that `hangar watch` started keeps running"),
        None => {}
    }
    let stopped_server = Server::find(home)?.map(|server| server.stop(lock)).transpose()?.is_some();
    Ok(Stopped { stopped_server, stopped_worker, stopped_database: false })
}
