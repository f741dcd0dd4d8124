//! The kinds of news. A new one is a row here, a part of the `Report` and its `wording`.
//!
//! News is what is true now, less what the channel's `notices` say that it was told. Nothing is
//! recorded as it happens, so a crash, a pause or a second replica can neither lose nor repeat any.

mod advisories;
mod proposals;
mod secrets;
mod silence;
mod unbacked;
mod updates;

use hangar_api::notifications::EventKind;
use serde_json::Value;

use super::report::MOST_ITEMS;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

pub const EVENTS: [&Event; 6] = [
    &secrets::EVENT,
    &advisories::EVENT,
    &unbacked::EVENT,
    &silence::EVENT,
    &proposals::EVENT,
    &updates::EVENT,
];

/// In its SQL, `$1` is the channel's id.
pub struct Event {
    pub kind: EventKind,
    /// Its field in the `Report`.
    pub part: &'static str,
    /// Which of its `notices` no longer count, so that the same thing is news again.
    is_void: Option<&'static str>,
    /// Which of its `notices` are worth keeping. Without it, `is_void` ends them all in time.
    pub is_still_true: Option<&'static str>,
    /// What the channel has yet to hear, with the `checkout_id`, `subject` and `ids` of a notice.
    untold: fn() -> String,
    /// From `untold`, each `item` of the report and its `place`, from 1.
    items: &'static str,
}

impl Event {
    pub async fn count_untold(&self, db: &impl Sql, channel_id: i64) -> ApiResult<i64> {
        if let Some(is_void) = self.is_void {
            let forget = format!(
                "DELETE FROM notices WHERE channel_id = $1 AND event = '{}' AND ({is_void})",
                self.kind
            );
            db.run(&forget, &[&channel_id]).await?;
        }
        let count = format!("SELECT count(*) FROM ({}) AS untold", (self.untold)());
        Ok(db.value(&count, &[&channel_id]).await?)
    }

    /// Its part of a report. One statement reads it and notes it as told, so that the two agree.
    pub async fn tell(
        &self,
        db: &impl Sql,
        channel_id: i64,
        delivery_id: i64,
    ) -> ApiResult<Option<Value>> {
        let (kind, untold, items) = (self.kind, (self.untold)(), self.items);
        let tell = format!("
            WITH untold AS MATERIALIZED ({untold}), noted AS (
                INSERT INTO notices (channel_id, event, checkout_id, subject, ids, delivery_id)
                SELECT DISTINCT $1, '{kind}', checkout_id, subject, ids, $2 FROM untold)
            SELECT jsonb_build_object('total', count(*),
                                      'items', jsonb_agg(item ORDER BY place) FILTER (WHERE place <= {MOST_ITEMS}))
            FROM ({items}) AS items HAVING count(*) > 0");
        Ok(db
            .row(&tell, &[&channel_id, &delivery_id])
            .await?
            .map(|row| row.try_get(0))
            .transpose()?)
    }
}
