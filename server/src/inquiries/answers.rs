//! Takes what a worker has found, while it holds the job that asked for it.

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use hangar_api::inquiries::Found;
use hangar_api::jobs::Task;
use hangar_api::worker::{Answers, CheckoutAnswer};

use super::{IS_COVERED, measurements, relay};
use crate::access::OwnMachine;
use crate::changes::Changed;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::jobs::lease::{self, IS_HELD};
use crate::{Server, secrets};

/// Send part of what a job has found
///
/// An answer about a checkout that the job does not cover, or no longer does, is dropped.
#[utoipa::path(post, path = "/api/worker/jobs/{id}/answers", tag = "worker", security(("token" = ["machine"])),
    params(("id" = i64, Path)), request_body = Answers, responses((status = NO_CONTENT)))]
pub async fn take_answers(
    machine: OwnMachine,
    State(server): State<Server>,
    Path(id): Path<i64>,
    Body(mut answers): Body<Answers>,
) -> ApiResult<(StatusCode, Extension<Changed>)> {
    let mut db = server.database.connection().await?;
    let held = format!("
        SELECT task, started_at, array(SELECT checkouts.id FROM checkouts WHERE id = ANY($4) AND {IS_COVERED}) AS covered
        FROM jobs WHERE {IS_HELD}");
    let about: Vec<i64> = answers.items.iter().map(|answer| answer.checkout).collect();
    let Some(job) = db.row(&held, &[&id, &machine.id, &i64::from(answers.attempt), &about]).await?
    else {
        return Err(lease::not_held(&db, id, &machine).await);
    };
    let (task, covered): (Task, Vec<i64>) = (job.json("task")?, job.try_get("covered")?);
    answers.items.retain(|answer| covered.contains(&answer.checkout));

    for CheckoutAnswer { checkout, found } in &answers.items {
        match (&task, found) {
            (Task::Search, Found::Search(hits)) => {
                relay::put_hits(&db, id, *checkout, hits).await?
            }
            (Task::Disk | Task::Clean { .. }, Found::Disk(disk)) => {
                measurements::store_disk(&db, *checkout, disk).await?
            }
            (Task::Assets, Found::Assets(assets)) => {
                measurements::store_assets(&db, *checkout, assets).await?
            }
            (Task::Instructions | Task::EditInstructions { .. }, Found::Instructions(found)) => {
                measurements::store_instructions(&db, *checkout, found).await?
            }
            (Task::Secrets { history }, Found::Secrets(found)) => {
                secrets::store(&mut db, *checkout, *history, job.try_get("started_at")?, found)
                    .await?;
            }
            _ => return Err(ApiError::invalid("items", "it is not what the job asked for")),
        }
    }
    let changed = if task == Task::Search { Changed::Machines } else { Changed::Everything };
    Ok((StatusCode::NO_CONTENT, Extension(changed)))
}
