//! The names that the owner has said are private, whatever the projects' files say.

use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::{Database, Server};

impl Database {
    /// The patterns given now, or else the last given: a start without them must not send the names out.
    pub async fn private_packages(&self, given: Option<&str>) -> ApiResult<String> {
        let keep = "UPDATE enrichment SET private_packages = coalesce($1, private_packages) RETURNING private_packages";
        Ok(self.connection().await?.value(keep, &[&given]).await?)
    }
}

/// Applies the patterns to what was stored before they were given. Ingest applies them to the rest.
pub async fn mark(server: &Server) -> ApiResult<()> {
    let db = server.database.connection().await?;
    let mut private: Vec<i32> = Vec::new();
    for row in db.rows("SELECT id, ecosystem, name FROM packages", &[]).await? {
        let ecosystem = row.word("ecosystem")?;
        if server.lookups.is_private(ecosystem, row.try_get("name")?) {
            private.push(row.try_get("id")?);
        }
    }
    // With other hashes, the next scan is stored anew, and so takes back a pattern that was dropped.
    let mark = "
        WITH marked AS (
            UPDATE dependencies SET is_private = true WHERE package_id = ANY ($1) AND NOT is_private RETURNING checkout_id
        ), changed AS (
            UPDATE checkouts SET dependencies_hash = sha256(dependencies_hash), scan_hash = sha256(scan_hash)
            WHERE id IN (TABLE marked) RETURNING id, dependencies_hash
        )
        UPDATE listings SET dependencies_hash = changed.dependencies_hash FROM changed WHERE live_checkout_id = changed.id";
    db.run(mark, &[&private]).await?;
    Ok(())
}
