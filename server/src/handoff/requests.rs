//! A question about a machine's conversations, and its answer. Both are relayed, and neither kept.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use deadpool_postgres::Object;
use hangar_api::handoff::{
    HandoffAnswer, HandoffQuestion, HandoffRequest, HandoffWish, MAX_KEPT_TURNS, MAX_LISTED,
    MAX_SEARCH_CHARS, NewHandoffRequest,
};
use hangar_api::jobs::{JobState, Task};
use hangar_api::refusal::RefusalCode;

use super::receipts;
use crate::access::Operator;
use crate::catalog::slugs;
use crate::changes::Changed;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::inquiries::relay;
use crate::jobs::create::{Order, enqueue};
use crate::{Server, jobs, machines};

const READ_PATIENCE_SECONDS: u32 = 10;

pub struct Asking<'a> {
    pub machine_id: i64,
    pub project_id: Option<i64>,
    /// The name of the agent that asks, if one does.
    pub agent: Option<&'a str>,
    pub wish: HandoffWish,
}

/// Ask a machine for its conversations, or for a handoff
///
/// The machine must allow `write` jobs, and answers only for conversations inside its roots. A
/// bundle is written into its Hangar home.
#[utoipa::path(post, path = "/api/handoff-requests", tag = "handoff", security(("token" = ["operator"])),
    request_body = NewHandoffRequest, responses((status = CREATED, body = HandoffRequest)))]
pub async fn create_handoff_request(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<NewHandoffRequest>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<HandoffRequest>)> {
    let mut db = server.database.connection().await?;
    let project_id = match &wanted.project {
        Some(slug) => Some(slugs::find(&db, slug).await?.project_id),
        None => None,
    };
    let machine_id = machines::find(&db, &wanted.machine).await?;
    let id =
        ask(&mut db, Asking { machine_id, project_id, agent: None, wish: wanted.wish }).await?;
    let request = HandoffRequest { job: jobs::read::load(&db, id).await?, answer: None };
    Ok((StatusCode::CREATED, Extension(Changed::Machines), Json(request)))
}

/// Read how a request stands, and take its answer
///
/// Waits up to ten seconds for its job to end. Repeat it until that has.
#[utoipa::path(post, path = "/api/handoff-requests/{id}/read", tag = "handoff", security(("token" = ["operator"])),
    params(("id" = i64, Path, description = "Its job's")), responses((status = OK, body = HandoffRequest)))]
pub async fn read_handoff_request(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<(Extension<Changed>, Json<HandoffRequest>)> {
    Ok((Extension(Changed::Nothing), Json(read(&server, id, READ_PATIENCE_SECONDS).await?)))
}

fn check(wish: &HandoffWish) -> ApiResult<()> {
    let is_fit = |text: &String| {
        (1..=MAX_SEARCH_CHARS).contains(&text.trim().chars().count()) && !text.contains('\0')
    };
    let (field, cause) = match wish {
        HandoffWish::List { search: Some(text), .. } if !is_fit(text) => {
            ("wish.search", format!("it takes 1 to {MAX_SEARCH_CHARS} characters"))
        }
        HandoffWish::List { limit: Some(limit), .. } if !(1..=MAX_LISTED).contains(limit) => {
            ("wish.limit", format!("it takes 1 to {MAX_LISTED}"))
        }
        HandoffWish::Handoff(order) if order.id.as_ref().is_some_and(|id| !is_fit(id)) => {
            ("wish.id", "it is no conversation's id".to_owned())
        }
        HandoffWish::Handoff(order) if order.keep_turns > Some(MAX_KEPT_TURNS) => {
            ("wish.keep_turns", format!("it takes at most {MAX_KEPT_TURNS}"))
        }
        _ => return Ok(()),
    };
    Err(ApiError::invalid(field, cause))
}

/// Returns the job's id.
pub async fn ask(connection: &mut Object, asking: Asking<'_>) -> ApiResult<i64> {
    let Asking { machine_id, project_id, agent, wish } = asking;
    check(&wish)?;
    let db = connection.transaction().await?;
    let folders = "
        SELECT CASE WHEN $2::bigint IS NOT NULL THEN array(
            SELECT path FROM checkouts WHERE machine_id = $1 AND project_id = $2 AND displacement = 0) END";
    let folders = db.value(folders, &[&machine_id, &project_id]).await?;
    let task = match wish {
        HandoffWish::List { .. } => &Task::Conversations,
        HandoffWish::Handoff(_) => &Task::Handoff,
    };
    // Those are not worth a place in the list of jobs.
    let is_only_a_look = !matches!(&wish, HandoffWish::Handoff(order) if !order.dry_run);
    let order = Order { is_automatic: is_only_a_look, ..Order::new(task, machine_id, None) };
    let id = enqueue(&db, &order).await?;
    let requester = agent.map(str::to_owned);
    db.run("UPDATE jobs SET requested_by = $2 WHERE id = $1", &[&id, &requester]).await?;
    let question = HandoffQuestion { wish, folders, by_agent: agent.is_some() };
    relay::put(&db, &vec![id], &question).await?;
    db.commit().await?;
    Ok(id)
}

/// It holds no connection while it waits.
pub async fn read(server: &Server, id: i64, patience_seconds: u32) -> ApiResult<HandoffRequest> {
    let mut wait = server.waiters.wait(patience_seconds);
    loop {
        let db = server.database.connection().await?;
        jobs::end_overdue(server, &db).await?;
        let job = jobs::read::load(&db, id).await?;
        if !matches!(job.task, Task::Conversations | Task::Handoff) {
            let error = format!("Job {id} is no handoff request");
            return Err(ApiError::new(RefusalCode::NotFound, error, "Read it at /api/jobs"));
        }
        let answer = match job.state {
            JobState::Succeeded => relay::take(&db, id).await?,
            _ => None,
        };
        drop(db);
        if job.state.is_finished() || !wait.next().await {
            return Ok(HandoffRequest { job, answer });
        }
    }
}

/// In the transaction that ends its job.
pub async fn take_answer(db: &impl Sql, job_id: i64, answer: &HandoffAnswer) -> ApiResult<()> {
    if let HandoffAnswer::Handoff(done) = answer
        && let Some(record) = done.record()
    {
        let job =
            db.row("SELECT machine_id, requested_by FROM jobs WHERE id = $1", &[&job_id]).await?;
        let job = job.ok_or_else(|| ApiError::internal("a job is gone as it ends"))?;
        receipts::store(db, job.try_get(0)?, job.try_get(1)?, &done.folder, record).await?;
    }
    relay::put(db, &vec![job_id], answer).await
}
