//! The daily brief. Each channel has its own start for it, so that nobody's visit mark moves.

use deadpool_postgres::Transaction;
use hangar_api::notifications::{DeliveryKind, EventKind};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::outbox;
use super::report::Report;
use super::stored::StoredChannel;
use crate::brief;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// A condition on `channels`. While one brief waits, the next grows to cover the days between.
pub const IS_DUE: &str = "(
    brief_due_at <= now() AND NOT EXISTS (
        SELECT FROM deliveries WHERE channel_id = channels.id AND finished_at IS NULL AND deliveries.kind = 'brief'))";

/// UTC needs no database of zones, which a small image may lack.
pub fn zone(name: &str) -> Option<TimeZone> {
    if name.eq_ignore_ascii_case("UTC") { Some(TimeZone::UTC) } else { TimeZone::get(name).ok() }
}

/// The hour and the zone, if the channel is to get a brief.
fn schedule(channel: &StoredChannel) -> Option<(u32, &str)> {
    let shown = &channel.shown;
    (channel.takes(EventKind::Brief) && !shown.paused)
        .then_some((shown.brief_hour, &shown.time_zone))
}

/// An hour that a change of the clocks skips comes just after it, and one that it repeats comes once.
fn next_after(now: Timestamp, (hour, zone_name): (u32, &str)) -> Option<Timestamp> {
    let zone = zone(zone_name).unwrap_or(TimeZone::UTC);
    let (today, hour) = (now.to_zoned_datetime(zone.clone()).date(), i8::try_from(hour).ok()?);
    [today, today.tomorrow().ok()?]
        .into_iter()
        .filter_map(|day| day.at(hour, 0, 0, 0).to_zoned_datetime(zone.clone()).ok())
        .map(|at| at.timestamp())
        .find(|at| *at > now)
}

/// The database's clock decides what is due, so it also says what comes next.
async fn next_due(db: &impl Sql, channel: &StoredChannel) -> ApiResult<Option<Timestamp>> {
    let now = db.value("SELECT now()", &[]).await?;
    Ok(schedule(channel).and_then(|schedule| next_after(now, schedule)))
}

pub async fn reschedule(
    db: &impl Sql,
    channel: &StoredChannel,
    before: Option<&StoredChannel>,
) -> ApiResult<()> {
    if before.and_then(schedule) != schedule(channel) {
        let update = "
            UPDATE channels SET brief_due_at = $2, brief_since = CASE WHEN brief_due_at IS NULL
                THEN greatest(brief_since, $2 - interval '24 hours') ELSE brief_since END
            WHERE id = $1";
        db.run(update, &[&channel.shown.id, &next_due(db, channel).await?]).await?;
    }
    Ok(())
}

/// Returns whether there was anything to say.
pub async fn queue(transaction: &Transaction<'_>, channel: &StoredChannel) -> ApiResult<bool> {
    let id = channel.shown.id;
    let since = transaction.value("SELECT brief_since FROM channels WHERE id = $1", &[&id]).await?;
    let brief = brief::since(transaction, since).await?;
    let advance = "UPDATE channels SET brief_since = now(), brief_due_at = $2 WHERE id = $1";
    transaction.run(advance, &[&id, &next_due(transaction, channel).await?]).await?;
    if brief.commits == 0 && brief.joined_total == 0 {
        return Ok(false);
    }
    let report = Report { brief: Some(brief.into()), ..Report::default() };
    let delivery_id = outbox::next_id(transaction).await?;
    outbox::add(transaction, delivery_id, channel, DeliveryKind::Brief, &report).await?;
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_brief_comes_once_a_day_when_the_clocks_change() {
        for (now, hour, next) in [
            ("2026-01-10T06:59:00Z", 8, "2026-01-10T07:00:00Z"),
            ("2026-01-10T07:00:00Z", 8, "2026-01-11T07:00:00Z"),
            ("2026-03-28T07:00:00Z", 8, "2026-03-29T06:00:00Z"),
            ("2026-03-28T12:00:00Z", 2, "2026-03-29T01:00:00Z"),
            ("2026-10-25T00:00:00Z", 2, "2026-10-26T01:00:00Z"),
        ] {
            let found = next_after(now.parse().unwrap(), (hour, "Europe/Madrid"));
            assert_eq!(found.unwrap().to_string(), next, "after {now}");
        }
    }
}
