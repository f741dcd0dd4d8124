//! Shows the quarantine, and lets the owner end it.

use axum::Json;
use axum::extract::State;
use hangar_api::access::Role;
use hangar_api::forgetting::{JournalFault, JournalStatus, Quarantine, Reconciliation};
use hangar_api::refusal::RefusalCode;
use serde_json::json;

use super::catch_up::Books;
use super::journal::JournalFile;
use super::standing::standing;
use crate::access::{Approver, Reader};
use crate::audit::chain;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::OptionalBody;
use crate::{Server, audit};

/// Read whether memory is in quarantine, and why
#[utoipa::path(get, path = "/api/memory/quarantine", tag = "memory", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = JournalStatus)))]
pub async fn get_quarantine(
    Reader(session): Reader,
    State(server): State<Server>,
) -> ApiResult<Json<JournalStatus>> {
    let mut connection = server.database.connection().await?;
    let is_quarantined = standing(&server, &mut connection).await?.is_quarantined;
    let db = connection.transaction().await?;
    let fault = match is_quarantined {
        true => Books::open(&db, server.memory.shelf.state.as_deref()).await?.fault,
        false => None,
    };
    let status = status(&server, &db, fault).await?;
    Ok(Json(JournalStatus {
        file: status.file.filter(|_| session.role == Role::Operator),
        ..status
    }))
}

/// End the quarantine
///
/// While the journal has a fault, it takes `accept_unknown`, and starts a new journal with every
/// deletion that is still known. The old file is kept beside it.
#[utoipa::path(post, path = "/api/memory/reconcile", tag = "memory", security(("token" = ["operator"])),
    request_body = Option<Reconciliation>, responses((status = OK, body = JournalStatus)))]
pub async fn reconcile(
    Approver(actor): Approver,
    State(server): State<Server>,
    OptionalBody(wanted): OptionalBody<Reconciliation>,
) -> ApiResult<Json<JournalStatus>> {
    let mut connection = server.database.connection().await?;
    if standing(&server, &mut connection).await?.is_quarantined {
        let db = connection.transaction().await?;
        let mut books = Books::open(&db, server.memory.shelf.state.as_deref()).await?;
        if let Some(fault) = books.fault.filter(|_| !wanted.accept_unknown) {
            let file =
                books.path().map(|path| format!(" `{}`", path.display())).unwrap_or_default();
            return Err(ApiError::new(
                RefusalCode::Conflict,
                format!("The deletion journal{file} is {fault}"),
                "Put the right file there, or accept that the purges which only it knew of are unknown",
            ));
        }
        let details = json!({ "accepted": books.fault });
        let row = chain::append(&db, &actor, "memory.reconcile", "deletions", &details).await?;
        books.reconcile().await?;
        db.commit().await?;
        audit::anchor(&server, &mut connection, &row).await;
    }
    status(&server, &connection, None).await.map(Json)
}

async fn status(
    server: &Server,
    db: &impl Sql,
    fault: Option<JournalFault>,
) -> ApiResult<JournalStatus> {
    let row = db.row("SELECT * FROM deletion_journal, audit_chain", &[]).await?;
    let row = row.ok_or_else(|| ApiError::internal("`deletion_journal` has no row"))?;
    let cause = row.optional_word("quarantine_cause")?;
    let (since, catalog): (Option<_>, &str) = (row.try_get("quarantined_at")?, row.try_get("id")?);
    let file = server.memory.shelf.state.as_ref().map(|state| JournalFile::new(state, catalog));
    Ok(JournalStatus {
        quarantine: cause.zip(since).map(|(cause, since)| Quarantine { cause, since }),
        file: file.map(|file| file.path.display().to_string()),
        fault,
        deletions: row.count("generation")?,
    })
}
