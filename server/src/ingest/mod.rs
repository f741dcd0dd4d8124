//! Takes scan documents into the catalog.
//!
//! Each checkout is stored in a transaction of its own, so a bad one costs only itself. Sending a
//! document twice changes nothing, an older scan never overwrites a newer, and nothing is deleted.

mod checkout;
mod document;
mod missing;
mod placement;
mod store;

use axum::extract::{DefaultBodyLimit, State};
use axum::{Extension, Json};
use hangar_api::ingest::{IngestReport, MAX_INGEST_BYTES};
use hangar_api::scan::{Checkout, ScanDocument};
use jiff::Timestamp;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::store::Outcome;
use crate::access::Reporter;
use crate::changes::{self, Changed};
use crate::database::plans;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::JsonText;
use crate::{Server, brief, copies, machines, owner, secrets};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(ingest)).layer(DefaultBodyLimit::max(MAX_INGEST_BYTES))
}

/// Which machine scanned, and when.
#[derive(Clone, Copy)]
struct Source<'a> {
    machine: &'a str,
    machine_id: i64,
    scanned_at: Timestamp,
}

/// Store a scan
///
/// If a checkout is not valid, the others are stored, none is marked missing, and the reply is a
/// 400 whose `field` names the first fault.
#[utoipa::path(post, path = "/api/ingest", tag = "catalog", security(("token" = ["machine", "operator"])),
    request_body = ScanDocument<Checkout>, responses((status = OK, body = IngestReport)))]
async fn ingest(
    by: Reporter,
    State(server): State<Server>,
    JsonText(body): JsonText,
) -> ApiResult<(Option<Extension<Changed>>, Json<IngestReport>)> {
    plans::keeping(store_scan(by, server, &body)).await
}

async fn store_scan(
    by: Reporter,
    server: Server,
    body: &str,
) -> ApiResult<(Option<Extension<Changed>>, Json<IngestReport>)> {
    let scan = document::read_envelope(body)?;
    let is_from_machine = by.machine.is_some();
    let machine = by.machine.or_else(|| scan.machine.clone());
    let machine = machine.ok_or_else(|| {
        ApiError::invalid("machine", "an operator must say which machine was scanned")
    })?;
    let mut db = server.database.connection().await?;
    // An upload that began before its machine was retired must not bring that back.
    let machine_id = if is_from_machine {
        machines::find(&db, &machine).await?
    } else {
        machines::find_or_add(&db, &machine).await?
    };
    let source = Source {
        machine: &machine,
        machine_id,
        scanned_at: document::scan_time(&scan, Timestamp::now())?,
    };

    let mut report = IngestReport { machine: machine.clone(), ..IngestReport::default() };
    let mut found = scan.sent_earlier.clone();
    let mut faults = Vec::new();
    for index in document::storing_order(&scan) {
        match checkout::read(&scan, index, &server.lookups) {
            Ok(checked) => {
                *match store::store(&mut db, source, &checked).await? {
                    Outcome::Added => &mut report.added,
                    Outcome::Updated => &mut report.updated,
                    Outcome::Unchanged => &mut report.unchanged,
                    Outcome::Outdated => &mut report.outdated,
                    Outcome::Excluded => &mut report.excluded,
                } += 1;
                found.push(checked.facts.path);
            }
            Err(fault) => faults.push((index, fault)),
        }
    }
    machines::record_scan(&db, source.machine_id, &scan, source.scanned_at).await?;
    if faults.is_empty() {
        report.missing = missing::mark(&mut db, source, &scan.roots, &found).await?;
    }
    machines::mark_missing_if_retired(&mut db, machine_id).await?;
    brief::log::prune(&db).await?;
    owner::settle_if_quick(&mut db).await?;
    copies::settle(&mut db, source.machine_id).await?;

    let (refused, total) = (faults.len(), scan.projects.len());
    if let Some((_, first)) = faults.into_iter().min_by_key(|(index, _)| *index) {
        let hint = format!(
            "{refused} of {total} checkouts were refused and the rest stored. Correct the scan and send it again"
        );
        // A refusal is otherwise taken to have changed nothing.
        changes::announce(&server, &db, Changed::Everything).await?;
        return Err(first.with_hint(hint));
    }
    let is_unchanged = report.added + report.updated + report.missing == 0;
    if !is_unchanged {
        secrets::recheck(&server, &mut db, source.machine_id).await?;
    }
    Ok((is_unchanged.then_some(Extension(Changed::Nothing)), Json(report)))
}
