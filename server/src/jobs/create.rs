//! Queues a job, or says at once why its machine would not do it.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use deadpool_postgres::Transaction;
use hangar_api::jobs::{Job, JobClass, JobKind, NewJob, Task};
use hangar_api::machines::Side;
use hangar_api::refusal::RefusalCode;
use strum::VariantArray;
use tokio_postgres::types::Json as Jsonb;

use super::read;
use crate::access::Operator;
use crate::changes::Changed;
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::machines::{self, worker};
use crate::{Server, capture};

const WEEK_SECONDS: i64 = 7 * 24 * 60 * 60;

/// How the queue treats a kind of job.
struct Rules {
    /// More than one only if doing it twice is harmless.
    attempts: i64,
    /// How long it may stay queued.
    patience_seconds: i64,
    waits_for_offline_machine: bool,
    needs_checkout: bool,
}

fn rules(kind: JobKind) -> Rules {
    use JobKind::{
        Adopt, App, Assets, Backfill, Clean, CommitHook, Conversations, Describe, Disk, DropBranch,
        EditInstructions, Fetch, Handoff, HiddenWork, Hooks, Instructions, Open, Rescan, Rescue,
        Review, Run, Search, Secrets, Study, TryCheck, Video,
    };
    let needs_checkout =
        matches!(kind, Open | Clean | Rescue | EditInstructions | CommitHook | Review);
    let (attempts, patience_seconds, waits_for_offline_machine) = match kind {
        Rescan | Secrets | Disk | Assets | Instructions | Hooks | CommitHook | DropBranch => {
            (3, WEEK_SECONDS, true)
        }
        // A second attempt would write a second file.
        Rescue => (1, WEEK_SECONDS, true),
        // It may be what ended its worker.
        Run => (1, WEEK_SECONDS, true),
        // A second attempt could pay a second time.
        Describe | Review => (1, 24 * 60 * 60, true),
        // Its answer is kept, and it may wait days for its share of the calls.
        Study => (3, 2 * WEEK_SECONDS, true),
        Video => (1, 24 * 60 * 60, true),
        App => (1, 10 * 60, false),
        Fetch => (1, 20, false),
        Adopt => (3, 24 * 60 * 60, true),
        // A rescue is waiting for the answer.
        HiddenWork => (1, 10 * 60, false),
        // The owner agreed to a preview of how things stand now.
        Clean | EditInstructions | Backfill => (1, 60 * 60, false),
        // Someone is waiting. A window that opens hours later, when a laptop wakes, is a nuisance.
        Open | Search | TryCheck | Conversations | Handoff => (1, 60, false),
    };
    Rules { attempts, patience_seconds, waits_for_offline_machine, needs_checkout }
}

/// A job to be queued.
pub struct Order<'a> {
    pub task: &'a Task,
    pub machine_id: i64,
    pub checkout: Option<i64>,
    /// What a search or a check covers, if neither one checkout nor all the machine's.
    pub checkouts: Option<Vec<i64>>,
    pub is_automatic: bool,
}

impl<'t> Order<'t> {
    /// One that someone asked for, on one checkout or on the whole machine.
    pub fn new(task: &'t Task, machine_id: i64, checkout: Option<i64>) -> Self {
        Self { task, machine_id, checkout, checkouts: None, is_automatic: false }
    }

    fn columns<'a>(&'a self, task: &'a Jsonb<&Task>) -> [&'a dyn Param; 5] {
        [&self.machine_id, &self.checkout, &self.checkouts, task, &self.is_automatic]
    }
}

/// Queue a job
///
/// If the same job is already queued, that one is returned.
#[utoipa::path(post, path = "/api/jobs", tag = "jobs", security(("token" = ["operator"])),
    request_body = NewJob, responses((status = CREATED, body = Job)))]
pub async fn create_job(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<NewJob>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<Job>)> {
    let route = match wanted.task {
        Task::Run { .. } | Task::DropBranch { .. } => Some("/api/runs"),
        Task::Describe { .. } => Some("/api/projects/{slug}/descriptions"),
        Task::Study { .. } => Some("/api/studies"),
        Task::Video { .. } => Some("/api/projects/{slug}/videos"),
        _ => relaying_route(&wanted.task),
    };
    if let Some(route) = route {
        return Err(ApiError::invalid("task.kind", format!("it is asked for at {route}")));
    }
    let kind = kind_of(&wanted.task)?;
    if rules(kind).needs_checkout && wanted.checkout.is_none() {
        return Err(ApiError::invalid("checkout", format!("`{kind}` needs one")));
    }
    let mut db = server.database.connection().await?;
    if let Task::Backfill { range, .. } = &wanted.task {
        capture::check_backfill(&db, range).await?;
    }
    super::end_overdue(&server, &db).await?;
    let transaction = db.transaction().await?;
    let machine_id = target(&transaction, &wanted).await?;
    let id = enqueue(&transaction, &Order::new(&wanted.task, machine_id, wanted.checkout)).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, Extension(Changed::Machines), Json(read::load(&db, id).await?)))
}

/// Where a task is asked for whose question or answer is relayed, and is no part of its job.
fn relaying_route(task: &Task) -> Option<&'static str> {
    match task {
        Task::Search => Some("/api/inquiries"),
        Task::Fetch { .. } => Some("/api/videos"),
        Task::TryCheck => Some("/api/checks/trials"),
        Task::Conversations | Task::Handoff => Some("/api/handoff-requests"),
        _ => None,
    }
}

