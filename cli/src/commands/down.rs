use hangar_local::server::Server;
use serde::Serialize;

use super::up::notify;
use crate::context::Context;
use crate::failure::Outcome;

/// What was running until now.
#[derive(Default, Serialize)]
struct Report {
    stopped_server: bool,
    stopped_database: bool,
}

pub fn run(context: &Context) -> Outcome {
    let home = context.home()?;
    let mut report = Report::default();
    // A server outlives a home that is deleted under it.
    if home.exists() || Server::find(&home)?.is_some() {
        let lock = home.lock(&notify)?;
        if let Some(server) = Server::find(&home)? {
            server.stop(&lock)?;
            report.stopped_server = true;
        }
        report.stopped_database = home.cluster().stop()?;
    }
    context.report(&report, |report| {
        if report.stopped_server || report.stopped_database {
            "Hangar has stopped. The catalog is kept; `hangar up` starts it again.".to_owned()
        } else {
            "Hangar was not running.".to_owned()
        }
    })
}
