//! Turns a proposal down.

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::jobs::{Job, Task};
use hangar_api::refusal::RefusalCode;

use super::read;
use crate::access::Operator;
use crate::changes::Changed;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;
use crate::jobs::create::{Order, enqueue};
use crate::{Server, jobs, machines};

/// Discard a proposal
///
/// The reply is the job that deletes its branch, unless that is checked out or has new commits.
#[utoipa::path(post, path = "/api/runs/{id}/discard", tag = "runs", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = OK, body = Job)))]
pub async fn discard_run(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<(Extension<Changed>, Json<Job>)> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    let run = read::whole(&db, id).await?;
    let Some((branch, commit)) = run.report.branch.zip(run.report.commit) else {
        let error = format!("Run {id} left no branch");
        return Err(ApiError::new(RefusalCode::Conflict, error, "There is nothing to discard"));
    };
    let (machine_id, checkout) =
        (machines::find(&db, &run.job.machine).await?, run.job.checkout.map(|it| it.id));
    // A later run that came to the same commit has the same branch.
    let discard = "
        UPDATE runs SET discarded_at = coalesce(discarded_at, now()) FROM jobs
        WHERE jobs.id = job_id AND checkout_id = $1 AND (outline->>'branch', outline->>'commit') = ($2, $3)";
    db.run(discard, &[&checkout, &branch, &commit]).await?;
    let task = &Task::DropBranch { branch, commit };
    let job = enqueue(&db, &Order::new(task, machine_id, checkout)).await?;
    db.commit().await?;
    Ok((Extension(Changed::Everything), Json(jobs::read::load(&connection, job).await?)))
}
