//! Questions put to every machine at once, and what their workers answer.

mod answers;
mod ask;
mod measurements;
pub mod part;
pub mod relay;

use axum::extract::{DefaultBodyLimit, State};
use axum::{Extension, Json};
use hangar_api::inquiries::Inquiry;
use hangar_api::jobs::{Job, JobState, Task};
use hangar_api::refusal::RefusalCode;
use hangar_api::search::SearchQuery;
use hangar_api::worker::AssignedCheckout;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::access::Operator;
use crate::changes::Changed;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Path;
use crate::{Server, jobs};

const MAX_ANSWERS_BYTES: usize = 32 << 20;

/// Holds for each of the `checkouts` that a row of `jobs` covers.
const IS_COVERED: &str = "
    checkouts.machine_id = jobs.machine_id AND missing_since IS NULL
    AND coalesce(checkouts.id = jobs.checkout_id, checkouts.id = ANY(checkout_ids), true)
    AND EXISTS (SELECT FROM listings WHERE project_id = checkouts.project_id)";

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(answers::take_answers))
        .layer(DefaultBodyLimit::max(MAX_ANSWERS_BYTES))
        .routes(routes!(ask::create_inquiry))
        .routes(routes!(read_inquiry))
        .routes(routes!(cancel_inquiry))
        .routes(routes!(measurements::list_disk))
        .routes(routes!(measurements::get_disk_totals))
        .routes(routes!(measurements::list_assets))
        .routes(routes!(measurements::get_asset_totals))
        .routes(routes!(measurements::list_instructions))
}

fn is_question(task: &Task) -> bool {
    matches!(
        task,
        Task::Search | Task::Secrets { .. } | Task::Disk | Task::Assets | Task::Instructions
    )
}

/// What a worker needs beside the task: the checkouts to look at, and what a search looks for.
pub async fn brief(
    db: &impl Sql,
    job_id: i64,
    task: &Task,
) -> ApiResult<(Vec<AssignedCheckout>, Option<SearchQuery>)> {
    // A clean or an edit ends by looking at its checkout again.
    if !is_question(task)
        && !matches!(task, Task::Clean { .. } | Task::EditInstructions { .. } | Task::HiddenWork)
    {
        return Ok((Vec::new(), None));
    }
    let covered = format!(
        "SELECT checkouts.id, path FROM jobs JOIN checkouts ON {IS_COVERED} WHERE jobs.id = $1 ORDER BY path"
    );
    let mut checkouts = Vec::new();
    for row in db.rows(&covered, &[&job_id]).await? {
        checkouts.push(AssignedCheckout { id: row.try_get("id")?, path: row.try_get("path")? });
    }
    Ok((checkouts, relay::take(db, job_id).await?))
}

async fn load(db: &impl Sql, id: i64) -> ApiResult<Inquiry> {
    let row = db.row("SELECT job_ids, unasked FROM inquiries WHERE id = $1", &[&id]).await?;
    let row = row.ok_or_else(|| {
        ApiError::new(
            RefusalCode::NotFound,
            format!("No inquiry has the id {id}"),
            "One is kept for a day. Ask again",
        )
    })?;
    let jobs = jobs::read::load_all(db, &row.try_get("job_ids")?).await?;
    let is_awaited = |job: &Job| {
        job.state == JobState::Running || (job.state == JobState::Queued && job.machine_online)
    };
    Ok(Inquiry {
        id,
        settled: !jobs.iter().any(is_awaited),
        jobs,
        unasked: row.json("unasked")?,
        hits: Vec::new(),
    })
}

fn job_ids(inquiry: &Inquiry) -> Vec<i64> {
    inquiry.jobs.iter().map(|job| job.id).collect()
}

/// Read how an inquiry stands, and take a search's hits
///
/// Waits up to a second for hits or for the end. Repeat it until `settled`.
#[utoipa::path(post, path = "/api/inquiries/{id}/read", tag = "inquiries", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = OK, body = Inquiry)))]
async fn read_inquiry(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<(Extension<Changed>, Json<Inquiry>)> {
    let mut wait = server.waiters.wait(1);
    loop {
        let db = server.database.connection().await?;
        jobs::end_overdue(&server, &db).await?;
        // The jobs first: one that has finished has sent all its hits.
        let mut inquiry = load(&db, id).await?;
        let ids = job_ids(&inquiry);
        inquiry.hits = relay::take_hits(&db, &ids).await?;
        inquiry.settled &= !relay::holds_hits(&db, &ids).await?;
        drop(db);
        if inquiry.settled || !inquiry.hits.is_empty() || !wait.next().await {
            return Ok((Extension(Changed::Nothing), Json(inquiry)));
        }
    }
}

/// Cancel an inquiry's jobs
#[utoipa::path(post, path = "/api/inquiries/{id}/cancel", tag = "inquiries", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = OK, body = Inquiry)))]
async fn cancel_inquiry(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<(Extension<Changed>, Json<Inquiry>)> {
    let db = server.database.connection().await?;
    let ids = job_ids(&load(&db, id).await?);
    jobs::cancel(&db, &ids).await?;
    relay::discard(&db, &ids).await?;
    Ok((Extension(Changed::Machines), Json(load(&db, id).await?)))
}
