//! Checks as they are stored. Their words reach an agent only if the audit log holds them.

use hangar_api::checks::{Check, Expectation};
use hangar_api::refusal::RefusalCode;
use serde_json::{Value, json};
use tokio_postgres::Row;

use crate::audit::{chain, proof};
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};

/// How many checks a row of `table` has, as `checks`.
pub fn count_column(table: &str) -> String {
    format!("(SELECT count(*) FROM checks WHERE unit_id = {table}.id) AS checks")
}

pub fn audit_details(check: &Check) -> Value {
    let Check { id, unit, number, purpose, expect, revision, .. } = check;
    let fingerprint = chain::digest(&json!([id, unit, number, purpose, expect]));
    json!({ "fingerprint": fingerprint, "revision": revision, "unit": unit })
}

/// `more` is further columns, each after a comma.
pub fn select(more: &str) -> String {
    format!("SELECT checks.*, proof.*{more} FROM checks {}", proof::join("checks"))
}

/// Without its observations.
pub fn read(row: &Row) -> ApiResult<Check> {
    let mut check = Check {
        id: row.try_get("id")?,
        unit: row.try_get("unit_id")?,
        number: row.count("number")?,
        revision: row.count("revision")?,
        purpose: row.word("purpose")?,
        expect: row.json("expect").unwrap_or(Expectation::Other),
        automatic: row.try_get("is_automatic")?,
        muted: row.try_get("is_muted")?,
        latest: Vec::new(),
    };
    if !proof::holds(row, row.try_get("decided_by")?, &audit_details(&check))? {
        check.expect = Expectation::Other;
    }
    Ok(check)
}

pub async fn load(db: &impl Sql, unit_ids: &[&str]) -> ApiResult<Vec<Check>> {
    let select = format!("{} WHERE unit_id = ANY ($1) ORDER BY unit_id, number", select(""));
    db.rows(&select, &[&unit_ids.to_vec()]).await?.iter().map(read).collect()
}

pub async fn find(db: &impl Sql, id: &str) -> ApiResult<Check> {
    let row = db.row(&format!("{} WHERE checks.id = $1", select("")), &[&id]).await?;
    read(&row.ok_or_else(|| {
        let error = format!("No check has the id `{id}`");
        ApiError::new(RefusalCode::NotFound, error, "`hangar checks list ID` shows a unit's")
    })?)
}
