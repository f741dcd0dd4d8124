//! Stores what a worker read of one session, if it is still allowed.

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use deadpool_postgres::Transaction;
use hangar_api::capture::CaptureBatch;
use hangar_api::facts::Happening;
use hangar_api::refusal::RefusalCode;
use hangar_api::studies::TurnMark;
use jiff::Timestamp;
use tokio_postgres::types::Json;

use super::checked::checked;
use super::consents::{Consents, consent_required};
use super::{credits, receipts};
use crate::access::OwnMachine;
use crate::catalog::listing;
use crate::catalog::stored::{self, IS_ADMITTED};
use crate::changes::Changed;
use crate::database::sql::{Lock, Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::quota::{self, FACT_BYTES};
use crate::{Server, authorship, forgetting};

/// Send what was read of a session
///
/// Sending it again adds nothing.
#[utoipa::path(post, path = "/api/worker/capture", tag = "worker", security(("token" = ["machine"])),
    request_body = CaptureBatch, responses((status = NO_CONTENT)))]
pub async fn send_capture(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(batch): Body<CaptureBatch>,
) -> ApiResult<(StatusCode, Extension<Changed>)> {
    let batch = checked(batch)?;
    let mut connection = server.database.connection().await?;
    forgetting::standing(&server, &mut connection).await?.require_clear()?;
    let db = connection.transaction().await?;
    db.share(Lock::Memory).await?;
    let consents = Consents::load(&db).await?;
    let project_id = allowed_project(&db, &consents, &machine, &batch).await?;
    if is_forgotten(&db, &batch).await? {
        return Ok((StatusCode::NO_CONTENT, Extension(Changed::Nothing)));
    }
    quota::require_room(&db, project_id).await?;
    let mut has_claims = false;
    if !batch.facts.is_empty() || !batch.turns.is_empty() {
        let session = store_session(&db, &machine, project_id, &batch).await?;
        has_claims = store_facts(&db, session, project_id, &batch).await?;
        store_turns(&db, session, &batch).await?;
    }
    receipts::record(&db, &consents, &machine, &batch).await?;
    db.commit().await?;

    // Apart, so that no offer waits behind this wait for a project's lock.
    let mut changed = Changed::Machines;
    if has_claims {
        let db = connection.transaction().await?;
        stored::lock(&db, project_id).await?;
        if credits::settle(&db, project_id).await? {
            listing::refresh(&db, project_id).await?;
            changed = Changed::Everything;
        }
        db.commit().await?;
    }
    Ok((StatusCode::NO_CONTENT, Extension(changed)))
}

/// The checkout's project, if what the batch was read under still holds there.
async fn allowed_project(
    db: &impl Sql,
    consents: &Consents,
    machine: &OwnMachine,
    batch: &CaptureBatch,
) -> ApiResult<i64> {
    let select = format!(
        "SELECT project_id, {IS_ADMITTED} FROM checkouts WHERE id = $1 AND machine_id = $2"
    );
    let row = db.row(&select, &[&batch.checkout, &machine.id]).await?.ok_or_else(|| {
        let error = format!("This machine has no checkout with the id {}", batch.checkout);
        ApiError::new(RefusalCode::NotFound, error, "Take it from GET /api/worker/capture")
    })?;
    let (project_id, is_admitted): (i64, bool) = (row.try_get(0)?, row.try_get(1)?);
    let periods = consents.allowed(batch.agent, project_id).periods;
    let is_running = "
        SELECT $1 IS NULL OR EXISTS (SELECT FROM jobs WHERE id = $1 AND machine_id = $2 AND kind = 'backfill'
                                     AND state = 'running' AND NOT is_cancelling AND task->>'plan' IS NOT NULL)";
    let is_allowed = is_admitted
        && (periods.receipts, periods.facts) == (batch.periods.receipts, batch.periods.facts)
        && batch.turns.iter().all(|TurnMark { grant, at, .. }| {
            let since =
                periods.of_turns(*grant).filter(|it| Some(*it) == batch.periods.of_turns(*grant));
            since.is_some_and(|since| since <= *at || batch.backfill.is_some())
        })
        && periods.receipts.is_some()
        && (periods.facts.is_some()
            || batch.facts.iter().all(|fact| fact.what.is_about_receipts()))
        && db.value(is_running, &[&batch.backfill, &machine.id]).await?;
    if is_allowed { Ok(project_id) } else { Err(consent_required(batch.agent)) }
}

