//! Takes a worker's report on the run that it holds.

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use hangar_api::runs::{MAX_LOG_CHARS, MAX_PATCH_CHARS, RunReport, RunStep, RunUpdate};
use tokio_postgres::types::Json as Jsonb;

use crate::Server;
use crate::access::OwnMachine;
use crate::changes::Changed;
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::jobs::lease::{IS_HELD, not_held};

/// Report how a run stands
#[utoipa::path(put, path = "/api/worker/jobs/{id}/run", tag = "worker", security(("token" = ["machine"])),
    params(("id" = i64, Path)), request_body = RunUpdate, responses((status = NO_CONTENT)))]
pub async fn update_run(
    machine: OwnMachine,
    State(server): State<Server>,
    Path(id): Path<i64>,
    Body(RunUpdate { attempt, report }): Body<RunUpdate>,
) -> ApiResult<(StatusCode, Extension<Changed>)> {
    let is_within = |text: &str, most| text.chars().nth(most).is_none();
    if !report.steps.iter().all(|step| is_within(&step.log, MAX_LOG_CHARS))
        || !is_within(report.patch.as_deref().unwrap_or_default(), MAX_PATCH_CHARS)
    {
        return Err(ApiError::invalid("report", "a log or the patch is over its limit"));
    }
    if report.branch.is_some() && (report.upgrade.is_none() || report.verdict.is_none()) {
        return Err(ApiError::invalid("report", "a branch needs its upgrade and its verdict"));
    }
    let steps = report.steps.iter().map(|step| RunStep { log: String::new(), ..step.clone() });
    let outline =
        RunReport { steps: steps.collect(), patch: None, excerpt: None, ..report.clone() };
    // One that was delayed must not undo the last.
    let update = format!(
        "WITH held AS (SELECT id FROM jobs WHERE {IS_HELD} FOR SHARE),
              changed AS (UPDATE runs SET (outline, report) = ($4, $5)
                          WHERE job_id IN (TABLE held) AND outline->>'outcome' IS NULL)
         SELECT EXISTS (TABLE held)"
    );
    let (db, has_ended) = (server.database.connection().await?, report.outcome.is_some());
    let params: &[&dyn Param] =
        &[&id, &machine.id, &i64::from(attempt), &Jsonb(outline), &Jsonb(report)];
    if !db.value::<bool>(&update, params).await? {
        return Err(not_held(&db, id, &machine).await);
    }
    Ok((
        StatusCode::NO_CONTENT,
        Extension(if has_ended { Changed::Everything } else { Changed::Nothing }),
    ))
}
