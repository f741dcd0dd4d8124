//! Jobs as people see them.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::jobs::{Job, JobCheckout, JobQuery};
use tokio_postgres::Row;

use super::{end_overdue, not_found};
use crate::access::Reader;
use crate::catalog::slugs;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::ApiResult;
use crate::http::input::{Path, Query};
use crate::http::paging::{Order, Paging};
use crate::machines::worker::IS_ONLINE;
use crate::studies::IS_RETRYABLE;
use crate::{Server, machines};

const FROM: &str = "
    jobs JOIN machines ON machines.id = jobs.machine_id
    LEFT JOIN workers ON workers.machine_id = jobs.machine_id
    LEFT JOIN checkouts ON checkouts.id = checkout_id
    LEFT JOIN projects ON projects.id = checkouts.project_id
    LEFT JOIN listings ON listings.project_id = projects.id";

fn columns() -> String {
    format!(
        "jobs.*, machines.name AS machine, {IS_ONLINE} AS is_online, checkouts.path, projects.slug, coalesce(listings.name, checkouts.name) AS name,
         CASE WHEN jobs.state = 'queued' AND not_before > now() + interval '30 seconds' THEN not_before END AS waits_until,
         EXISTS (SELECT FROM studies WHERE job_id = jobs.id AND {IS_RETRYABLE}) AS is_retryable"
    )
}

/// List jobs
///
/// Newest first. A finished job is kept for 14 days.
#[utoipa::path(get, path = "/api/jobs", tag = "jobs", security(("token" = ["operator", "viewer"])),
    params(JobQuery), responses((status = OK, body = Page<Job>)))]
pub async fn list_jobs(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<JobQuery>,
) -> ApiResult<Json<Page<Job>>> {
    let order = Order { name: "jobs", rank: Some("-jobs.id"), text: "jobs.kind", id: "jobs.id" };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    end_overdue(&server, &db).await?;
    let mut conditions = Conditions::default();
    conditions.add("NOT is_automatic");
    if let Some(name) = &query.machine {
        conditions.add_if("machines.id = ?", Some(machines::find(&db, name).await?));
    }
    conditions.add_if("jobs.state = ?", query.state.map(|state| state.to_string()));
    conditions.add_if("jobs.kind = ?", query.kind.map(|kind| kind.to_string()));
    conditions.add_if("(finished_at IS NULL) = ?", query.unfinished);
    if let Some(slug) = &query.project {
        conditions.add_if("projects.id = ?", Some(slugs::find(&db, slug).await?.project_id));
    }
    let total = db.count(FROM, &conditions).await?;
    let rows =
        db.rows(&paging.select(&columns(), FROM, &mut conditions), &conditions.params()).await?;
    paging.page(&rows, total, job).map(Json)
}

/// Read a job
#[utoipa::path(get, path = "/api/jobs/{id}", tag = "jobs", security(("token" = ["operator", "viewer"])),
    params(("id" = i64, Path)), responses((status = OK, body = Job)))]
pub async fn get_job(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<Json<Job>> {
    let db = server.database.connection().await?;
    end_overdue(&server, &db).await?;
    load(&db, id).await.map(Json)
}

/// Returns once it has finished, or after `patience_seconds`. It holds no connection meanwhile.
pub async fn await_end(server: &Server, id: i64, patience_seconds: u32) -> ApiResult<Job> {
    let mut wait = server.waiters.wait(patience_seconds);
    loop {
        let db = server.database.connection().await?;
        end_overdue(server, &db).await?;
        let job = load(&db, id).await?;
        drop(db);
        if job.state.is_finished() || !wait.next().await {
            return Ok(job);
        }
    }
}

/// By machine.
pub async fn load_all(db: &impl Sql, ids: &Vec<i64>) -> ApiResult<Vec<Job>> {
    let query =
        format!("SELECT {} FROM {FROM} WHERE jobs.id = ANY($1) ORDER BY machines.name", columns());
    db.rows(&query, &[ids]).await?.iter().map(job).collect()
}

pub async fn load(db: &impl Sql, id: i64) -> ApiResult<Job> {
    let row =
        db.row(&format!("SELECT {} FROM {FROM} WHERE jobs.id = $1", columns()), &[&id]).await?;
    job(&row.ok_or_else(|| not_found(id))?)
}

fn job(row: &Row) -> ApiResult<Job> {
    let checkout = match row.try_get("checkout_id")? {
        Some(id) => Some(JobCheckout {
            id,
            path: row.try_get("path")?,
            slug: row.try_get("slug")?,
            name: row.try_get("name")?,
        }),
        None => None,
    };
    Ok(Job {
        id: row.try_get("id")?,
        task: row.json("task")?,
        machine: row.try_get("machine")?,
        machine_online: row.try_get("is_online")?,
        checkout,
        state: row.word("state")?,
        cancelling: row.try_get("is_cancelling")?,
        attempts: row.count("attempts")?,
        progress: row.optional_json("progress")?,
        result: row.optional_json("result")?,
        failure: row.optional_json("failure")?,
        waits_until: row.try_get("waits_until")?,
        retryable: row.try_get("is_retryable")?,
        created_at: row.try_get("created_at")?,
        started_at: row.try_get("started_at")?,
        finished_at: row.try_get("finished_at")?,
    })
}
