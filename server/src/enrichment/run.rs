//! One run under the lease: what is due, the look-ups, and what follows from them.

use std::collections::BTreeMap;

use futures_util::future::try_join_all;
use hangar_api::dependencies::Ecosystem;
use hangar_registry::Services;

use super::lease::{Lease, Scope};
use super::{gaps, listings, releases, vulnerabilities};
use crate::Server;
use crate::changes::{self, Changed};
use crate::database::sql::Sql;
use crate::dependencies::IS_PUBLIC;
use crate::http::error::ApiResult;
use crate::packages::uses;

pub async fn run(server: &Server, lease: &Lease) -> ApiResult<()> {
    let mut db = server.database.connection().await?;
    let covered = listings::covered(&db, lease.scope).await?;
    let checkouts: Vec<i64> = covered.iter().map(|listing| listing.checkout_id).collect();
    add_versions(&db, &checkouts).await?;
    let transaction = lease.write(&mut db).await?;
    gaps::settle(&transaction).await?;
    transaction.commit().await?;

    let mut packages: BTreeMap<Ecosystem, Vec<releases::Due>> = BTreeMap::new();
    for due in releases::due(&db, &checkouts, lease.scope).await? {
        packages.entry(due.ecosystem).or_default().push(due);
    }
    packages.retain(|ecosystem, _| server.lookups.registry_address(*ecosystem).is_some());
    let versions = match server.lookups.osv_address() {
        Some(_) => vulnerabilities::due(&db, &checkouts, lease.scope).await?,
        None => Vec::new(),
    };
    drop(db);

    let look_ups = packages.values().map(Vec::len).sum::<usize>() + versions.len();
    if look_ups > 0 {
        lease.expect(look_ups);
        lease.renew(server).await?;
        changes::announce(server, &server.database.connection().await?, Changed::Everything)
            .await?;
        let services = Services::new(&server.lookups);
        // Side by side, so that a slow service holds up no other.
        let registries =
            packages.values().map(|due| releases::look_up(server, lease, &services, due));
        let osv = vulnerabilities::look_up(server, lease, &services, &versions);
        tokio::try_join!(try_join_all(registries), osv)?;
    }

    let mut db = server.database.connection().await?;
    listings::refresh(&mut db, lease, &covered).await?;
    if lease.scope != Scope::Changed {
        prune(&db).await?;
        uses::count(&mut db).await?;
    }
    Ok(())
}

async fn add_versions(db: &impl Sql, checkouts: &Vec<i64>) -> ApiResult<()> {
    let add = format!(
        "INSERT INTO package_versions (package_id, version)
         SELECT DISTINCT package_id, version FROM dependencies WHERE checkout_id = ANY ($1) AND {IS_PUBLIC} AND version <> ''
         AND NOT EXISTS (SELECT FROM package_versions AS known
                         WHERE (known.package_id, known.version) = (dependencies.package_id, dependencies.version))
         ON CONFLICT DO NOTHING"
    );
    db.run(&add, &[checkouts]).await?;
    Ok(())
}

/// Forgets the versions that no checkout has had for a month, and the records that none has.
async fn prune(db: &impl Sql) -> ApiResult<()> {
    let steps = [
        "DELETE FROM package_versions AS known WHERE attempted_at < now() - interval '30 days'
         AND NOT EXISTS (SELECT FROM dependencies WHERE (package_id, version) = (known.package_id, known.version))",
        "DELETE FROM osv_records WHERE id IN (SELECT id FROM osv_records EXCEPT SELECT unnest(ids) FROM vulnerabilities)",
    ];
    for step in steps {
        db.run(step, &[]).await?;
    }
    Ok(())
}
