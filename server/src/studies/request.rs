//! The owner asks for studies, or for one to be tried again.

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::jobs::Job;
use hangar_api::refusal::RefusalCode;
use hangar_api::studies::{StudyPlan, StudyPurpose, StudyRequest};
use strum::VariantArray;

use super::windows::{self, Window};
use crate::access::Operator;
use crate::catalog::slugs;
use crate::changes::Changed;
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::spend::{Allowance, Settings};
use crate::{Server, jobs};

/// Of a study and its job.
pub const IS_RETRYABLE: &str = "NOT is_void AND (jobs.state IN ('failed', 'cancelled') OR (jobs.state = 'queued' AND not_before > now()))";

/// The studies that took their records, and will not read them today unless the owner asks.
pub fn stalled() -> String {
    format!(
        "(SELECT id, purpose, project_id, CASE WHEN turns = '{{}}' THEN cardinality(sources) ELSE cardinality(turns) END AS records
          FROM jobs JOIN studies ON job_id = id
          WHERE {IS_RETRYABLE} AND staged IS NULL AND state <> 'cancelled' AND failure->>'code' <> 'no_conversation') AS stalled"
    )
}

fn count(items: usize) -> u32 {
    items.try_into().unwrap_or(u32::MAX)
}

/// Have a model read what is unread, or count the calls that this would take
///
/// Each job is one call. Turns are read by their own machine's model, and only under their grant.
#[utoipa::path(post, path = "/api/studies", tag = "models", security(("token" = ["operator"])),
    request_body = StudyRequest, responses((status = OK, body = StudyPlan)))]
pub async fn request_studies(
    _: Operator,
    State(server): State<Server>,
    Body(StudyRequest { purpose, project, most_calls, dry_run }): Body<StudyRequest>,
) -> ApiResult<(Extension<Changed>, Json<StudyPlan>)> {
    use StudyPurpose::{Episodes, Extract, Observe, Synthesise};
    if !matches!(purpose, Extract | Episodes | Observe | Synthesise) {
        return Err(ApiError::invalid(
            "purpose",
            "it takes `extract`, `episodes`, `observe` or `synthesise`",
        ));
    }
    if purpose == Synthesise && project.is_some() {
        return Err(ApiError::invalid("project", "a synthesis reads a topic across all projects"));
    }
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let project_id = match &project {
        Some(slug) => Some(slugs::follow(&db, slug).await?),
        None => None,
    };
    let windows = windows::unread(&db, purpose, (project_id, None)).await?;
    let allowance = Allowance::of(&db, &Settings::load(&db).await?, purpose.family(), None).await?;
    let waiting = "
        SELECT count(*) FROM jobs JOIN studies ON job_id = id
        WHERE finished_at IS NULL AND purpose = ANY ($1) AND calls = 0 AND NOT is_background AND not_before <= now()";
    let kin = StudyPurpose::VARIANTS.iter().filter(|it| it.family() == purpose.family());
    let waiting: i64 = db.value(waiting, &[&Vec::from_iter(kin.map(ToString::to_string))]).await?;
    let calls_left = allowance.left.saturating_sub(waiting.try_into().unwrap_or(u32::MAX));
    let select = format!(
        "SELECT id, records::bigint FROM {} WHERE purpose = $1 AND coalesce(project_id = $2, $2 IS NULL) ORDER BY id",
        stalled()
    );
    let stalled = db.rows(&select, &[&purpose.to_string(), &project_id]).await?;
    let again = stalled.iter().map(|row| row.count("records")).sum::<Result<u32, _>>()?;
    let calls = count(windows.len() + stalled.len());
    let records = count(windows.iter().map(Window::records).sum()).saturating_add(again);
    let calls_now = calls.min(calls_left).min(most_calls.unwrap_or(u32::MAX));
    let mut plan = StudyPlan { records, calls, calls_now, calls_left, jobs: Vec::new() };
    if dry_run {
        return Ok((Extension(Changed::Nothing), Json(plan)));
    }
    let reader = windows::require_reader(&db, purpose).await?;
    if calls > 0 {
        allowance.admit(0)?;
    }
    let mut ids = Vec::new();
    for row in stalled.iter().take(calls_now as usize) {
        let id = row.try_get("id")?;
        retry(&db, id).await?;
        ids.push(id);
    }
    for window in windows.into_iter().take(calls_now as usize - ids.len()) {
        let machine_id = window.machine_id.unwrap_or(reader);
        ids.push(window.queue(&db, purpose, machine_id, false).await?);
    }
    db.commit().await?;
    plan.jobs = jobs::read::load_all(&connection, &ids).await?;
    Ok((Extension(Changed::Machines), Json(plan)))
}

/// Try a study again, or at once if it is put off
///
/// It may pay again, unless it has an answer. It then no longer counts as automatic work.
#[utoipa::path(post, path = "/api/jobs/{id}/retry", tag = "jobs", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = OK, body = Job)))]
pub async fn retry_job(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<(Extension<Changed>, Json<Job>)> {
    let mut connection = server.database.connection().await?;
    jobs::end_overdue(&server, &connection).await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let is_retried = retry(&db, id).await?;
    db.commit().await?;
    let job = jobs::read::load(&connection, id).await?;
    if !is_retried {
        return Err(ApiError::new(
            RefusalCode::NotRetryable,
            format!("Job {id} cannot be retried"),
            "Only a study can be, that has failed, was cancelled or is put off, and still has its consent",
        ));
    }
    Ok((Extension(Changed::Machines), Json(job)))
}

async fn retry(db: &impl Sql, id: i64) -> ApiResult<bool> {
    let retry = format!(
        "WITH before AS (SELECT jobs.id, finished_at IS NOT NULL AS had_ended FROM jobs JOIN studies ON job_id = jobs.id
                         WHERE jobs.id = $1 AND {IS_RETRYABLE} FOR UPDATE OF jobs),
         study AS (UPDATE studies SET is_background = false, is_in_doubt = false, calls = CASE WHEN had_ended THEN 0 ELSE calls END
                   FROM before WHERE job_id = before.id)
         UPDATE jobs SET state = 'queued', finished_at = NULL, failure = NULL, not_before = now(),
                expires_at = now() + interval '14 days', max_attempts = CASE WHEN had_ended THEN attempts + 3 ELSE max_attempts END
         FROM before WHERE jobs.id = before.id"
    );
    Ok(db.run(&retry, &[&id]).await? > 0)
}
