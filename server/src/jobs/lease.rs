//! A worker's lease on a job: renewing it, and ending the job under it.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use hangar_api::jobs::{JobFailure, JobResult, JobState};
use hangar_api::refusal::RefusalCode;
use hangar_api::worker::{Completion, JobOutcome, ProgressReport, Renewal};
use hangar_catalog::text::shorten;
use tokio_postgres::types::Json as Jsonb;

use super::not_found;
use crate::access::OwnMachine;
use crate::changes::Changed;
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::{Server, adoption, descriptions, handoff, inquiries, secrets, studies};

pub(super) const LEASE_SECONDS: u32 = 20;
const MAX_FAILURE_CHARS: usize = 1000;

/// Holds for job `$1` while machine `$2` has its lease for attempt `$3`.
pub const IS_HELD: &str =
    "id = $1 AND machine_id = $2 AND attempts = $3 AND lease_expires_at > now()";

/// Report a job's progress, and renew its lease
#[utoipa::path(post, path = "/api/worker/jobs/{id}/progress", tag = "worker", security(("token" = ["machine"])),
    params(("id" = i64, Path)), request_body = ProgressReport, responses((status = OK, body = Renewal)))]
pub async fn renew_job(
    machine: OwnMachine,
    State(server): State<Server>,
    Path(id): Path<i64>,
    Body(report): Body<ProgressReport>,
) -> ApiResult<(Extension<Changed>, Json<Renewal>)> {
    let db = server.database.connection().await?;
    let statement = format!("
        WITH held AS (SELECT id AS held_id, progress AS before FROM jobs WHERE {IS_HELD} FOR UPDATE),
             seen AS (UPDATE workers SET seen_at = now() WHERE machine_id = $2)
        UPDATE jobs SET progress = coalesce($4, progress), lease_expires_at = now() + interval '{LEASE_SECONDS} seconds'
        FROM held WHERE id = held_id
        RETURNING is_cancelling, progress IS DISTINCT FROM before AS has_moved");
    let (attempt, progress) = (i64::from(report.attempt), report.progress.map(Jsonb));
    let Some(row) = db.row(&statement, &[&id, &machine.id, &attempt, &progress]).await? else {
        return Err(not_held(&db, id, &machine).await);
    };
    let changed = if row.try_get("has_moved")? { Changed::Machines } else { Changed::Nothing };
    Ok((Extension(changed), Json(Renewal { cancelled: row.try_get("is_cancelling")? })))
}

/// End a job
///
/// Refused once the lease has ended, even if no other attempt has begun.
#[utoipa::path(post, path = "/api/worker/jobs/{id}/result", tag = "worker", security(("token" = ["machine"])),
    params(("id" = i64, Path)), request_body = Completion, responses((status = NO_CONTENT)))]
