//! The projects that a run covers, and bringing their health up to date afterwards.

use std::collections::BTreeMap;

use deadpool_postgres::Object;

use super::lease::{Lease, Scope};
use crate::catalog::listing;
use crate::database::plans;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// A project as it stood when the run began.
pub struct Covered {
    pub checkout_id: i64,
    project_id: i64,
    /// Its packages' hash, if they have changed since they were last looked up.
    new_hash: Option<Vec<u8>>,
}

pub async fn covered(db: &impl Sql, scope: Scope) -> ApiResult<Vec<Covered>> {
    let query = "
        SELECT project_id, live_checkout_id, nullif(dependencies_hash, looked_up_hash) AS new_hash
        FROM listings WHERE $1 OR dependencies_hash <> looked_up_hash";
    let read = |row: &tokio_postgres::Row| {
        Ok(Covered {
            checkout_id: row.try_get("live_checkout_id")?,
            project_id: row.try_get("project_id")?,
            new_hash: row.try_get("new_hash")?,
        })
    };
    db.read_each(query, &[&(scope != Scope::Changed)], read).await
}

/// Each project has a transaction of its own, so that no ingest waits for more than one.
pub async fn refresh(db: &mut Object, lease: &Lease, covered: &[Covered]) -> ApiResult<()> {
    let affected = "
        SELECT DISTINCT project_id FROM package_versions
        JOIN dependencies USING (package_id, version) JOIN listings ON live_checkout_id = checkout_id
        WHERE listings_pending";
    let mut projects = BTreeMap::new();
    for row in db.rows(affected, &[]).await? {
        projects.insert(row.try_get::<_, i64>(0)?, None);
    }
    let changed = covered.iter().filter(|project| project.new_hash.is_some());
    projects.extend(changed.map(|project| (project.project_id, project.new_hash.as_ref())));

    for (project_id, new_hash) in projects {
        let transaction = db.transaction().await?;
        plans::keeping(listing::refresh_packages(&transaction, project_id)).await?;
        if let Some(hash) = new_hash {
            let note = "UPDATE listings SET looked_up_hash = $2 WHERE project_id = $1";
            transaction.run(note, &[&project_id, hash]).await?;
        }
        transaction.commit().await?;
    }
    let transaction = lease.write(db).await?;
    let settle = "UPDATE package_versions SET listings_pending = false WHERE listings_pending";
    transaction.run(settle, &[]).await?;
    Ok(transaction.commit().await?)
}
