//! Queues the studies that no one asked for, once their time has come.

use deadpool_postgres::{Object, Transaction};
use hangar_api::studies::StudyPurpose;

use super::windows::{self, TURNS, WINDOW_TURNS};
use crate::authorship::Family;
use crate::changes::{self, Changed};
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;
use crate::machines::worker::CAN_CALL_MODEL;
use crate::twin::questions::{self, UNQUEUED};
use crate::{Server, notes};

const OPEN: &str = "jobs JOIN studies ON job_id = jobs.id WHERE finished_at IS NULL";

/// A project has one of each kind open at a time, so that its turns gather while that waits.
async fn due_projects(
    db: &impl Sql,
    machine_id: i64,
    purpose: StudyPurpose,
) -> ApiResult<Vec<i64>> {
    let due = format!(
        "SELECT array(
             SELECT home.id FROM {TURNS} WHERE own.machine_id = $1 AND purpose = $2 AND NOT is_taken
               AND NOT EXISTS (SELECT FROM {OPEN} AND machine_id = $1 AND studies.purpose = $3 AND project_id = home.id)
             GROUP BY home.id
             HAVING max(own.last_at) < now() - interval '30 minutes' OR min(seen_at) < now() - interval '4 hours'
                 OR sum(chars) >= 96 * 1024 OR ($3 = 'observe' AND count(*) >= {WINDOW_TURNS}))"
    );
    Ok(db.value(&due, &[&machine_id, &purpose.grant().to_string(), &purpose.to_string()]).await?)
}

/// A synthesis waits for the reading that is under way, whose observations it would miss.
async fn due_topic(db: &impl Sql) -> ApiResult<Option<windows::Window>> {
    let may_be = format!(
        "SELECT EXISTS (SELECT FROM taste_observations WHERE NOT is_synthesised AND NOT is_withdrawn) AND NOT EXISTS (
             SELECT FROM {OPEN} AND (purpose = 'synthesise' OR (purpose = 'observe' AND not_before <= now()
                 AND created_at > now() - interval '1 hour')))"
    );
    let topics =
        if db.value(&may_be, &[]).await? { windows::topics(db).await? } else { Vec::new() };
    Ok(topics.into_iter().find(|it| it.1).map(|it| it.0))
}

/// Each worker's wait for a job begins with this.
pub async fn open_due_windows(
    server: &Server,
    connection: &mut Object,
    machine_id: i64,
) -> ApiResult<()> {
    let has_model =
        format!("SELECT EXISTS (SELECT FROM workers WHERE machine_id = $1 AND {CAN_CALL_MODEL})");
    let reads: bool = connection.value(&has_model, &[&machine_id]).await?;
    let mut is_due = reads
        && (connection.value(&format!("SELECT EXISTS (SELECT FROM {UNQUEUED})"), &[]).await?
            || due_topic(connection).await?.is_some());
    for purpose in [StudyPurpose::Extract, StudyPurpose::Observe] {
        is_due |= !due_projects(connection, machine_id, purpose).await?.is_empty();
    }
    if !is_due {
        return Ok(());
    }
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let has_opened = open_turns(&db, machine_id).await?;
    if reads {
        questions::queue_undrafted(&db).await?;
        if let Some(topic) = due_topic(&db).await? {
            topic.queue(&db, StudyPurpose::Synthesise, machine_id, true).await?;
        }
    }
    db.commit().await?;
    changes::announce(
        server,
        connection,
        if has_opened || reads { Changed::Machines } else { Changed::Nothing },
    )
    .await
}

async fn open_turns(db: &Transaction<'_>, machine_id: i64) -> ApiResult<bool> {
    let mut has_opened = false;
    for purpose in [StudyPurpose::Extract, StudyPurpose::Observe] {
        for project_id in due_projects(db, machine_id, purpose).await? {
            if purpose.proposes()
                && notes::queue_room(db, Some(&Family::of(db, project_id).await?)).await? == 0
            {
                continue;
            }
            let windows =
                windows::unread(db, purpose, (Some(project_id), Some(machine_id))).await?;
            if let Some(oldest) = windows.into_iter().next() {
                oldest.queue(db, purpose, machine_id, true).await?;
                has_opened = true;
            }
        }
    }
    Ok(has_opened)
}
