//! The one queue of work for machines.
//!
//! A job is queued for a machine, taken by its worker under a lease, and ends with a result. No
//! timer runs here: whoever next looks at the queue ends the leases and the waits that are overdue.

mod claim;
pub mod create;
pub mod lease;
pub mod read;

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::jobs::{Job, JobFailure, JobFailureCode, JobState};
use hangar_api::refusal::RefusalCode;
use tokio_postgres::types::Json as Jsonb;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;
use crate::access::Operator;
use crate::changes::{self, Changed};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(read::list_jobs, create::create_job))
        .routes(routes!(read::get_job))
        .routes(routes!(cancel_job))
        .routes(routes!(claim::claim_job))
        .routes(routes!(lease::renew_job))
        .routes(routes!(lease::complete_job))
}

pub fn not_found(id: i64) -> ApiError {
    ApiError::new(
        RefusalCode::NotFound,
        format!("No job has the id {id}"),
        "`hangar jobs` lists them",
    )
}

/// Requeues or fails the jobs whose worker went silent, fails those that waited too long,
/// and drops what was relayed and never read.
pub async fn end_overdue(server: &Server, db: &impl Sql) -> ApiResult<()> {
    let statement = "
        WITH unread AS (DELETE FROM relay WHERE id IN
                           (SELECT id FROM relay WHERE sent_at < now() - interval '1 minute' FOR UPDATE SKIP LOCKED)),
        overdue AS (
            SELECT id, state AS was,
                   CASE WHEN is_cancelling THEN 'cancelled'
                        WHEN state = 'running' AND attempts < max_attempts THEN 'queued'
                        ELSE 'failed' END AS next
            FROM jobs WHERE finished_at IS NULL AND coalesce(lease_expires_at, expires_at) <= now()
            FOR UPDATE SKIP LOCKED)
        UPDATE jobs SET state = next, lease_expires_at = NULL, progress = NULL, is_cancelling = false,
                        finished_at = CASE WHEN next <> 'queued' THEN now() END,
                        failure = CASE WHEN next = 'cancelled' THEN NULL WHEN was = 'running' THEN $1 ELSE $2 END
        FROM overdue WHERE jobs.id = overdue.id";
    let failure = |code, error: &str| {
        let hint = "Check that the machine is awake, and run `hangar doctor` there".to_owned();
        Jsonb(JobFailure { code, error: error.to_owned(), hint })
    };
    let lost = failure(JobFailureCode::WorkerLost, "The worker stopped answering during the job");
    let expired = failure(JobFailureCode::Expired, "No worker took the job in time");
    if db.run(statement, &[&lost, &expired]).await? > 0 {
        changes::announce(server, db, Changed::Machines).await?;
    }
    Ok(())
}

/// Ends a machine's jobs at once, without waiting for its worker.
pub async fn cancel_all(db: &impl Sql, machine_id: i64) -> ApiResult<()> {
    let statement = "
        UPDATE jobs SET state = 'cancelled', finished_at = now(), lease_expires_at = NULL, is_cancelling = false, failure = NULL
        WHERE machine_id = $1 AND finished_at IS NULL";
    db.run(statement, &[&machine_id]).await?;
    Ok(())
}

/// Returns how many of the jobs were unfinished.
pub async fn cancel(db: &impl Sql, ids: &Vec<i64>) -> ApiResult<u64> {
    let statement = "
        UPDATE jobs SET is_cancelling = state = 'running', failure = NULL,
                        finished_at = CASE state WHEN 'queued' THEN now() END,
                        state = CASE state WHEN 'queued' THEN 'cancelled' ELSE state END
        WHERE id = ANY($1) AND finished_at IS NULL";
    Ok(db.run(statement, &[ids]).await?)
}

/// Cancel a job
///
/// A queued job ends at once. A running one is `cancelling` until its worker has stopped it.
#[utoipa::path(post, path = "/api/jobs/{id}/cancel", tag = "jobs", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = OK, body = Job)))]
async fn cancel_job(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<(Extension<Changed>, Json<Job>)> {
    let db = server.database.connection().await?;
    end_overdue(&server, &db).await?;
    let is_changed = cancel(&db, &vec![id]).await? > 0;
    let job = read::load(&db, id).await?;
    if !is_changed && job.state != JobState::Cancelled {
        let error = format!("Job {id} has already {}", job.state);
        return Err(ApiError::new(RefusalCode::Conflict, error, "There is nothing left to cancel"));
    }
    Ok((Extension(Changed::Machines), Json(job)))
}
