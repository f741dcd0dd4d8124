//! "Try it now": one check, asked of a project's live checkout.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use hangar_api::checks::CheckTrial;
use hangar_api::jobs::{Job, Task};

use super::write::checked;
use crate::access::Operator;
use crate::catalog::slugs;
use crate::changes::Changed;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::http::input::Body;
use crate::inquiries::relay;
use crate::jobs::create::{Order, enqueue};
use crate::{Server, jobs};

/// Try a check
///
/// The job's result is the finding. The check is relayed to the worker, and not kept with the job.
#[utoipa::path(post, path = "/api/checks/trials", tag = "memory", security(("token" = ["operator"])),
    request_body = CheckTrial, responses((status = CREATED, body = Job)))]
pub async fn try_check(
    _: Operator,
    State(server): State<Server>,
    Body(trial): Body<CheckTrial>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<Job>)> {
    let expect = checked(trial.expect, true)?;
    let mut db = server.database.connection().await?;
    let checkout = slugs::find(&db, &trial.project).await?.live_checkout_id;
    let machine_id =
        db.value("SELECT machine_id FROM checkouts WHERE id = $1", &[&checkout]).await?;
    let transaction = db.transaction().await?;
    let task = &Task::TryCheck;
    let id = enqueue(&transaction, &Order::new(task, machine_id, Some(checkout))).await?;
    relay::put(&transaction, &vec![id], &expect).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, Extension(Changed::Machines), Json(jobs::read::load(&db, id).await?)))
}
