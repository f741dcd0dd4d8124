//! A unit of memory is in force only if the audit log holds its very bytes.

use hangar_api::predicates::Predicates;
use serde_json::{Value, json};
use tokio_postgres::Row;

use super::chain::{GENESIS, Link, digest};
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// Joins, as `proof`, the last audit row about each row of `table`, if it follows the one before it.
pub fn join(table: &str) -> String {
    format!(
        "LEFT JOIN LATERAL (SELECT * FROM audit_log WHERE target = {table}.id ORDER BY sequence DESC LIMIT 1) AS proof
             ON previous_hash = coalesce((SELECT hash FROM audit_log WHERE sequence = proof.sequence - 1), '{GENESIS}')"
    )
}

/// Of a unit's `fields`. Predicates join them only if there are any, so older approvals still hold.
pub fn fingerprint(fields: Value, predicates: &Predicates) -> String {
    digest(&if predicates.is_empty() { fields } else { json!([fields, predicates]) })
}

/// `row` has the columns of `proof`.
pub fn holds(row: &Row, actor: Option<&str>, details: &Value) -> ApiResult<bool> {
    if row.try_get::<_, Option<i64>>("sequence")?.is_none() {
        return Ok(false);
    }
    let link = Link::read(row)?;
    Ok(link.is_intact()
        && actor == Some(&link.row.actor)
        && serde_json::from_str::<Value>(&link.row.details).ok().as_ref() == Some(details))
}

/// Whether any row about `target`, not only its last, has these details.
pub async fn was_logged(db: &impl Sql, target: &str, details: &Value) -> ApiResult<bool> {
    let select = "SELECT * FROM audit_log WHERE target = $1 AND details = $2 LIMIT 1";
    let row = db.row(select, &[&target, &details.to_string()]).await?;
    Ok(row.as_ref().map(Link::read).transpose()?.is_some_and(|link| link.is_intact()))
}
