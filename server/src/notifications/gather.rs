//! Looks for a channel's news, holds it while more may be coming, and then makes one message of it.

use std::time::Instant;

use deadpool_postgres::Transaction;
use hangar_api::notifications::{DeliveryKind, EventKind};
use serde_json::{Map, Value};

use super::events::{EVENTS, Event};
use super::report::Report;
use super::stored::StoredChannel;
use super::{outbox, spells};
use crate::changes::CATALOG_REVISION;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::machines::worker::IS_ONLINE;

/// The least time between two looks, and the most. Time alone makes news, as when a snooze ends.
const LOOK_SECONDS: (i64, i64) = (10, 300);
/// In a large catalog, looks are spaced so as to take this small a part of the time.
const REST_PER_LOOK: u32 = 50;
/// So many new projects at once are a first scan.
const FIRST_SCAN_PROJECTS: i64 = 5;

/// A condition on `channels`. While one message waits, later news gathers behind it.
pub fn is_due() -> String {
    format!("(
        NOT is_paused AND (look_by <= now() OR (look_after <= now() AND looked_revision <> {CATALOG_REVISION}))
        AND NOT EXISTS (SELECT FROM deliveries WHERE channel_id = channels.id AND finished_at IS NULL
                                                 AND deliveries.kind IN ('summary', 'news')))")
}

/// Returns whether a message was queued.
pub async fn look(transaction: &Transaction<'_>, channel: &StoredChannel) -> ApiResult<bool> {
    let (id, began) = (channel.shown.id, Instant::now());
    // Compiling these queries would take longer than running them.
    transaction.run("SET LOCAL jit = off", &[]).await?;
    let revision: i64 = transaction.value(&format!("SELECT {CATALOG_REVISION}"), &[]).await?;
    if channel.takes(EventKind::Unbacked) {
        spells::follow(transaction).await?;
    }
    let mut with_news = Vec::new();
    let mut held = 0;
    for event in EVENTS.into_iter().filter(|event| channel.takes(event.kind)) {
        let untold = event.count_untold(transaction, id).await?;
        with_news.extend((untold > 0).then_some(event));
        held += untold;
    }
    let mut is_queued = false;
    if held > 0
        && let Some(kind) = hold(transaction, id, held).await?
    {
        is_queued = queue(transaction, channel, kind, &with_news).await?;
        held = 0;
    }

    let (least, most) = LOOK_SECONDS;
    let rest = (began.elapsed() * REST_PER_LOOK).as_secs().cast_signed().clamp(least, most);
    let note = "
        UPDATE channels SET looked_revision = $2, look_after = now() + $3 * interval '1 second',
            look_by = now() + $4 * interval '1 second', held = $5, is_new = is_new AND $5 > 0,
            held_since = CASE WHEN $5 > 0 THEN held_since END
        WHERE id = $1";
    let latest = if held > 0 { rest } else { most };
    transaction.run(note, &[&id, &revision, &rest, &latest, &held]).await?;
    Ok(is_queued)
}

/// Notes how much news there is. Returns the kind of its message, once it has waited enough.
///
/// That is when none has come for 30 seconds and no scan, look-up or check for keys is under way,
/// or else after 5 minutes; a summary waits for up to 30.
async fn hold(
    transaction: &Transaction<'_>,
    id: i64,
    held: i64,
) -> ApiResult<Option<DeliveryKind>> {
    let query = format!("
        WITH channel AS (
            UPDATE channels SET held_since = coalesce(held_since, now()),
                                held_grew_at = CASE WHEN $2 > held THEN now() ELSE held_grew_at END
            WHERE id = $1 RETURNING is_new, held_since, held_grew_at
        ), state AS (
            SELECT held_since,
                   is_new OR (SELECT count(*) >= {FIRST_SCAN_PROJECTS} FROM projects
                              WHERE created_at > held_since - interval '15 minutes') AS is_summary,
                   (is_new OR held_grew_at < now() - interval '30 seconds')
                   AND NOT EXISTS (SELECT FROM projects WHERE created_at > now() - interval '30 seconds')
                   AND NOT EXISTS (SELECT FROM enrichment WHERE lease_expires_at > now())
                   AND NOT EXISTS (SELECT FROM listings WHERE dependencies_hash <> looked_up_hash)
                   AND NOT EXISTS (SELECT FROM workers WHERE {IS_ONLINE} AND (
                       watcher->>'state' = 'catching_up'
                       OR EXISTS (SELECT FROM jobs WHERE machine_id = workers.machine_id
                                                     AND finished_at IS NULL AND is_automatic))) AS is_quiet
            FROM channel)
        SELECT is_summary FROM state
        WHERE is_quiet OR held_since < now() - CASE WHEN is_summary THEN 30 ELSE 5 END * interval '1 minute'");
    let Some(row) = transaction.row(&query, &[&id, &held]).await? else { return Ok(None) };
    Ok(Some(if row.try_get(0)? { DeliveryKind::Summary } else { DeliveryKind::News }))
}

async fn queue(
    transaction: &Transaction<'_>,
    channel: &StoredChannel,
    kind: DeliveryKind,
    events: &[&Event],
) -> ApiResult<bool> {
    let delivery_id = outbox::next_id(transaction).await?;
    let mut parts = Map::new();
    for event in events {
        if let Some(part) = event.tell(transaction, channel.shown.id, delivery_id).await? {
            parts.insert(event.part.to_owned(), part);
        }
    }
    // It may all have been dismissed since it was counted.
    if parts.is_empty() {
        return Ok(false);
    }
    let report: Report =
        serde_json::from_value(Value::Object(parts)).map_err(ApiError::internal)?;
    outbox::add(transaction, delivery_id, channel, kind, &report).await?;
    Ok(true)
}
