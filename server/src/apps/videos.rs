//! Asks a machine for a video, or to delete one. A video's id is its job's.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use deadpool_postgres::Object;
use hangar_api::apps::{AppAction, MachineApps, VIDEO_APP};
use hangar_api::descriptions::WritingLanguage;
use hangar_api::jobs::{Job, JobResult, Task};
use hangar_api::refusal::RefusalCode;
use hangar_api::videos::{MAX_BRIEF_CHARS, VideoOrder, VideoRequest, VideoUntil};
use hangar_api::worker::MAX_WAIT_SECONDS;
use hangar_catalog::loopback;
use tokio_postgres::types::Json as Jsonb;

use crate::access::Operator;
use crate::catalog::slugs;
use crate::catalog::stored::StoredProject;
use crate::changes::{self, Changed};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{OptionalBody, Path};
use crate::jobs::create::{Order, enqueue};
use crate::{Server, authorship, jobs, machines};

const MOST_WAITING: i64 = 10;

/// Make a video of a project
///
/// If the same one is queued or running, that job is returned. Unless the order has a `url`, the
/// machine runs the project's own install and start commands on a copy, without isolation.
#[utoipa::path(post, path = "/api/projects/{slug}/videos", tag = "apps", security(("token" = ["operator"])),
    params(("slug" = String, Path)), request_body = Option<VideoRequest>, responses((status = CREATED, body = Job)))]
pub async fn request_video(
    _: Operator,
    State(server): State<Server>,
    Path(slug): Path<String>,
    OptionalBody(wanted): OptionalBody<VideoRequest>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<Job>)> {
    let mut db = server.database.connection().await?;
    jobs::end_overdue(&server, &db).await?;
    let id = queue(&mut db, &slug, wanted, Reuse::Live).await?;
    Ok((StatusCode::CREATED, Extension(Changed::Machines), Json(jobs::read::load(&db, id).await?)))
}

/// Which job with the same order stands in for a new one.
#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    Live,
    /// Also one that succeeded in the last ten minutes, as an agent that repeats a call wants.
    Recent,
}

/// In one spelling, so that the same order is known as the same.
fn checked(mut order: VideoOrder) -> ApiResult<VideoOrder> {
    let fault = || {
        ApiError::invalid(
            "url",
            "it takes an address on the machine itself, such as http://localhost:3000",
        )
    };
    order.url =
        order.url.map(|it| loopback::page(&it).map(String::from).ok_or_else(fault)).transpose()?;
    let brief = order.creative_brief.filter(|it| !it.trim().is_empty());
    order.creative_brief =
        brief.map(|it| authorship::line("creative_brief", &it, MAX_BRIEF_CHARS)).transpose()?;
    let first = order.langs.first().copied().unwrap_or(WritingLanguage::En);
    let other =
        order.langs.iter().copied().find(|it| *it != first && order.until != VideoUntil::Preview);
    order.langs = [first].into_iter().chain(other).collect();
    order.format = order.format.or((order.until != VideoUntil::Final).then(<_>::default));
    Ok(order)
}

