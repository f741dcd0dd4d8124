//! How far each version in use is behind its package's latest.

use deadpool_postgres::Transaction;
use hangar_catalog::versions;
use serde_json::json;
use tokio_postgres::types::Json;

use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;

/// How many are held in memory at once.
const BATCH: i64 = 2000;

/// Works out those that are new, or whose package's release has changed.
pub async fn settle(transaction: &Transaction<'_>) -> ApiResult<()> {
    while settle_some(transaction).await? == BATCH as u64 {}
    Ok(())
}

async fn settle_some(transaction: &Transaction<'_>) -> ApiResult<u64> {
    let pending = "
        SELECT package_id, version, ecosystem, latest, coalesce(yanked, '{}') AS yanked
        FROM package_versions JOIN packages ON id = package_id LEFT JOIN releases USING (package_id)
        WHERE gap_pending LIMIT $1";
    let mut settled = Vec::new();
    for row in transaction.rows(pending, &[&BATCH]).await? {
        let ecosystem = row.word("ecosystem")?;
        let (version, latest): (&str, Option<&str>) =
            (row.try_get("version")?, row.try_get("latest")?);
        settled.push(json!({
            "package_id": row.try_get::<_, i32>("package_id")?,
            "version": version,
            "gap": latest.and_then(|latest| versions::gap(ecosystem, version, latest)),
            "is_yanked": versions::is_among(ecosystem, version, row.try_get::<_, Vec<&str>>("yanked")?),
        }));
    }
    let write = r#"
        UPDATE package_versions AS known SET gap = settled.gap, is_yanked = settled.is_yanked, gap_pending = false,
            listings_pending = listings_pending OR known.gap IS DISTINCT FROM settled.gap
        FROM jsonb_to_recordset($1) AS settled (package_id integer, version text, gap text, is_yanked boolean)
        WHERE (known.package_id, known.version) = (settled.package_id, settled.version COLLATE "C")"#;
    Ok(transaction.run(write, &[&Json(settled)]).await?)
}
