//! A machine's worker: what it reports, whether it is in touch, and whether its release fits ours.

use std::cmp::Ordering;

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::VERSION;
use hangar_api::machines::{Side, Worker};
use hangar_api::refusal::RefusalCode;
use hangar_api::worker::{WORKER_PROTOCOL, WorkerBriefing, WorkerReport};
use semver::Version;
use serde::Deserialize;
use tokio_postgres::Row;
use tokio_postgres::types::Json as Jsonb;

use super::watch;
use crate::Server;
use crate::access::OwnMachine;
use crate::changes::Changed;
use crate::database::sql::{Columns, Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{JsonText, checked_name, parse_json};

/// A worker asks for a job at least every 25 seconds, so this allows one request to be lost.
pub const IS_ONLINE: &str =
    "coalesce(NOT is_stopped AND seen_at > now() - interval '60 seconds', false)";

/// Of a row of `workers`: it has a model, and its machine allows calls to it.
pub const CAN_CALL_MODEL: &str = "(model IS NOT NULL AND 'model' = ANY (classes))";

/// What [`read`] needs from a query that joins `workers`.
pub fn columns() -> String {
    format!(
        "seen_at, {IS_ONLINE} AS is_online, protocol, workers.version, classes, workers.roots, watcher"
    )
}

/// None for a machine that has never had a worker.
pub fn read(row: &Row) -> ApiResult<Option<Worker>> {
    let Some(seen_at) = row.try_get("seen_at")? else { return Ok(None) };
    let (protocol, version) = (row.count("protocol")?, row.try_get::<_, String>("version")?);
    let classes: Vec<&str> = row.try_get("classes")?;
    Ok(Some(Worker {
        online: row.try_get("is_online")?,
        seen_at,
        older: older_side(protocol, &version),
        compatible: protocol == WORKER_PROTOCOL,
        version,
        classes: classes.into_iter().filter_map(|class| class.parse().ok()).collect(),
        roots: row.json("roots")?,
        watcher: row.json("watcher")?,
    }))
}

fn older_side(protocol: u32, version: &str) -> Option<Side> {
    let by_release = || match (Version::parse(version), Version::parse(VERSION)) {
        (Ok(theirs), Ok(ours)) => theirs.cmp_precedence(&ours),
        _ => Ordering::Equal,
    };
    match protocol.cmp(&WORKER_PROTOCOL).then_with(by_release) {
        Ordering::Less => Some(Side::Worker),
        Ordering::Greater => Some(Side::Server),
        Ordering::Equal => None,
    }
}

pub fn update_needed(machine: &str, version: &str, older: Option<Side>) -> ApiError {
    let (error, hint) = match older {
        Some(Side::Server) => (
            format!("This server ({VERSION}) is too old for the worker on `{machine}` ({version})"),
            "Update Hangar on the server".to_owned(),
        ),
        _ => (
            format!(
                "The worker on `{machine}` ({version}) is too old for what this server ({VERSION}) asks"
            ),
            format!("Update Hangar on `{machine}`"),
        ),
    };
    ApiError::new(RefusalCode::UpdateNeeded, error, hint)
}

/// The paths of a machine's checkouts whose project is excluded.
pub async fn excluded_paths(db: &impl Sql, machine_id: i64) -> ApiResult<Vec<String>> {
    let query = "
        SELECT array(SELECT path FROM projects JOIN checkouts ON project_id = projects.id
                     WHERE excluded_at IS NOT NULL AND machine_id = $1 AND displacement = 0 ORDER BY path)";
    Ok(db.value(query, &[&machine_id]).await?)
}

/// Report a worker's state
#[utoipa::path(put, path = "/api/worker", tag = "worker", security(("token" = ["machine"])),
    request_body = WorkerReport, responses((status = OK, body = WorkerBriefing)))]
pub async fn report_worker(
    machine: OwnMachine,
    State(server): State<Server>,
    JsonText(body): JsonText,
) -> ApiResult<(Extension<Changed>, ApiResult<Json<WorkerBriefing>>)> {
    let report = read_report(&body)?;
    let version = checked_name("version", &report.version)?;
    let db = server.database.connection().await?;

    let state = format!(
        "SELECT ({IS_ONLINE}, protocol, version, classes, roots, watcher, model, apps)::text FROM workers WHERE machine_id = $1"
    );
    let state = async || {
        db.row(&state, &[&machine.id]).await?.map(|row| row.try_get::<_, String>(0)).transpose()
    };
    let before = state().await?;
    let columns: &[(&str, &dyn Param)] = &[
        ("machine_id", &machine.id),
        ("seen_at", &db.value::<jiff::Timestamp>("SELECT now()", &[]).await?),
        ("is_stopped", &report.stopping),
        ("protocol", &i64::from(report.protocol)),
        ("version", &version),
        ("classes", &report.classes),
        ("kinds", &report.kinds),
        ("roots", &Jsonb(&report.roots)),
        ("apps", &Jsonb(&report.apps)),
        ("watcher", &Jsonb(&report.watcher)),
        ("model", &report.model.as_ref().map(Jsonb)),
    ];
    db.upsert("workers", 1, columns, "machine_id").await?;
    let note_os = "UPDATE machines SET os = $2 WHERE id = $1 AND $2 NOT IN (os, 'other')";
    db.run(note_os, &[&machine.id, &report.os.to_string()]).await?;
    let has_news =
        watch::record(&db, machine.id, &report.events).await? || before != state().await?;

    if has_news && report.model.is_some() {
        crate::studies::wake(&db, Some(machine.id), hangar_api::jobs::JobFailureCode::NoModel)
            .await?;
    }

    let reply = if report.protocol == WORKER_PROTOCOL {
        Ok(Json(WorkerBriefing {
            protocol: WORKER_PROTOCOL,
            version: VERSION.to_owned(),
            excluded: excluded_paths(&db, machine.id).await?,
            machine: machine.name,
        }))
    } else {
        Err(update_needed(&machine.name, version, older_side(report.protocol, version)))
    };
    Ok((Extension(if has_news { Changed::Machines } else { Changed::Nothing }), reply))
}

/// Of a report in another protocol only its two first fields are read, since any other may differ.
fn read_report(body: &str) -> ApiResult<WorkerReport> {
    #[derive(Deserialize)]
    #[serde(expecting = "a worker's report")]
    struct Versioned {
        protocol: u32,
        version: String,
    }
    match parse_json(body, None)? {
        Versioned { protocol: WORKER_PROTOCOL, .. } => parse_json(body, None),
        Versioned { protocol, version } => Ok(WorkerReport {
            protocol,
            version,
            os: <_>::default(),
            model: None,
            apps: Vec::new(),
            classes: Vec::new(),
            kinds: Vec::new(),
            roots: Vec::new(),
            watcher: <_>::default(),
            events: Vec::new(),
            stopping: false,
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_protocol_decides_which_side_is_older_and_then_the_release() {
        assert_eq!(older_side(WORKER_PROTOCOL, VERSION), None);
        assert_eq!(older_side(WORKER_PROTOCOL, "0.1.9"), Some(Side::Worker));
        assert_eq!(older_side(WORKER_PROTOCOL, "0.100.0"), Some(Side::Server));
        assert_eq!(older_side(WORKER_PROTOCOL + 1, "0.0.1"), Some(Side::Server));
        assert_eq!(older_side(WORKER_PROTOCOL, "nightly"), None);
    }
}
