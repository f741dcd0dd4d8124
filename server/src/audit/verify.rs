//! Walks the chain, and holds it against the ledger and the units in force.

use axum::Json;
use axum::extract::State;
use hangar_api::audit::{AuditFault, AuditFaultKind, Verification};
use tokio_postgres::IsolationLevel;

use super::chain::{GENESIS, Link};
use super::ledger::{self, Ledger};
use crate::access::Operator;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::{Server, commitments, decisions, notes};

/// Verify the audit log
///
/// It names the first row that is altered, missing, reordered or cut off, and each note,
/// decision or commitment that is marked as in force without a row to match.
#[utoipa::path(get, path = "/api/audit-log/verification", tag = "memory", security(("token" = ["operator"])),
    responses((status = OK, body = Verification)))]
pub async fn verify_audit_log(
    _: Operator,
    State(server): State<Server>,
) -> ApiResult<Json<Verification>> {
    let mut db = server.database.connection().await?;
    // The ledger first: all that it holds was committed before the view below was taken.
    let ledger = ledger::read(&server, &db).await?;
    let db = db.build_transaction().isolation_level(IsolationLevel::RepeatableRead).start().await?;
    let (rows, fault) = walk(&db, &ledger).await?;
    let in_chain = fault.map(|kind| AuditFault { kind, sequence: Some(rows + 1), note: None });
    let unverified = [
        notes::unverified(&db).await?,
        decisions::unverified(&db).await?,
        commitments::unverified(&db).await?,
        crate::criteria::unverified(&db).await?,
    ]
    .concat();
    let in_notes = unverified.into_iter().map(|id| AuditFault {
        kind: AuditFaultKind::UnverifiedNote,
        sequence: None,
        note: Some(id),
    });
    Ok(Json(Verification {
        rows,
        findings: in_chain.into_iter().chain(in_notes).collect(),
        anchored: ledger.hashes.last().map(|(sequence, _)| *sequence),
        anchor_problem: ledger.problem,
    }))
}

/// How many rows are sound, and what is wrong with the next.
async fn walk(db: &impl Sql, ledger: &Ledger) -> ApiResult<(i64, Option<AuditFaultKind>)> {
    use AuditFaultKind::{Altered, CutOff, Missing, Reordered};
    let (mut sound, mut last_hash) = (0_i64, GENESIS.to_owned());
    let kept = |sequence: i64| {
        ledger.hashes.range((sequence, String::new())..(sequence + 1, String::new()))
    };
    loop {
        let batch = "SELECT * FROM audit_log WHERE sequence > $1 ORDER BY sequence LIMIT 5000";
        let rows = db.rows(batch, &[&sound]).await?;
        if rows.is_empty() {
            let is_cut = ledger.hashes.last().is_some_and(|(sequence, _)| *sequence > sound);
            return Ok((sound, is_cut.then_some(CutOff)));
        }
        for row in &rows {
            let link = Link::read(row)?;
            let row = &link.row;
            if row.sequence != sound + 1 {
                return Ok((sound, Some(Missing)));
            }
            if row.previous_hash != last_hash {
                let follows_another = "SELECT EXISTS (SELECT FROM audit_log WHERE hash = $1)";
                return Ok(if db.value(follows_another, &[&row.previous_hash]).await? {
                    (sound, Some(Reordered))
                } else if link.is_intact() && sound > 0 && kept(sound).next().is_none() {
                    // The row before was rewritten along with its hash.
                    (sound - 1, Some(Altered))
                } else {
                    (sound, Some(Altered))
                });
            }
            if !link.is_intact() {
                return Ok((sound, Some(Altered)));
            }
            if kept(row.sequence).any(|(_, hash)| *hash != row.hash) {
                // If the server wrote this one too, the chain was cut and has grown again.
                let is_regrown = kept(row.sequence).any(|(_, hash)| *hash == row.hash);
                return Ok((sound, Some(if is_regrown { CutOff } else { Altered })));
            }
            (sound, last_hash) = (row.sequence, link.row.hash);
        }
    }
}
