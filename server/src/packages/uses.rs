//! Who uses each package: counted in the background for the list, and read in full for one.

use std::sync::atomic::{AtomicI64, Ordering};

use axum::Json;
use axum::extract::State;
use deadpool_postgres::Object;
use hangar_api::Page;
use hangar_api::packages::{PackageUse, PackageUseQuery};
use jiff::Timestamp;
use tokio_postgres::Row;

use super::{IS_SHOWN, facts};
use crate::access::Reader;
use crate::catalog::list::state_sql;
use crate::changes::{self, Changed};
use crate::database::sql::{Conditions, Lock, Sql};
use crate::dependencies::IS_PUBLIC;
use crate::http::error::ApiResult;
use crate::http::input::{Path, Query};
use crate::http::paging::{Order, Paging};
use crate::{Server, pacing};

/// List the projects that use a package
///
/// Those that name it in a manifest come first. Hidden projects and copies are left out.
#[utoipa::path(get, path = "/api/packages/{id}/uses", tag = "packages", security(("token" = ["operator", "viewer"])),
    params(("id" = i64, Path), PackageUseQuery), responses((status = OK, body = Page<PackageUse>)))]
pub async fn list_uses(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<i64>,
    Query(query): Query<PackageUseQuery>,
) -> ApiResult<Json<Page<PackageUse>>> {
    const FROM: &str = "dependencies JOIN listings ON live_checkout_id = checkout_id
                        LEFT JOIN package_versions USING (package_id, version)";
    let order = Order {
        name: "uses",
        rank: Some("(NOT is_direct)::int"),
        text: "name_key || ' ' || version",
        id: "project_id",
    };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let mut conditions = Conditions::default();
    conditions.add_if(&format!("package_id = ? AND source = 'registry' AND {IS_SHOWN}"), Some(id));
    let db = server.database.connection().await?;
    let total = db.count(FROM, &conditions).await?;
    let columns = format!(
        "slug, name AS project, {} AS state, nullif(version, '') AS exact, is_direct, is_dev, requirement,
         CASE WHEN {IS_PUBLIC} THEN gap END AS gap",
        state_sql(&mut conditions, Timestamp::now())
    );
    let rows =
        db.rows(&paging.select(&columns, FROM, &mut conditions), &conditions.params()).await?;
    paging.page(&rows, total, package_use).map(Json)
}

fn package_use(row: &Row) -> ApiResult<PackageUse> {
    Ok(PackageUse {
        project: facts::project_ref(row)?,
        version: row.try_get("exact")?,
        direct: row.try_get("is_direct")?,
        dev: row.try_get("is_dev")?,
        constraint: row.try_get("requirement")?,
        gap: facts::gap(row)?,
    })
}

/// Runs until the server stops.
pub async fn keep_counted(server: Server) {
    let counted_revision = AtomicI64::new(-1);
    pacing::repeat(&server, || count_if_changed(&server, &counted_revision)).await;
}

async fn count_if_changed(server: &Server, counted_revision: &AtomicI64) -> ApiResult<()> {
    let mut db = server.database.connection().await?;
    let revision = db.value(&format!("SELECT {}", changes::CATALOG_REVISION), &[]).await?;
    if counted_revision.load(Ordering::Relaxed) != revision && count(&mut db).await? {
        changes::announce(server, &db, Changed::Everything).await?;
    }
    counted_revision.store(revision, Ordering::Relaxed);
    Ok(())
}

/// Brings `package_uses` up to date, and says whether it was behind.
pub async fn count(db: &mut Object) -> ApiResult<bool> {
    let transaction = db.transaction().await?;
    transaction.lock(Lock::PackageUses).await?;
    let mark = format!(
        "SELECT nullif(encode(sha256(coalesce(string_agg(dependencies_hash, '' ORDER BY project_id), '')), 'hex'),
                       (SELECT counted_from FROM enrichment))
         FROM listings WHERE {IS_SHOWN}"
    );
    let Some(new_mark) = transaction.value::<Option<String>>(&mark, &[]).await? else {
        return Ok(false);
    };
    let write_differences = format!(
        "WITH used AS MATERIALIZED (
             SELECT package_id, version, checkout_id, is_direct, is_private
             FROM dependencies JOIN listings ON live_checkout_id = checkout_id WHERE source = 'registry' AND {IS_SHOWN}
         ), by_package AS (
             SELECT package_id, count(DISTINCT checkout_id) AS projects,
                    count(DISTINCT checkout_id) FILTER (WHERE is_direct) AS direct_projects, bool_and(is_private) AS is_private
             FROM used GROUP BY 1
         ), by_version AS (
             SELECT package_id, array_agg(version ORDER BY version) AS versions, array_agg(count ORDER BY version) AS counts
             FROM (SELECT package_id, version, count(*) FROM used GROUP BY 1, 2) AS counted GROUP BY 1
         ), removed AS (
             DELETE FROM package_uses WHERE package_id IN (SELECT package_id FROM package_uses EXCEPT SELECT package_id FROM by_package)
         )
         INSERT INTO package_uses SELECT * FROM by_package JOIN by_version USING (package_id) EXCEPT TABLE package_uses
         ON CONFLICT (package_id) DO UPDATE SET
             projects = excluded.projects, direct_projects = excluded.direct_projects, is_private = excluded.is_private,
             versions = excluded.versions, projects_by_version = excluded.projects_by_version"
    );
    transaction.run(&write_differences, &[]).await?;
    let note = "UPDATE enrichment SET counted_from = $1, used_packages = (SELECT count(*) FROM package_uses)";
    transaction.run(note, &[&new_mark]).await?;
    transaction.commit().await?;
    Ok(true)
}
