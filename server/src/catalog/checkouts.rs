//! A project's checkouts, as stored.

use hangar_api::scan::{Checkout, Os};
use jiff::Timestamp;

use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;

pub struct StoredCheckout {
    pub id: i64,
    pub machine: String,
    pub os: Os,
    pub scanned_at: Timestamp,
    pub missing_since: Option<Timestamp>,
    pub icon_version: Option<String>,
    pub facts: Checkout,
}

impl StoredCheckout {
    pub fn is_present(&self) -> bool {
        self.missing_since.is_none()
    }
}

/// Oldest first.
pub async fn of_project(db: &impl Sql, project_id: i64) -> ApiResult<Vec<StoredCheckout>> {
    let query = "
        SELECT checkouts.id, machines.name AS machine, os, scanned_at, missing_since, icons.version, facts
        FROM checkouts
        JOIN machines ON machines.id = machine_id
        LEFT JOIN icons ON icons.checkout_id = checkouts.id
        WHERE project_id = $1 ORDER BY checkouts.id";
    let rows = db.rows(query, &[&project_id]).await?;
    rows.iter()
        .map(|row| {
            Ok(StoredCheckout {
                id: row.try_get("id")?,
                machine: row.try_get("machine")?,
                os: row.try_get::<_, &str>("os")?.parse()?,
                scanned_at: row.try_get("scanned_at")?,
                missing_since: row.try_get("missing_since")?,
                icon_version: row.try_get("version")?,
                facts: row.json("facts")?,
            })
        })
        .collect()
}
