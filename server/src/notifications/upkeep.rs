//! Notes when no server was running, and prunes what has grown old.

use deadpool_postgres::Transaction;

use super::events::EVENTS;
use super::spells;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// A condition on `notifier`.
pub const IS_DUE: &str = "awake_at < now() - interval '1 minute'";

/// The caller has locked `notifier`. This comes before any look, which must know of a sleep that has just ended.
pub async fn run(transaction: &Transaction<'_>) -> ApiResult<()> {
    let wake = format!(
        "
        WITH slept AS (INSERT INTO downtimes SELECT awake_at, now() FROM notifier
                       WHERE awake_at < now() - interval '5 minutes' ON CONFLICT DO NOTHING)
        UPDATE notifier SET awake_at = now() WHERE {IS_DUE}"
    );
    if transaction.run(&wake, &[]).await? == 0 {
        return Ok(());
    }
    // A channel that is paused, or takes other events, makes no look that would do this.
    if transaction.value("SELECT EXISTS (SELECT FROM channels)", &[]).await? {
        spells::follow(transaction).await?;
    }
    let is_time =
        "UPDATE notifier SET pruned_at = now() WHERE pruned_at < now() - interval '1 day'";
    if transaction.run(is_time, &[]).await? > 0 {
        prune(transaction).await?;
    }
    Ok(())
}

async fn prune(transaction: &Transaction<'_>) -> ApiResult<()> {
    // What comes and goes with a change of branch is not news each time, so it is remembered for a while.
    for event in EVENTS {
        let Some(is_true) = event.is_still_true else { continue };
        let kind = event.kind;
        let steps = [
            format!(
                "UPDATE notices SET absent_since = now() WHERE event = '{kind}' AND absent_since IS NULL AND NOT {is_true}"
            ),
            format!(
                "UPDATE notices SET absent_since = NULL WHERE event = '{kind}' AND absent_since IS NOT NULL AND {is_true}"
            ),
        ];
        for step in steps {
            transaction.run(&step, &[]).await?;
        }
    }
    let steps = [
        "DELETE FROM notices WHERE absent_since < now() - interval '90 days'",
        "DELETE FROM snoozes WHERE until < now() - interval '90 days'",
        "DELETE FROM downtimes WHERE ended_at < now() - interval '2 years'
         OR ended_at < (SELECT least(min(seen_at), now() - interval '1 day') FROM workers WHERE NOT is_stopped)",
    ];
    for step in steps {
        transaction.run(step, &[]).await?;
    }
    Ok(())
}
