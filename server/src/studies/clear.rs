//! Whether a study may go ahead: when it is taken, when it pays, and when consent changes.

use deadpool_postgres::Object;
use hangar_api::consent::Grant;
use hangar_api::jobs::{JobFailureCode, JobState};
use hangar_api::refusal::RefusalCode;
use hangar_api::spend::{CallFamily, HeldJob};
use jiff::Timestamp;

use super::publish::{obstacle, publish};
use super::stored::{Delay, Study};
use crate::capture::Consents;
use crate::changes::{self, Changed};
use crate::database::sql::{Columns, Lock, Sql};
use crate::forgetting::Standing;
use crate::http::error::{ApiError, ApiResult};
use crate::jobs::create::no_model;
use crate::jobs::lease::IS_HELD;
use crate::machines::worker::CAN_CALL_MODEL;
use crate::spend::{Allowance, Settings};
use crate::{Server, audit, forgetting, jobs};

const MOST_CALLS: i64 = 3;
pub const NO_MODEL_MINUTES: i64 = 60;

const NEXT: &str = "
    SELECT (SELECT id FROM jobs
            WHERE machine_id = $1 AND finished_at IS NULL AND state = 'queued' AND kind = 'study' AND now() BETWEEN not_before AND expires_at
              AND NOT EXISTS (SELECT FROM jobs WHERE machine_id = $1 AND finished_at IS NULL AND state = 'running' AND kind = 'study')
            ORDER BY id LIMIT 1)";

/// The machine's next study that needs its worker. Those before it are put off, ended or published.
pub async fn clear_next(
    server: &Server,
    connection: &mut Object,
    machine_id: i64,
) -> ApiResult<Option<i64>> {
    while connection.value::<Option<i64>>(NEXT, &[&machine_id]).await?.is_some() {
        forgetting::standing(server, connection).await?;
        let db = connection.transaction().await?;
        db.lock(Lock::Memory).await?;
        let Some(id) = db.value(NEXT, &[&machine_id]).await? else { break };
        let study = Study::load(&db, id).await?;
        if study.is_void {
            study.end(&db, JobState::Cancelled, None).await?;
        } else if study.staged.is_some() {
            publish(&db, study).await?;
        } else if let Some(delay) = delay(&db, &study, machine_id).await? {
            study.put_off(&db, &delay, false).await?;
        } else {
            return Ok(Some(id));
        }
        db.commit().await?;
        audit::anchor_last(server, connection).await;
        changes::announce(server, connection, Changed::Everything).await?;
    }
    Ok(None)
}

async fn delay(db: &impl Sql, study: &Study, machine_id: i64) -> ApiResult<Option<Delay>> {
    // Its machine may have the answer, and needs no call to bring it.
    if study.is_in_doubt {
        return Ok(None);
    }
    if let Some(delay) = obstacle(db, study).await? {
        return Ok(Some(delay));
    }
    let unable = format!(
        "SELECT name FROM machines WHERE id = $1 AND NOT EXISTS (
             SELECT FROM workers WHERE machine_id = $1 AND {CAN_CALL_MODEL})"
    );
    if let Some(row) = db.row(&unable, &[&machine_id]).await? {
        return Ok(Some(Delay::of(
            JobFailureCode::NoModel,
            no_model(row.try_get(0)?),
            NO_MODEL_MINUTES,
        )));
    }
    let settings = Settings::load(db).await?;
    let allowance =
        Allowance::of(db, &settings, study.purpose.family(), study.share_scope()).await?;
    let until = settings.next_day_at()?;
    let over = allowance.admit(0).err();
    Ok(over.map(|refusal| Delay { until, ..Delay::of(JobFailureCode::CapReached, refusal, 0) }))
}

