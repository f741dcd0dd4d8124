//! Runs as people and agents see them.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::jobs::Job;
use hangar_api::refusal::RefusalCode;
use hangar_api::runs::{Run, RunQuery, RunReport, StepState, WaitingUpdate};
use tokio_postgres::Row;

use crate::access::{Operator, Reader};
use crate::catalog::slugs;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Path, Query};
use crate::http::paging::{Order, Paging};
use crate::{Server, jobs};

/// List runs, newest first
///
/// Without logs, patches and excerpts. A checkout's last 50 are kept, and every proposal that waits.
#[utoipa::path(get, path = "/api/runs", tag = "runs", security(("token" = ["operator", "viewer"])),
    params(RunQuery), responses((status = OK, body = Page<Run>)))]
pub async fn list_runs(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<RunQuery>,
) -> ApiResult<Json<Page<Run>>> {
    let order = Order::by("runs", "-job_id");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let (db, mut conditions) = (server.database.connection().await?, Conditions::default());
    jobs::end_overdue(&server, &db).await?;
    if let Some(slug) = &query.project {
        conditions.add_if("project_id = ?", Some(slugs::find(&db, slug).await?.project_id));
    } else if query.proposal.is_some() {
        conditions.add_if(
            "project_id IN (SELECT project_id FROM listings WHERE hidden = ?)",
            Some(false),
        );
    }
    conditions.add_if("(outline->>'upgrade' IS NULL) = ?", query.builds);
    conditions.add_if("proposal = ?", query.proposal.map(|it| it.to_string()));
    let total = db.count("run_standings", &conditions).await?;
    let select = paging.select("job_id", "run_standings", &mut conditions);
    let rows = db.rows(&select, &conditions.params()).await?;
    let Page { items, total, next } =
        paging.page(&rows, total, |row| Ok(row.try_get("job_id")?))?;
    Ok(Json(Page { items: outlines(&db, items).await?, total, next }))
}

/// Read a run, with its logs and its patch
///
/// While it runs, its steps are about a second behind.
#[utoipa::path(get, path = "/api/runs/{id}", tag = "runs", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = OK, body = Run)))]
pub async fn get_run(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<Json<Run>> {
    let db = server.database.connection().await?;
    jobs::end_overdue(&server, &db).await?;
    whole(&db, id).await.map(Json)
}

pub(super) async fn whole(db: &impl Sql, id: i64) -> ApiResult<Run> {
    // The job first: one that has finished has sent its last report.
    let job = jobs::read::load_all(db, &vec![id]).await?.pop();
    let select = "SELECT report AS shown, proposal FROM runs JOIN run_standings USING (job_id) WHERE job_id = $1";
    let (job, row) = job.zip(db.row(select, &[&id]).await?).ok_or_else(|| {
        ApiError::new(
            RefusalCode::NotFound,
            format!("No run has the id {id}"),
            "`hangar runs` lists them",
        )
    })?;
    run(job, &row)
}

/// In the order of `ids`.
pub(super) async fn outlines(db: &impl Sql, ids: Vec<i64>) -> ApiResult<Vec<Run>> {
    let jobs = jobs::read::load_all(db, &ids).await?;
    let select =
        "SELECT job_id, outline AS shown, proposal FROM run_standings WHERE job_id = ANY ($1)
                  ORDER BY array_position($1, job_id)";
    let mut runs = Vec::new();
    for row in db.rows(select, &[&ids]).await? {
        let id: i64 = row.try_get("job_id")?;
        runs.extend(
            jobs.iter().find(|job| job.id == id).map(|job| run(job.clone(), &row)).transpose()?,
        );
    }
    Ok(runs)
}

fn run(job: Job, row: &Row) -> ApiResult<Run> {
    let mut report: RunReport = row.json("shown")?;
    for step in report
        .steps
        .iter_mut()
        .filter(|it| it.state == StepState::Running && job.state.is_finished())
    {
        step.state = StepState::Stopped;
    }
    let proposal = row.optional_word("proposal")?;
    Ok(Run { id: job.id, job, proposal, report })
}

/// The latest `most` proposals that wait, in one project or in all that are shown, and how many do.
pub async fn waiting(
    db: &impl Sql,
    project: Option<i64>,
    most: usize,
) -> ApiResult<(Vec<WaitingUpdate>, u32)> {
    let select = format!(
        "SELECT count(*) OVER () AS total, jsonb_build_object(
                    'id', job_id, 'slug', slug, 'name', listings.name, 'machine', machines.name,
                    'upgrade', outline->'upgrade', 'verdict', outline->'verdict', 'branch', outline->'branch') AS waiting
         FROM run_standings JOIN listings USING (project_id) JOIN jobs ON jobs.id = job_id
         JOIN machines ON machines.id = machine_id
         WHERE proposal = 'waiting' AND {} ORDER BY job_id DESC LIMIT {most}",
        if project.is_some() { "project_id = $1" } else { "$1::bigint IS NULL AND NOT hidden" }
    );
    let rows = db.rows(&select, &[&project]).await?;
    let total = rows.first().map(|row| row.count("total")).transpose()?.unwrap_or(0);
    Ok((rows.iter().map(|row| row.json("waiting")).collect::<Result<_, _>>()?, total))
}