pub async fn complete_job(
    machine: OwnMachine,
    State(server): State<Server>,
    Path(id): Path<i64>,
    Body(mut completion): Body<Completion>,
) -> ApiResult<(StatusCode, Extension<Changed>)> {
    let mut db = server.database.connection().await?;
    let attempt = i64::from(completion.attempt);
    if studies::is_study(&db, id).await? {
        let is_ended = studies::end_attempt(&server, &mut db, (id, machine.id), completion).await?;
        if !is_ended && answered_attempt(&db, id, &machine).await? != Some(attempt) {
            return Err(lease_lost(id));
        }
        return Ok((StatusCode::NO_CONTENT, Extension(Changed::Everything)));
    }
    let transaction = db.transaction().await?;
    let mut changed = Changed::Machines;
    if let JobOutcome::Succeeded { result: JobResult::Adopt { rules, adopted } } =
        &mut completion.outcome
    {
        let rules = std::mem::take(rules);
        transaction.lock(Lock::Memory).await?;
        let held = format!("SELECT FROM jobs WHERE {IS_HELD} AND kind = 'adopt' FOR UPDATE");
        if transaction.row(&held, &[&id, &machine.id, &attempt]).await?.is_some() {
            (*adopted, changed) =
                (adoption::propose(&transaction, id, rules).await?, Changed::Everything);
        }
    }
    let relayed = match &mut completion.outcome {
        JobOutcome::Succeeded { result: JobResult::Relayed { answer } } => answer.take(),
        _ => None,
    };
    let chunk = match &mut completion.outcome {
        JobOutcome::Succeeded { result: JobResult::Chunk { base64 } } => base64.take(),
        _ => None,
    };
    let described = match &completion.outcome {
        JobOutcome::Succeeded { result: JobResult::Describe { written } } => written.clone(),
        _ => None,
    };
    let (state, result, failure, wants_retry) = match completion.outcome {
        JobOutcome::Succeeded { result } => (JobState::Succeeded, Some(Jsonb(result)), None, false),
        JobOutcome::Failed { failure, retry } => {
            (JobState::Failed, None, Some(Jsonb(bounded(failure))), retry)
        }
        JobOutcome::Cancelled => (JobState::Cancelled, None, None, false),
    };
    let statement = format!("
        WITH held AS (
            SELECT id AS held_id,
                   CASE WHEN $7 AND is_cancelling THEN 'cancelled' WHEN $7 AND attempts < max_attempts THEN 'queued' ELSE $4 END AS next
            FROM jobs WHERE {IS_HELD} FOR UPDATE)
        UPDATE jobs SET state = next, result = $5, failure = CASE WHEN next <> 'cancelled' THEN $6 END,
                        answered_attempt = $3, lease_expires_at = NULL, progress = NULL, is_cancelling = false,
                        not_before = now() + attempts * attempts * interval '2 seconds',
                        finished_at = CASE WHEN next <> 'queued' THEN now() END
        FROM held WHERE id = held_id");
    let ended = transaction
        .run(
            &statement,
            &[&id, &machine.id, &attempt, &state.to_string(), &result, &failure, &wants_retry],
        )
        .await?;
    if let Some(answer) = relayed.filter(|_| ended > 0) {
        handoff::requests::take_answer(&transaction, id, &answer).await?;
    }
    if let Some(chunk) = chunk.filter(|_| ended > 0) {
        inquiries::relay::put(&transaction, &vec![id], &chunk).await?;
    }
    if let Some(written) = described.as_ref().filter(|_| ended > 0) {
        descriptions::keep(&transaction, id, written).await?;
    }
    transaction.commit().await?;
    // A worker that never got our reply sends its result again.
    if ended == 0 && answered_attempt(&db, id, &machine).await? != Some(attempt) {
        return Err(lease_lost(id));
    }
    secrets::recheck(&server, &mut db, machine.id).await?;
    let changed = if described.is_some() { Changed::Everything } else { changed };
    Ok((StatusCode::NO_CONTENT, Extension(changed)))
}

pub fn bounded(failure: JobFailure) -> JobFailure {
    let (error, hint) =
        (shorten(&failure.error, MAX_FAILURE_CHARS), shorten(&failure.hint, MAX_FAILURE_CHARS));
    JobFailure { error, hint, ..failure }
}

/// To this machine, another machine's job does not exist.
async fn answered_attempt(db: &impl Sql, id: i64, machine: &OwnMachine) -> ApiResult<Option<i64>> {
    let query = "SELECT answered_attempt FROM jobs WHERE id = $1 AND machine_id = $2";
    Ok(db.row(query, &[&id, &machine.id]).await?.ok_or_else(|| not_found(id))?.try_get(0)?)
}

/// Why [`IS_HELD`] did not hold.
pub async fn not_held(db: &impl Sql, id: i64, machine: &OwnMachine) -> ApiError {
    answered_attempt(db, id, machine).await.err().unwrap_or_else(|| lease_lost(id))
}

fn lease_lost(id: i64) -> ApiError {
    ApiError::new(
        RefusalCode::LeaseLost,
        format!("The lease on job {id} has ended"),
        "Stop working on it. If it may be retried, it is handed out again",
    )
}