/// Returns the job's id.
pub async fn queue(
    connection: &mut Object,
    slug: &str,
    VideoRequest { order, machine }: VideoRequest,
    reuse: Reuse,
) -> ApiResult<i64> {
    let (task, db) = (Task::Video { order: checked(order)? }, connection.transaction().await?);
    let listed = slugs::find(&db, slug).await?;
    let (project, apps) = (
        StoredProject::load(&db, listed.project_id, Some(listed.live_checkout_id)).await?,
        super::by_machine(&db).await?,
    );
    let rank = |name: &str| {
        let is_ready = |it: &MachineApps| {
            it.apps.iter().any(|app| app.id == VIDEO_APP && app.next_step().is_none())
        };
        apps.iter()
            .find(|it| it.machine == name)
            .map_or((true, true), |it| (!is_ready(it), !it.online))
    };
    let present = project.checkouts.iter().filter(|it| it.missing_since.is_none());
    let present = present
        .filter(|it| machine.as_ref().is_none_or(|name| it.machine.eq_ignore_ascii_case(name)));
    let checkout = present.min_by_key(|it| rank(&it.machine)).ok_or_else(|| {
        ApiError::new(
            RefusalCode::Conflict,
            format!("`{slug}` has no folder there to film"),
            "`hangar show` lists a project's checkouts",
        )
    })?;
    let machine_id = machines::find(&db, &checkout.machine).await?;
    db.run("SELECT FROM machines WHERE id = $1 FOR NO KEY UPDATE", &[&machine_id]).await?;
    let same = "
        SELECT max(id) FROM jobs WHERE checkout_id = $1 AND task = $2 AND NOT is_cancelling
           AND (finished_at IS NULL OR ($3 AND state = 'succeeded' AND finished_at > now() - interval '10 minutes'))";
    if let Some(id) =
        db.value(same, &[&checkout.id, &Jsonb(&task), &(reuse == Reuse::Recent)]).await?
    {
        return Ok(id);
    }
    let waiting = "SELECT count(*) FROM jobs WHERE machine_id = $1 AND kind = 'video' AND finished_at IS NULL";
    if db.value::<i64>(waiting, &[&machine_id]).await? >= MOST_WAITING {
        let error = format!("{MOST_WAITING} videos wait on `{}`", checkout.machine);
        return Err(ApiError::new(RefusalCode::QueueFull, error, "Wait, or cancel some"));
    }
    let id = enqueue(&db, &Order::new(&task, machine_id, Some(checkout.id))).await?;
    db.commit().await?;
    Ok(id)
}

pub async fn find(db: &impl Sql, id: i64) -> ApiResult<Job> {
    Some(jobs::read::load(db, id).await?)
        .filter(|job| matches!(job.task, Task::Video { .. }))
        .ok_or_else(|| jobs::not_found(id))
}

/// Has `machine` do a quick job that no one lists, and waits for it. Returns its id.
pub async fn errand(server: &Server, machine: &str, task: Task) -> ApiResult<i64> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    let machine_id = machines::find(&db, machine).await?;
    let order = Order { is_automatic: true, ..Order::new(&task, machine_id, None) };
    let id = enqueue(&db, &order).await?;
    db.commit().await?;
    changes::announce(server, &connection, Changed::Machines).await?;
    drop(connection);
    let job = jobs::read::await_end(server, id, MAX_WAIT_SECONDS).await?;
    match (job.result, job.failure) {
        (Some(_), _) => Ok(id),
        (_, Some(failure)) => {
            Err(ApiError::new(RefusalCode::Conflict, failure.error, failure.hint))
        }
        _ => Err(ApiError::new(
            RefusalCode::NoWorker,
            format!("`{machine}` did not answer in time"),
            "Check that it is awake",
        )),
    }
}

/// Delete a video that has ended, and its files
///
/// Its machine must be online, unless it is retired or there is no file.
#[utoipa::path(delete, path = "/api/videos/{id}", tag = "apps", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = NO_CONTENT)))]
pub async fn delete_video(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<(StatusCode, Extension<Changed>)> {
    let db = server.database.connection().await?;
    let job = find(&db, id).await?;
    let is_in_service = super::by_machine(&db).await?.iter().any(|it| it.machine == job.machine);
    drop(db);
    if !job.state.is_finished() {
        return Err(ApiError::new(
            RefusalCode::Conflict,
            format!("Video {id} is still being made"),
            "Cancel it first",
        ));
    }
    if let Some(JobResult::Video { production }) = job.result
        && !production.cuts.is_empty()
        && is_in_service
    {
        let action = AppAction::Forget { production: production.id };
        errand(&server, &job.machine, Task::App { app: VIDEO_APP.to_owned(), action }).await?;
    }
    server.database.connection().await?.run("DELETE FROM jobs WHERE id = $1", &[&id]).await?;
    Ok((StatusCode::NO_CONTENT, Extension(Changed::Machines)))
}
