//! One row of the chain: its hash, and how it is added.

use deadpool_postgres::Transaction;
use hangar_api::audit::AuditRow;
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio_postgres::Row;

use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};

const FORMAT: i32 = 1;
pub const GENESIS: &str = "0000000000000000000000000000000000000000000000000000000000000000";

/// The SHA-256 of compact JSON, in hex. Given an array, no two lists of fields share their bytes.
pub fn digest(fields: &Value) -> String {
    hex::encode(Sha256::digest(fields.to_string()))
}

pub struct Link {
    format: i32,
    pub row: AuditRow,
}

impl Link {
    pub fn read(row: &Row) -> ApiResult<Self> {
        Ok(Self {
            format: row.try_get("format")?,
            row: AuditRow {
                sequence: row.try_get("sequence")?,
                // A time that no clock gives is an altered row like any other.
                at: row.try_get("at").unwrap_or(Timestamp::MIN),
                actor: row.try_get("actor")?,
                operation: row.try_get("operation")?,
                target: row.try_get("target")?,
                details: row.try_get("details")?,
                previous_hash: row.try_get("previous_hash")?,
                hash: row.try_get("hash")?,
            },
        })
    }

    fn hash(&self) -> String {
        let AuditRow { sequence, at, actor, operation, target, details, previous_hash, .. } =
            &self.row;
        let at = at.as_microsecond();
        digest(&json!([
            self.format,
            sequence,
            at,
            actor,
            operation,
            target,
            details,
            previous_hash
        ]))
    }

    /// Whether it matches its own hash.
    pub fn is_intact(&self) -> bool {
        self.hash() == self.row.hash
    }
}

/// Once the transaction is committed, the caller gives its last row to [`super::anchor`].
pub async fn append(
    transaction: &Transaction<'_>,
    actor: &str,
    operation: &str,
    target: &str,
    details: &Value,
) -> ApiResult<AuditRow> {
    transaction.lock(Lock::Audit).await?;
    let last = "SELECT sequence, hash FROM audit_log ORDER BY sequence DESC LIMIT 1";
    let (sequence, previous_hash): (i64, String) = match transaction.row(last, &[]).await? {
        Some(last) => (last.try_get(0)?, last.try_get(1)?),
        None => (0, GENESIS.to_owned()),
    };
    // PostgreSQL keeps no less than a microsecond.
    let at = Timestamp::from_microsecond(Timestamp::now().as_microsecond());
    let mut link = Link {
        format: FORMAT,
        row: AuditRow {
            sequence: sequence.saturating_add(1),
            at: at.map_err(ApiError::internal)?,
            actor: actor.to_owned(),
            operation: operation.to_owned(),
            target: target.to_owned(),
            details: details.to_string(),
            previous_hash,
            hash: String::new(),
        },
    };
    link.row.hash = link.hash();
    let AuditRow { sequence, at, details, previous_hash, hash, .. } = &link.row;
    transaction
        .run(
            "INSERT INTO audit_log VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
            &[sequence, &FORMAT, at, &actor, &operation, &target, details, previous_hash, hash],
        )
        .await?;
    Ok(link.row)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_of_format_1_never_changes() {
        let row = AuditRow {
            sequence: 1,
            at: "2026-01-02T03:04:05.000006Z".parse().unwrap(),
            actor: "año (token 1)".into(),
            operation: "note.approve".into(),
            target: "n1".into(),
            details: r#"{"revision":2}"#.into(),
            previous_hash: GENESIS.into(),
            hash: "759d18d2ade38c634155c0f002d2d0bb5b1feabaca41bec8339b84f20c3a9ed7".into(),
        };
        assert!(Link { format: 1, row }.is_intact());
    }
}