/// A session that was withdrawn or purged may go on, or be read again. No more of it is kept.
async fn is_forgotten(db: &impl Sql, batch: &CaptureBatch) -> ApiResult<bool> {
    let select = "SELECT EXISTS (SELECT FROM forgotten WHERE id = $1 || ':' || md5($2))";
    Ok(db.value(select, &[&batch.agent.to_string(), &batch.session]).await?)
}

/// Returns its serial.
async fn store_session(
    db: &Transaction<'_>,
    machine: &OwnMachine,
    project_id: i64,
    batch: &CaptureBatch,
) -> ApiResult<i64> {
    let turns = || batch.turns.iter().map(|turn| turn.at.min(Timestamp::now()));
    let times = || batch.facts.iter().filter_map(|fact| fact.at).chain(turns());
    let upsert = "
        INSERT INTO captured_sessions AS known (id, machine_id, agent, session, project_id, version, first_at, last_at)
        VALUES ($1, $2, $3, $4, $5, $6, coalesce($7, $9), coalesce($8, $9))
        ON CONFLICT (machine_id, agent, session, project_id) DO UPDATE
        SET version = coalesce($6, known.version), first_at = least(known.first_at, $7), last_at = greatest(known.last_at, $8)
        RETURNING serial";
    let params: &[&dyn Param] = &[
        &authorship::new_id('s')?,
        &machine.id,
        &batch.agent.to_string(),
        &batch.session,
        &project_id,
        &batch.version,
        &times().min(),
        &times().max(),
        &Timestamp::now(),
    ];
    Ok(db.value(upsert, params).await?)
}

async fn store_turns(db: &Transaction<'_>, session: i64, batch: &CaptureBatch) -> ApiResult<()> {
    let insert = "
        INSERT INTO turns (session, purpose, since, at, chars, hash, place)
        VALUES ($1, $2, $3, least($4, now()), $5, $6, $7) ON CONFLICT DO NOTHING";
    for TurnMark { grant, at, chars, place } in &batch.turns {
        let (since, chars) = (batch.periods.of_turns(*grant), i64::from(*chars));
        db.run(
            insert,
            &[&session, &grant.to_string(), &since, at, &chars, &place.hash, &Json(place)],
        )
        .await?;
    }
    Ok(())
}

/// Returns whether any of them names a commit.
async fn store_facts(
    db: &Transaction<'_>,
    session: i64,
    project_id: i64,
    batch: &CaptureBatch,
) -> ApiResult<bool> {
    let insert = format!(
        "WITH added AS (
             INSERT INTO facts (session, record, index, at, happening)
             SELECT $1, fact->>'record', (fact->'index')::integer, (fact->>'at')::timestamptz, fact - '{{record,index,at}}'::text[]
             FROM jsonb_array_elements($2) AS fact ON CONFLICT DO NOTHING RETURNING {FACT_BYTES} AS bytes)
         INSERT INTO memory_usage AS own SELECT $3, 0, 0, coalesce(sum(bytes), 0) FROM added
         ON CONFLICT (scope) DO UPDATE SET facts = own.facts + excluded.facts"
    );
    db.run(&insert, &[&session, &Json(&batch.facts), &project_id]).await?;

    let commits = batch.facts.iter().filter_map(|fact| match &fact.what {
        Happening::Commit { id } => Some(&**id),
        _ => None,
    });
    let commits: Vec<&str> = commits.collect();
    let claim = "INSERT INTO commit_claims SELECT $1, unnest($2) ON CONFLICT DO NOTHING";
    db.run(claim, &[&session, &commits]).await?;
    Ok(!commits.is_empty())
}
