//! Hands a worker its next job, with all that it needs to do it.

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::jobs::Task;
use hangar_api::worker::{Assignment, Claim, Claimed};

use super::end_overdue;
use super::lease::LEASE_SECONDS;
use crate::access::OwnMachine;
use crate::changes::{self, Changed};
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Body;
use crate::machines::worker::{self, IS_ONLINE};
use crate::{Server, adoption, descriptions, forgetting, inquiries, secrets, studies};

/// Take the machine's next job
///
/// Waits for one if asked to. The reply comes early if the excluded paths or the marks change.
#[utoipa::path(post, path = "/api/worker/claim", tag = "worker", security(("token" = ["machine"])),
    request_body = Claim, responses((status = OK, body = Claimed)))]
pub async fn claim_job(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(claim): Body<Claim>,
) -> ApiResult<(Extension<Changed>, Json<Claimed>)> {
    let mut wait = server.waiters.wait(claim.wait_seconds);
    let excluded_at_first = {
        let mut db = server.database.connection().await?;
        note_contact(&server, &db, &machine).await?;
        secrets::recheck(&server, &mut db, machine.id).await?;
        studies::open_due_windows(&server, &mut db, machine.id).await?;
        worker::excluded_paths(&db, machine.id).await?
    };
    loop {
        let mut db = server.database.connection().await?;
        end_overdue(&server, &db).await?;
        let excluded = worker::excluded_paths(&db, machine.id).await?;
        let marks = Some(forgetting::marks(&db).await?);
        let study = studies::clear_next(&server, &mut db, machine.id).await?;
        let job = take(&db, &machine, study).await?;
        drop(db);
        let has_news =
            excluded != excluded_at_first || (claim.marks.is_some() && claim.marks != marks);
        if job.is_some() || has_news || !wait.next().await {
            let changed = if job.is_some() { Changed::Machines } else { Changed::Nothing };
            return Ok((Extension(changed), Json(Claimed { job, excluded, marks })));
        }
    }
}

/// Keeps the machine online, unless its release cannot take our jobs.
async fn note_contact(server: &Server, db: &impl Sql, machine: &OwnMachine) -> ApiResult<()> {
    let query = format!("SELECT {} FROM workers WHERE machine_id = $1", worker::columns());
    let row = db.row(&query, &[&machine.id]).await?;
    let Some(known) = row.map(|row| worker::read(&row)).transpose()?.flatten() else {
        return Ok(());
    };
    let touch =
        format!("UPDATE workers SET seen_at = now() WHERE machine_id = $1 RETURNING {IS_ONLINE}");
    if db.value::<bool>(&touch, &[&machine.id]).await? != known.online {
        changes::announce(server, db, Changed::Machines).await?;
    }
    if !known.compatible {
        return Err(worker::update_needed(&machine.name, &known.version, known.older));
    }
    Ok(())
}

/// Of the studies, it takes only the one that has been cleared.
async fn take(
    db: &impl Sql,
    machine: &OwnMachine,
    study: Option<i64>,
) -> ApiResult<Option<Assignment>> {
    // The token is checked again, since it may have been revoked during the wait.
    let statement = format!("
        UPDATE jobs SET state = 'running', attempts = attempts + 1, started_at = now(), failure = NULL,
                        lease_expires_at = now() + interval '{LEASE_SECONDS} seconds'
        WHERE id = (SELECT id FROM jobs
                    WHERE machine_id = $1 AND finished_at IS NULL AND state = 'queued' AND now() BETWEEN not_before AND expires_at
                      AND (kind <> 'study' OR id = $3) AND NOT (kind IN ('run', 'describe', 'study', 'video', 'app') AND kind IN (
                          SELECT kind FROM jobs WHERE machine_id = $1 AND finished_at IS NULL AND state = 'running'))
                    ORDER BY is_automatic, id LIMIT 1 FOR UPDATE SKIP LOCKED)
          AND EXISTS (SELECT FROM tokens WHERE id = $2 AND revoked_at IS NULL)
        RETURNING id, task, attempts, (SELECT path FROM checkouts WHERE id = checkout_id)");
    let Some(row) = db.row(&statement, &[&machine.id, &machine.token_id, &study]).await? else {
        return Ok(None);
    };
    let (id, task) = (row.try_get("id")?, row.json("task")?);
    let (checkouts, search) = match task {
        Task::Adopt { .. } => (adoption::checkouts(db, id).await?, None),
        _ => inquiries::brief(db, id, &task).await?,
    };
    let study = match task {
        Task::Study { .. } => Some(studies::brief(db, id).await?),
        _ => None,
    };
    let check = match task {
        Task::TryCheck => inquiries::relay::take(db, id).await?,
        _ => None,
    };
    let handoff = match task {
        Task::Conversations | Task::Handoff => inquiries::relay::take(db, id).await?,
        _ => None,
    };
    let dossier = match &task {
        Task::Describe { project, language, .. } => {
            descriptions::dossier(db, project, *language).await?
        }
        _ => None,
    };
    Ok(Some(Assignment {
        id,
        task,
        path: row.try_get("path")?,
        attempt: row.count("attempts")?,
        lease_seconds: LEASE_SECONDS,
        checkouts,
        search,
        check,
        handoff,
        dossier,
        study,
    }))
}
