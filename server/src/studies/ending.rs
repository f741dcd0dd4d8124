//! What follows from a worker's word on one attempt at a study.

use deadpool_postgres::Object;
use hangar_api::jobs::{JobFailureCode, JobResult, JobState};
use hangar_api::worker::{Completion, JobOutcome};
use hangar_catalog::text::{one_line, shorten};
use jiff::{SignedDuration, Timestamp};

use super::clear::NO_MODEL_MINUTES;
use super::publish::publish;
use super::stored::{Delay, Study};
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::jobs::lease::{IS_HELD, bounded};
use crate::{Server, audit, forgetting};

/// After a provider's 429 or 5xx.
const RETRY_MINUTES: i64 = 15;
const MODEL_CHARS: usize = 200;

pub async fn is_study(db: &impl Sql, id: i64) -> ApiResult<bool> {
    Ok(db.value("SELECT EXISTS (SELECT FROM studies WHERE job_id = $1)", &[&id]).await?)
}

/// Returns whether the attempt still had its lease.
pub async fn end_attempt(
    server: &Server,
    connection: &mut Object,
    (id, machine_id): (i64, i64),
    Completion { attempt, outcome }: Completion,
) -> ApiResult<bool> {
    forgetting::standing(server, connection).await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let answer = format!(
        "UPDATE jobs SET answered_attempt = $3 WHERE {IS_HELD} RETURNING is_cancelling, attempts < max_attempts"
    );
    let Some(row) = db.row(&answer, &[&id, &machine_id, &i64::from(attempt)]).await? else {
        return Ok(false);
    };
    let (is_cancelling, has_claims): (bool, bool) = (row.try_get(0)?, row.try_get(1)?);
    let mut study = Study::load(&db, id).await?;
    match outcome {
        JobOutcome::Succeeded { result: JobResult::Study { findings: Some(mut findings), .. } }
            if !study.is_void =>
        {
            findings.candidates.truncate(study.purpose.most_candidates());
            findings.model = shorten(&one_line(&findings.model), MODEL_CHARS);
            study.outcome.dropped = findings.dropped;
            (study.staged, study.is_in_doubt) = (Some(findings), false);
            study.save(&db).await?;
            match is_cancelling {
                true => study.end(&db, JobState::Cancelled, None).await?,
                false => publish(&db, study).await?,
            }
        }
        JobOutcome::Cancelled => study.end(&db, JobState::Cancelled, None).await?,
        _ if study.is_void || is_cancelling => study.end(&db, JobState::Cancelled, None).await?,
        JobOutcome::Succeeded { .. } => {
            return Err(ApiError::invalid("outcome", "a study ends with findings"));
        }
        JobOutcome::Failed { failure, retry } => {
            let (minutes, was_tried) = match failure.code {
                // Clearing it again finds out until when.
                JobFailureCode::CapReached => (1, false),
                JobFailureCode::NoModel | JobFailureCode::ClassBlocked => (NO_MODEL_MINUTES, false),
                JobFailureCode::WorkerLost => (0, true),
                _ => (RETRY_MINUTES, true),
            };
            // Its last call found no provider, and was released.
            let refund =
                "UPDATE studies SET calls = calls - 1 WHERE job_id = $1 AND is_in_doubt AND $2";
            db.run(refund, &[&id, &(failure.code == JobFailureCode::NoModel)]).await?;
            study.is_in_doubt &= !matches!(
                failure.code,
                JobFailureCode::ModelFailed | JobFailureCode::CapReached | JobFailureCode::NoModel
            );
            study.save(&db).await?;
            let delay = Delay {
                failure: bounded(failure),
                until: Timestamp::now() + SignedDuration::from_mins(minutes),
            };
            match !was_tried || (retry && has_claims) {
                true => study.put_off(&db, &delay, was_tried).await?,
                false => study.end(&db, JobState::Failed, Some(delay.failure)).await?,
            }
        }
    }
    db.commit().await?;
    audit::anchor_last(server, connection).await;
    Ok(true)
}
