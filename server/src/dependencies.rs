//! Each checkout's packages, stored as differences.

use deadpool_postgres::Transaction;
use hangar_api::dependencies::{Dependency, DependencyCounts, Manifest};
use tokio_postgres::types::Json as Jsonb;

use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::ApiResult;

/// Those that a public registry or OSV may be asked about.
pub const IS_PUBLIC: &str = "(source = 'registry' AND NOT dependencies.is_private)";

/// Other people's packages, as against the project's own members and folders.
pub const IS_THIRD_PARTY: &str = "source NOT IN ('workspace', 'path')";

pub async fn count(
    db: &impl Sql,
    checkout_id: i64,
    manifests: &[Manifest],
) -> ApiResult<DependencyCounts> {
    let query = format!(
        "SELECT is_direct, count(*) FROM dependencies WHERE checkout_id = $1 AND {IS_THIRD_PARTY} GROUP BY 1"
    );
    let (mut direct, mut transitive) = (0, 0);
    for row in db.rows(&query, &[&checkout_id]).await? {
        *if row.try_get("is_direct")? { &mut direct } else { &mut transitive } =
            row.count("count")?;
    }
    Ok(DependencyCounts::new(direct, transitive, manifests))
}

/// Makes `dependencies` the checkout's, writing only the rows that differ.
pub async fn replace(
    transaction: &Transaction<'_>,
    checkout_id: i64,
    dependencies: &[Dependency],
) -> ApiResult<()> {
    transaction.share(Lock::Packages).await?;
    // In one order, so that two scans which bring the same new packages cannot deadlock.
    let add_packages = "
        INSERT INTO packages (ecosystem, name)
        SELECT DISTINCT * FROM unnest($1, $2) AS wanted (ecosystem, name)
        WHERE NOT EXISTS (SELECT FROM packages WHERE (ecosystem, name) = (wanted.ecosystem, wanted.name))
        ORDER BY 1, 2
        ON CONFLICT DO NOTHING";
    let names = dependencies
        .iter()
        .map(|dependency| (<&str>::from(dependency.ecosystem), dependency.name.as_str()));
    let (ecosystems, names): (Vec<&str>, Vec<&str>) = names.unzip();
    transaction.run(add_packages, &[&ecosystems, &names]).await?;

    // EXCEPT and not a join: the planner cannot know how many rows arrive, and would loop over both.
    let write_differences = r#"
        WITH incoming AS (
            SELECT id AS package_id, coalesce(version, '') COLLATE "C" AS version,
                   direct, dev, coalesce(private, false), source, "constraint", manifest
            FROM jsonb_to_recordset($2) AS sent (ecosystem text, name text, version text, direct boolean, dev boolean,
                                                 private boolean, source text, "constraint" text, manifest text)
            JOIN packages USING (ecosystem, name)
        ), held AS (
            SELECT package_id, version, is_direct, is_dev, is_private, source, requirement, manifest
            FROM dependencies WHERE checkout_id = $1
        ), removed AS (
            DELETE FROM dependencies WHERE checkout_id = $1 AND (package_id, version) IN (
                SELECT package_id, version FROM held EXCEPT SELECT package_id, version FROM incoming)
        )
        INSERT INTO dependencies
            (checkout_id, package_id, version, is_direct, is_dev, is_private, source, requirement, manifest)
        SELECT $1, * FROM (TABLE incoming EXCEPT TABLE held) AS changed
        ON CONFLICT (checkout_id, package_id, version) DO UPDATE SET
            is_direct = excluded.is_direct, is_dev = excluded.is_dev, is_private = excluded.is_private,
            source = excluded.source, requirement = excluded.requirement, manifest = excluded.manifest"#;
    transaction.run(write_differences, &[&checkout_id, &Jsonb(dependencies)]).await?;
    Ok(())
}