/// Counts a call against its study, as it is reserved. Returns the scope of its automatic share.
pub async fn charge(
    db: &impl Sql,
    machine_id: i64,
    job: HeldJob,
    family: CallFamily,
) -> ApiResult<Option<i64>> {
    let count = format!(
        "UPDATE studies SET calls = calls + 1, is_in_doubt = true
         WHERE job_id = $1 AND EXISTS (SELECT FROM jobs WHERE {IS_HELD} AND NOT is_cancelling) RETURNING calls"
    );
    let refused =
        |code, error: &str| Err(ApiError::new(code, error, "`hangar jobs` shows how it stands"));
    let Some(row) = db.row(&count, &[&job.id, &machine_id, &i64::from(job.attempt)]).await? else {
        return refused(
            RefusalCode::LeaseLost,
            "The study has been cancelled, or its lease has ended",
        );
    };
    let study = Study::load(db, job.id).await?;
    Standing::as_stored(db).await?.require_clear()?;
    if study.is_void {
        refused(RefusalCode::ConsentRequired, "What the study reads may no longer be read")
    } else if row.try_get::<_, i64>(0)? > MOST_CALLS {
        refused(RefusalCode::Conflict, "The study has had its three calls")
    } else if study.purpose.family() != family {
        Err(ApiError::invalid("family", format!("this study's is `{}`", study.purpose.family())))
    } else {
        Ok(study.share_scope())
    }
}

/// Lets the studies that were put off for this cause go ahead at once.
pub async fn wake(db: &impl Sql, machine_id: Option<i64>, cause: JobFailureCode) -> ApiResult<()> {
    let update = "
        UPDATE jobs SET not_before = now() WHERE finished_at IS NULL AND state = 'queued' AND kind = 'study'
           AND coalesce(machine_id = $1, true) AND failure->>'code' = $2";
    db.run(update, &[&machine_id, &cause.to_string()]).await?;
    Ok(())
}

/// Forgets the turns whose grant has ended, and voids each study that has lost some of what it reads.
pub async fn void_lapsed(db: &impl Sql) -> ApiResult<()> {
    let consents = Consents::load(db).await?;
    let periods = "
        SELECT agent, coalesce(merged_into, projects.id) AS home_id, purpose, since, array_agg(turns.serial) AS turns
        FROM turns JOIN captured_sessions AS own ON own.serial = turns.session JOIN projects ON projects.id = project_id
        GROUP BY 1, 2, 3, 4";
    for row in db.rows(periods, &[]).await? {
        let grant: Grant = row.word("purpose")?;
        let allowed = consents.allowed(row.word("agent")?, row.try_get("home_id")?);
        if allowed.periods.of_turns(grant) != Some(row.try_get::<_, Timestamp>("since")?) {
            db.run(
                "DELETE FROM turns WHERE serial = ANY ($1)",
                &[&row.try_get::<_, Vec<i64>>("turns")?],
            )
            .await?;
        }
    }
    // What else it held goes into another window, unless that was answered.
    let void = "
        WITH voided AS (
            UPDATE studies SET is_void = true, staged = NULL
            WHERE NOT is_void AND (cardinality(turns) > (SELECT count(*) FROM turns WHERE serial = ANY (studies.turns))
                                   OR EXISTS (SELECT FROM forgotten WHERE id = ANY (sources)))
            RETURNING job_id, purpose, turns, sources),
        unsummed AS (
            UPDATE taste_observations SET is_synthesised = false WHERE id IN (
                SELECT unnest(sources) FROM voided JOIN jobs ON jobs.id = job_id WHERE finished_at IS NULL)),
        freed AS (
            UPDATE turns SET is_taken = false WHERE serial IN (
                SELECT unnest(turns) FROM voided JOIN jobs ON id = job_id WHERE finished_at IS NULL AND purpose <> 'episodes'))
        SELECT array(SELECT job_id FROM voided)";
    jobs::cancel(db, &db.value(void, &[]).await?).await.map(drop)
}

/// What the owner does during a synthesis voids its answer. With `even_unsent`, so is one that
/// waits to be sent, or whose answer waits for room.
pub async fn void_syntheses(db: &impl Sql, even_unsent: bool) -> ApiResult<()> {
    let void = "
        WITH voided AS (
            UPDATE studies SET is_void = true, staged = NULL FROM jobs
            WHERE id = job_id AND purpose = 'synthesise' AND NOT is_void AND state <> 'succeeded' AND ($1 OR (attempts > 0 AND staged IS NULL))
            RETURNING job_id, sources),
        freed AS (UPDATE taste_observations SET is_synthesised = false WHERE id IN (SELECT unnest(sources) FROM voided))
        SELECT array(SELECT job_id FROM voided)";
    jobs::cancel(db, &db.value(void, &[&even_unsent]).await?).await.map(drop)
}
