//! Deletes what has outlived its use. `docs/retention.md` has the rule of every table.

use std::time::Duration;

use deadpool_postgres::Object;

use crate::Server;
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;

const PAUSE: Duration = Duration::from_hours(1);
/// In each project: a hundred a day for seven years.
const JOURNAL_ENTRIES: i64 = 250_000;

const BY_AGE: &[&str] = &[
    "UPDATE offers SET body_hash = NULL WHERE body_hash IS NOT NULL AND at < now() - interval '30 days'",
    "DELETE FROM facts WHERE stored_at < now() - interval '90 days'",
    "DELETE FROM questions WHERE at < now() - CASE WHEN is_agreed IS NULL THEN interval '90 days' ELSE interval '1 year' END",
    "DELETE FROM critiques WHERE at < now() - CASE WHEN findings IS NULL THEN interval '14 days' ELSE interval '90 days' END",
    "DELETE FROM taste_observations WHERE stored_at < now() - interval '1 year' AND id NOT IN (SELECT unnest(citations) FROM criteria)",
    "DELETE FROM turns WHERE seen_at < now() - interval '90 days'",
    "UPDATE forgotten SET kept = NULL WHERE kind = 'session' AND kept IS NOT NULL AND at < now() - interval '90 days'",
    "DELETE FROM observations WHERE observed_at < now() - interval '90 days'
       AND NOT EXISTS (SELECT FROM latest_observations WHERE observation = observations.serial)
       AND NOT EXISTS (SELECT FROM incidents WHERE observation = observations.serial)",
    "DELETE FROM observations WHERE observed_at < now() - interval '1 year'
        AND NOT EXISTS (SELECT FROM latest_observations WHERE observation = observations.serial)
        AND NOT EXISTS (SELECT FROM checks WHERE (checks.id, checks.revision) = (check_id, check_revision))
        AND unit_id NOT IN (SELECT id FROM notes WHERE state = 'challenged')",
];

/// An offer or a fact that is being stored may be about to refer to these rows. Deliveries wait
/// meanwhile, so each step takes a bounded share.
const UNDER_THE_MEMORY_LOCK: &[&str] = &[
    "WITH old AS (
         DELETE FROM offers WHERE at < now() - interval '1 year'
            AND serial = ANY (array(SELECT serial FROM offers ORDER BY serial LIMIT 10000)) RETURNING serial)
     DELETE FROM offer_units WHERE offer IN (TABLE old)",
    "DELETE FROM offer_bodies WHERE NOT EXISTS (SELECT FROM offers WHERE body_hash = hash)",
    "DELETE FROM contexts WHERE id IN (
         SELECT id FROM contexts WHERE invoked_at < now() - interval '1 year'
            AND NOT EXISTS (SELECT FROM offers WHERE context_id = contexts.id) LIMIT 10000 FOR UPDATE SKIP LOCKED)",
    // One that was withdrawn stays, or it would be captured anew.
    "WITH old AS (
         DELETE FROM captured_sessions WHERE serial IN (SELECT serial FROM captured_sessions AS own WHERE last_at < now() - interval '1 year'
            AND NOT EXISTS (SELECT FROM facts WHERE session = own.serial)
            AND NOT EXISTS (SELECT FROM turns WHERE session = own.serial)
            AND NOT EXISTS (SELECT FROM credited_commits WHERE session = own.serial)
            AND NOT EXISTS (SELECT FROM taste_observations WHERE source = own.id)
            AND NOT EXISTS (SELECT FROM quotes WHERE source = own.id)
            AND NOT EXISTS (SELECT FROM forgotten WHERE id = own.id) LIMIT 200)
         RETURNING serial)
     DELETE FROM commit_claims WHERE session IN (TABLE old)",
];

/// Runs until the server stops.
pub async fn keep_up(server: Server) {
    loop {
        // The cause is logged, and the next round makes up for this one.
        prune(&server).await.ok();
        if !server.waiters.sleep(PAUSE).await {
            return;
        }
    }
}

async fn prune(server: &Server) -> ApiResult<()> {
    let mut db = server.database.connection().await?;
    for step in BY_AGE {
        db.run(step, &[]).await?;
    }
    let transaction = db.transaction().await?;
    transaction.lock(Lock::Memory).await?;
    for step in UNDER_THE_MEMORY_LOCK {
        transaction.run(step, &[]).await?;
    }
    transaction.commit().await?;
    shorten_journals(&db).await?;
    forget_unused_packages(&mut db).await
}

async fn shorten_journals(db: &impl Sql) -> ApiResult<()> {
    let delete_oldest = "
        WITH gone AS (DELETE FROM journal USING (
            SELECT project_id, (SELECT serial FROM journal WHERE project_id = long.project_id
                                ORDER BY serial DESC OFFSET $1 LIMIT 1) AS last_to_go
            FROM journal AS long GROUP BY project_id HAVING count(*) > $1) AS cut
        WHERE journal.project_id = cut.project_id AND serial <= last_to_go RETURNING session_id)
        UPDATE journal_sessions SET entries = entries - lost
        FROM (SELECT session_id, count(*) AS lost FROM gone GROUP BY 1) AS counted WHERE id = session_id";
    db.run(delete_oldest, &[&JOURNAL_ENTRIES]).await?;
    let delete_emptied = "
        DELETE FROM journal_sessions WHERE id IN (
            SELECT id FROM journal_sessions WHERE entries = 0 AND closed_at < now() - interval '1 year' LIMIT 100)";
    Ok(db.run(delete_emptied, &[]).await.map(drop)?)
}

/// Their versions go 30 days after the last look-up, so one that has none is long out of use.
async fn forget_unused_packages(db: &mut Object) -> ApiResult<()> {
    let transaction = db.transaction().await?;
    // Waiting would hold up every scan behind it.
    if !transaction.try_lock(Lock::Packages).await? {
        return Ok(());
    }
    let delete = "
        WITH unused AS (
            DELETE FROM packages
            WHERE NOT EXISTS (SELECT FROM package_uses WHERE package_id = id)
              AND NOT EXISTS (SELECT FROM package_versions WHERE package_id = id)
              AND NOT EXISTS (SELECT FROM runs WHERE package_id = id)
              AND NOT EXISTS (SELECT FROM releases WHERE package_id = id AND attempted_at > now() - interval '30 days')
              AND NOT EXISTS (SELECT FROM dependencies WHERE package_id = id)
            RETURNING id)
        DELETE FROM releases WHERE package_id IN (TABLE unused)";
    transaction.run(delete, &[]).await?;
    Ok(transaction.commit().await?)
}
