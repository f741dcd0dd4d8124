//! Each version's advisories, from OSV.

use std::collections::HashMap;

use hangar_catalog::osv::{RECORD_FORMAT, Record};
use hangar_registry::{Assessed, BATCH, Listed, PackageVersion, Services};
use serde_json::{Value, json};
use tokio_postgres::types::Json;

use super::lease::{Lease, Scope};
use crate::Server;
use crate::database::sql::{Columns, Sql};
use crate::dependencies::IS_PUBLIC;
use crate::http::error::ApiResult;

pub struct Due {
    package_id: i32,
    version: PackageVersion,
}

pub async fn due(db: &impl Sql, checkouts: &Vec<i64>, scope: Scope) -> ApiResult<Vec<Due>> {
    let query = format!(
        "SELECT package_id, ecosystem, name, version FROM package_versions JOIN packages ON id = package_id
         WHERE {} AND (package_id, version) IN (
             SELECT package_id, version FROM dependencies WHERE checkout_id = ANY ($1) AND {IS_PUBLIC})
         ORDER BY package_id, version",
        scope.is_due()
    );
    let read = |row: &tokio_postgres::Row| {
        let version = PackageVersion {
            ecosystem: row.word("ecosystem")?,
            name: row.try_get("name")?,
            version: row.try_get("version")?,
        };
        Ok(Due { package_id: row.try_get("package_id")?, version })
    };
    db.read_each(&query, &[checkouts], read).await
}

pub async fn look_up(
    server: &Server,
    lease: &Lease,
    services: &Services,
    due: &[Due],
) -> ApiResult<()> {
    for batch in due.chunks(BATCH) {
        let versions: Vec<PackageVersion> = batch.iter().map(|due| due.version.clone()).collect();
        let answers = match services.listed(&versions).await {
            Ok(listed) => {
                let mut records = kept_records(server, &listed).await?;
                let unknown: Vec<&Listed> = listed
                    .iter()
                    .flatten()
                    .flatten()
                    .filter(|it| !records.contains_key(&it.id))
                    .collect();
                let answers = services.assess(&versions, &listed, &mut records).await;
                keep_records(server, &unknown, &records).await?;
                answers
            }
            Err(failure) => vec![Err(failure); batch.len()],
        };
        answers.iter().for_each(|answer| lease.count(answer));
        store(server, lease, batch, &answers).await?;
    }
    Ok(())
}

/// Those that OSV has not modified since they were fetched.
async fn kept_records(
    server: &Server,
    listed: &[Option<Vec<Listed>>],
) -> ApiResult<HashMap<String, Record>> {
    let stamps = listed.iter().flatten().flatten().map(|it| (it.id.as_str(), it.modified.as_str()));
    let (ids, dates): (Vec<&str>, Vec<&str>) = stamps.unzip();
    let query = "
        SELECT id, record FROM osv_records WHERE format = $3 AND (id, modified) IN (SELECT * FROM unnest($1, $2))";
    let db = server.database.connection().await?;
    let rows = db.rows(query, &[&ids, &dates, &RECORD_FORMAT]).await?;
    rows.iter().map(|row| Ok((row.try_get("id")?, row.json("record")?))).collect()
}

/// Each is kept under the date that the batch gave, which is the one that the next batch will give.
async fn keep_records(
    server: &Server,
    listed: &[&Listed],
    records: &HashMap<String, Record>,
) -> ApiResult<()> {
    let row = |listed: &&Listed| {
        let record = records.get(&listed.id)?;
        Some((listed.id.clone(), json!({ "modified": listed.modified, "record": record })))
    };
    let fetched: HashMap<String, Value> = listed.iter().filter_map(row).collect();
    let keep = "
        INSERT INTO osv_records SELECT key, value->>'modified', $2, value->'record' FROM jsonb_each($1)
        ON CONFLICT (id) DO UPDATE SET modified = excluded.modified, format = $2, record = excluded.record";
    server.database.connection().await?.run(keep, &[&Json(fetched), &RECORD_FORMAT]).await?;
    Ok(())
}

async fn store(
    server: &Server,
    lease: &Lease,
    batch: &[Due],
    answers: &[Assessed],
) -> ApiResult<()> {
    let (mut versions, mut found) = (Vec::new(), Vec::new());
    for (Due { package_id, version: PackageVersion { version, .. } }, answer) in
        batch.iter().zip(answers)
    {
        let (assessment, failure) =
            (answer.as_ref().ok().and_then(Option::as_ref), answer.as_ref().err());
        let advisories = assessment.map_or(&[][..], |assessment| &assessment.advisories);
        versions.push(json!({
            "package_id": package_id, "version": version, "failure": failure,
            "is_answered": assessment.is_some(), "has_any": !advisories.is_empty(),
            "upgrade": assessment.and_then(|assessment| assessment.upgrade.as_ref()),
        }));
        found.extend(advisories.iter().map(|advisory| {
            let ids: Vec<_> = [&advisory.id].into_iter().chain(&advisory.aliases).collect();
            json!({
                "package_id": package_id, "version": version, "advisory_id": advisory.id, "ids": ids,
                "severity": advisory.severity as u8,
                "is_cleared_by_upgrade": advisory.cleared_by_upgrade,
                "advisory": advisory,
            })
        }));
    }
    let note = r#"
        WITH answers AS (
            SELECT package_id, version COLLATE "C", failure, upgrade, is_answered, has_any
            FROM jsonb_to_recordset($1) AS answer (package_id integer, version text, failure jsonb, upgrade text, is_answered boolean, has_any boolean)
        ), earlier AS (
            DELETE FROM vulnerabilities WHERE (package_id, version) IN (SELECT package_id, version FROM answers WHERE is_answered)
            RETURNING package_id, version
        )
        UPDATE package_versions AS known SET attempted_at = now(), failure = answers.failure,
            checked_at = CASE WHEN is_answered THEN now() ELSE checked_at END,
            upgrade = CASE WHEN is_answered THEN answers.upgrade ELSE known.upgrade END,
            is_uncheckable = answers.failure IS NULL AND NOT is_answered AND checked_at IS NULL,
            listings_pending = listings_pending OR has_any OR (checked_at IS NULL AND answers.failure IS NULL)
                OR (known.package_id, known.version) IN (TABLE earlier)
        FROM answers WHERE (known.package_id, known.version) = (answers.package_id, answers.version)"#;
    let add = "INSERT INTO vulnerabilities SELECT * FROM jsonb_populate_recordset(NULL::vulnerabilities, $1) ON CONFLICT DO NOTHING";
    let mut db = server.database.connection().await?;
    let transaction = lease.write(&mut db).await?;
    transaction.run(note, &[&Json(versions)]).await?;
    transaction.run(add, &[&Json(found)]).await?;
    Ok(transaction.commit().await?)
}
