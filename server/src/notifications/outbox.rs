//! Messages that wait to be sent. A replica takes one under a lease, and holds no connection while it sends.

use std::time::Duration;

use hangar_api::notifications::{DeliveryKind, DeliveryState};
use tokio_postgres::types::Json;

use super::report::{REPORT_FORMAT, Report};
use super::send::{self, Failure, Outgoing};
use super::stored::StoredChannel;
use super::wording;
use crate::Server;
use crate::access::{is_loopback, random_bytes};
use crate::changes::{self, Changed};
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;

/// Well over the longest that sending and noting the outcome take.
const LEASE: &str = "interval '3 minutes'";
/// The waits after the first attempts. The last one repeats.
const BACKOFF_SECONDS: [u64; 6] = [15, 60, 300, 900, 1800, 3600];
/// About a day of trying.
const MOST_ATTEMPTS: u32 = 30;
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);
const DELIVERIES_KEPT: i64 = 200;

/// A channel's messages leave one at a time and in order, so that a `Retry-After` holds for them all.
pub fn is_due() -> String {
    format!("
        finished_at IS NULL AND due_at <= now() AND report_format <= {REPORT_FORMAT}
        AND channel_id IN (SELECT id FROM channels WHERE NOT is_paused)
        AND NOT EXISTS (SELECT FROM deliveries AS earlier
                        WHERE earlier.channel_id = deliveries.channel_id AND earlier.id < deliveries.id
                          AND earlier.finished_at IS NULL AND earlier.kind <> 'test')")
}

/// A message under this replica's lease.
pub struct Taken {
    id: i64,
    attempt: u32,
    outgoing: Outgoing,
}

pub async fn next_id(db: &impl Sql) -> ApiResult<i64> {
    Ok(db.value("SELECT nextval(pg_get_serial_sequence('deliveries', 'id'))", &[]).await?)
}

pub async fn add(
    db: &impl Sql,
    id: i64,
    channel: &StoredChannel,
    kind: DeliveryKind,
    report: &Report,
) -> ApiResult<()> {
    let message_id = format!("msg_{:032x}", u128::from_be_bytes(random_bytes::<16>()?));
    let (channel_id, title) =
        (channel.shown.id, wording::title(kind, report, channel.shown.language));
    let insert = format!(
        "
        INSERT INTO deliveries (id, channel_id, message_id, kind, title, report, report_format)
        VALUES ($1, $2, $3, $4, $5, $6, {REPORT_FORMAT})"
    );
    db.run(&insert, &[&id, &channel_id, &message_id, &kind.to_string(), &title, &Json(report)])
        .await?;
    let prune = "
        DELETE FROM deliveries WHERE channel_id = $1 AND finished_at IS NOT NULL
        AND id <= (SELECT id FROM deliveries WHERE channel_id = $1 ORDER BY id DESC OFFSET $2 LIMIT 1)";
    db.run(prune, &[&channel_id, &DELIVERIES_KEPT]).await?;
    Ok(())
}

/// Takes the message with this id, or else one that is due. One whose lease has ended is due again.
pub async fn take(db: &impl Sql, server: &Server, id: Option<i64>) -> ApiResult<Option<Taken>> {
    let wanted = if id.is_some() { "id = $1".to_owned() } else { is_due() };
    let take = format!("
        UPDATE deliveries SET state = 'sending', attempts = attempts + 1, due_at = now() + {LEASE}
        FROM channels
        WHERE channels.id = channel_id
          AND deliveries.id = (SELECT id FROM deliveries WHERE {wanted} ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
        RETURNING channels.*, deliveries.id AS delivery_id, deliveries.kind AS delivery_kind,
                  deliveries.created_at AS reported_at, message_id, attempts, report,
                  (SELECT first_signin_origin FROM installation) AS origin");
    let Some(row) = db.row(&take, &[&id]).await? else { return Ok(None) };
    // A link to localhost would lead nowhere from the phone that reads it.
    let origin = row.try_get::<_, Option<&str>>("origin")?.filter(|origin| !is_loopback(origin));
    let outgoing = Outgoing {
        message_id: row.try_get("message_id")?,
        kind: row.word("delivery_kind")?,
        report: row.json("report")?,
        reported_at: row.try_get("reported_at")?,
        site: server
            .public_url
            .as_deref()
            .or(origin)
            .map(|url| url.trim_end_matches('/').to_owned()),
        channel: StoredChannel::read(&row)?,
    };
    Ok(Some(Taken { id: row.try_get("delivery_id")?, attempt: row.count("attempts")?, outgoing }))
}

/// Sends a message, and notes what became of it.
pub async fn attempt(server: Server, taken: Taken) {
    let failure = send::send(&taken.outgoing).await.err();
    if let Some(failure) = &failure
        && (taken.attempt == 1 || retry_in(&taken, failure).is_none())
    {
        let channel = &taken.outgoing.channel.shown.name;
        tracing::warn!(
            "a message to the channel `{channel}` was not sent: {}",
            failure.shown.error
        );
    }
    // An outcome that is not noted would be sent again, so a short outage is waited out.
    for pause in [0, 2, 10, 30] {
        tokio::time::sleep(Duration::from_secs(pause)).await;
        if settle(&server, &taken, failure.as_ref()).await.is_ok() {
            return;
        }
    }
}

/// None once it is given up.
fn retry_in(taken: &Taken, failure: &Failure) -> Option<Duration> {
    let is_retried = failure.may_pass
        && taken.attempt < MOST_ATTEMPTS
        && taken.outgoing.kind != DeliveryKind::Test;
    let step = (taken.attempt as usize).clamp(1, BACKOFF_SECONDS.len()) - 1;
    let asked = failure.retry_after.unwrap_or_default().min(LONGEST_RETRY_AFTER);
    is_retried.then(|| asked.max(Duration::from_secs(BACKOFF_SECONDS[step])))
}

async fn settle(server: &Server, taken: &Taken, failure: Option<&Failure>) -> ApiResult<()> {
    let wait = failure.and_then(|failure| retry_in(taken, failure));
    let state = match (failure, wait) {
        (None, _) => DeliveryState::Sent,
        (_, Some(_)) => DeliveryState::Waiting,
        _ => DeliveryState::Failed,
    };
    let channel_id = taken.outgoing.channel.shown.id;
    let mut db = server.database.connection().await?;
    let transaction = db.transaction().await?;
    // The channel before its deliveries and notices, as everywhere.
    transaction
        .rows("SELECT FROM channels WHERE id = $1 FOR NO KEY UPDATE", &[&channel_id])
        .await?;
    // That it arrived is worth noting even after the lease has passed on.
    let note = "
        UPDATE deliveries SET state = $3, failure = $4, due_at = now() + $5 * interval '1 second',
                              finished_at = CASE WHEN $3 <> 'waiting' THEN now() END
        WHERE id = $1 AND finished_at IS NULL AND (attempts = $2 OR $3 = 'sent')";
    let (attempt, shown) = (i64::from(taken.attempt), failure.map(|failure| Json(&failure.shown)));
    let seconds = wait.unwrap_or_default().as_secs().cast_signed();
    let is_noted =
        transaction.run(note, &[&taken.id, &attempt, &state.to_string(), &shown, &seconds]).await?
            > 0;
    match state {
        DeliveryState::Sent if is_noted => try_again(&transaction, channel_id).await?,
        DeliveryState::Failed if is_noted => {
            let lose =
                "UPDATE notices SET is_lost = true WHERE channel_id = $1 AND delivery_id = $2";
            transaction.run(lose, &[&channel_id, &taken.id]).await?;
        }
        _ => {}
    }
    transaction.commit().await?;
    changes::announce(server, &db, Changed::Machines).await
}

/// For a channel that works, or may now: hastens what waits, and has what was lost told anew.
pub async fn try_again(db: &impl Sql, channel_id: i64) -> ApiResult<()> {
    let steps = [
        "UPDATE deliveries SET due_at = now() WHERE channel_id = $1 AND finished_at IS NULL AND state = 'waiting'",
        "WITH lost AS (DELETE FROM notices WHERE channel_id = $1 AND is_lost RETURNING 1)
         UPDATE channels SET look_by = now() WHERE id = $1 AND EXISTS (SELECT FROM lost)",
    ];
    for step in steps {
        db.run(step, &[&channel_id]).await?;
    }
    Ok(())
}