fn kind_of(task: &Task) -> ApiResult<JobKind> {
    task.kind().ok_or_else(|| {
        let known: Vec<&str> = JobKind::VARIANTS.iter().map(|kind| kind.into()).collect();
        ApiError::invalid("task.kind", format!("this server knows {}", known.join(", ")))
    })
}

/// Returns the job's id. A refusal leaves the transaction usable.
pub async fn enqueue(transaction: &Transaction<'_>, order: &Order<'_>) -> ApiResult<i64> {
    let kind = kind_of(order.task)?;
    let rules = rules(kind);
    check_worker(transaction, order.machine_id, kind, &rules).await?;

    let task = Jsonb(order.task);
    let twin = "
        SELECT id FROM jobs
        WHERE machine_id = $1 AND finished_at IS NULL AND state = 'queued'
          AND (checkout_id, checkout_ids, task, is_automatic) IS NOT DISTINCT FROM ($2, $3, $4, $5)
        LIMIT 1";
    // Those with a relayed question differ in what no job holds.
    if relaying_route(order.task).is_none()
        && let Some(row) = transaction.row(twin, &order.columns(&task)).await?
    {
        return Ok(row.try_get(0)?);
    }
    insert(transaction, order).await
}

/// Whatever the machine's state. Returns the job's id.
pub async fn insert(transaction: &Transaction<'_>, order: &Order<'_>) -> ApiResult<i64> {
    let (kind, task) = (kind_of(order.task)?, Jsonb(order.task));
    let rules = rules(kind);
    let forget = "
        DELETE FROM jobs WHERE machine_id = $1 AND kind <> 'run' AND NOT (kind = 'video' AND state = 'succeeded')
        AND finished_at < now() - CASE WHEN is_automatic THEN interval '1 hour' ELSE interval '14 days' END";
    transaction.run(forget, &[&order.machine_id]).await?;
    let insert = "
        INSERT INTO jobs (machine_id, checkout_id, checkout_ids, task, is_automatic, kind, max_attempts, expires_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, now() + $8 * interval '1 second') RETURNING id";
    let kind = kind.to_string();
    let terms: [&dyn Param; 3] = [&kind, &rules.attempts, &rules.patience_seconds];
    Ok(transaction.value(insert, &[&order.columns(&task)[..], &terms].concat()).await?)
}

/// The id of the machine that the job is for.
async fn target(db: &impl Sql, wanted: &NewJob) -> ApiResult<i64> {
    let named = match &wanted.machine {
        Some(name) => Some(machines::find(db, name).await?),
        None => None,
    };
    let Some(checkout) = wanted.checkout else {
        return named.ok_or_else(|| ApiError::invalid("machine", "give a machine or a checkout"));
    };
    let row = db.row("SELECT machine_id FROM checkouts WHERE id = $1", &[&checkout]).await?;
    let row = row.ok_or_else(|| {
        ApiError::new(
            RefusalCode::NotFound,
            format!("No checkout has the id {checkout}"),
            "A project's page lists its checkouts",
        )
    })?;
    let holder = row.try_get(0)?;
    if named.is_some_and(|named| named != holder) {
        return Err(ApiError::invalid("machine", "the checkout is on another one"));
    }
    Ok(holder)
}

/// A courtesy: the worker checks its classes again, and has the last word.
async fn check_worker(
    transaction: &Transaction<'_>,
    machine_id: i64,
    kind: JobKind,
    rules: &Rules,
) -> ApiResult<()> {
    // The lock keeps two requests from queueing twins, and a job from outliving a retirement.
    let query = format!("
        SELECT name, retired_at IS NOT NULL AS is_retired, $2 = ANY(kinds) AS knows_kind, model IS NOT NULL AS has_model, {}
        FROM machines LEFT JOIN workers ON machine_id = id WHERE id = $1 FOR NO KEY UPDATE OF machines", worker::columns());
    let row = transaction.row(&query, &[&machine_id, &kind.to_string()]).await?;
    let row = row.ok_or_else(|| ApiError::internal("a checkout's machine is gone"))?;
    let name: &str = row.try_get("name")?;
    let no_worker =
        |error: String, hint: &str| Err(ApiError::new(RefusalCode::NoWorker, error, hint));
    if row.try_get("is_retired")? {
        return no_worker(
            format!("`{name}` is retired"),
            "`hangar machines add` gives the line that joins it again",
        );
    }
    let Some(worker) = worker::read(&row)? else {
        return no_worker(
            format!("No worker has run on `{name}`"),
            "Run `hangar watch` there, or `hangar service install`",
        );
    };
    if !worker.compatible {
        return Err(worker::update_needed(name, &worker.version, worker.older));
    }
    if !row.try_get::<_, bool>("knows_kind")? {
        return Err(worker::update_needed(name, &worker.version, Some(Side::Worker)));
    }
    let class = kind.class();
    if class == JobClass::Model && !row.try_get::<_, bool>("has_model")? {
        return Err(no_model(name));
    }
    if !worker.classes.contains(&class) {
        let error = format!("`{name}` does not allow jobs of the class `{class}`");
        return Err(ApiError::new(
            RefusalCode::ClassBlocked,
            error,
            format!("Run `{}` there", class.allow_command()),
        ));
    }
    if !worker.online && !rules.waits_for_offline_machine {
        return no_worker(
            format!("`{name}` is offline"),
            "Wake it, or start its worker with `hangar watch`",
        );
    }
    Ok(())
}

pub fn no_model(machine: &str) -> ApiError {
    ApiError::new(
        RefusalCode::NoModel,
        format!("No model is connected on `{machine}`"),
        "Run `hangar ai connect PROVIDER` there. `hangar ai` lists the providers",
    )
}
