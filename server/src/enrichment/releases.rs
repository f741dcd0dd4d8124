//! Each package's latest version, from its registry.

use futures_util::{StreamExt, stream};
use hangar_api::dependencies::Ecosystem;
use hangar_api::enrichment::LookupFailure;
use hangar_registry::{AT_ONCE, Release, Services};
use serde_json::{Value, json};
use tokio_postgres::types::Json;

use super::gaps;
use super::lease::{Lease, Scope};
use crate::Server;
use crate::database::sql::{Columns, Sql};
use crate::dependencies::IS_PUBLIC;
use crate::http::error::ApiResult;

const ANSWERS_PER_WRITE: usize = 200;

pub struct Due {
    pub ecosystem: Ecosystem,
    id: i32,
    name: String,
}

/// Direct dependencies come first: they are the ones that health and `hangar outdated` need.
pub async fn due(db: &impl Sql, checkouts: &Vec<i64>, scope: Scope) -> ApiResult<Vec<Due>> {
    let query = format!(
        "SELECT id, ecosystem, name
         FROM (SELECT package_id, bool_or(is_direct) AS is_direct FROM dependencies
               WHERE checkout_id = ANY ($1) AND {IS_PUBLIC} GROUP BY 1) AS used
         JOIN packages ON id = package_id LEFT JOIN releases USING (package_id)
         WHERE {} AND ($2 OR is_absent IS NOT TRUE) ORDER BY NOT is_direct, id",
        scope.is_due()
    );
    let read = |row: &tokio_postgres::Row| {
        Ok(Due {
            ecosystem: row.word("ecosystem")?,
            id: row.try_get("id")?,
            name: row.try_get("name")?,
        })
    };
    db.read_each(&query, &[checkouts, &(scope == Scope::Forced)], read).await
}

pub async fn look_up(
    server: &Server,
    lease: &Lease,
    services: &Services,
    packages: &[Due],
) -> ApiResult<()> {
    let ask = |index: usize| async move {
        let package = &packages[index];
        let answer = services.release(package.ecosystem, &package.name).await;
        lease.count(&answer);
        row(package.id, answer)
    };
    let answers = stream::iter(0..packages.len()).map(ask).buffer_unordered(AT_ONCE);
    let mut answers = answers.chunks(ANSWERS_PER_WRITE);
    while let Some(answers) = answers.next().await {
        store(server, lease, answers).await?;
    }
    Ok(())
}

fn row(package_id: i32, answer: Result<Option<Release>, LookupFailure>) -> Value {
    match answer {
        Ok(Some(Release { latest, deprecated, yanked, .. })) => {
            json!({ "package_id": package_id, "latest": latest, "deprecation": deprecated, "yanked": yanked })
        }
        Ok(None) => json!({ "package_id": package_id }),
        Err(failure) => json!({ "package_id": package_id, "failure": failure }),
    }
}

async fn store(server: &Server, lease: &Lease, answers: Vec<Value>) -> ApiResult<()> {
    const ANSWERS: &str = "jsonb_to_recordset($1) AS answer \
        (package_id integer, failure jsonb, latest text, deprecation text, yanked text[])";
    let steps = [
        // A package that has vanished keeps what was last known of it, with its date.
        format!(
            "INSERT INTO releases AS known (package_id, attempted_at, failure, is_absent, checked_at)
             SELECT package_id, now(), failure, failure IS NULL AND latest IS NULL, CASE WHEN failure IS NULL THEN now() END
             FROM {ANSWERS}
             ON CONFLICT (package_id) DO UPDATE SET attempted_at = now(), failure = excluded.failure,
                 is_absent = excluded.is_absent OR (known.is_absent AND excluded.failure IS NOT NULL),
                 checked_at = CASE WHEN excluded.is_absent AND known.latest IS NOT NULL THEN known.checked_at
                                   ELSE coalesce(excluded.checked_at, known.checked_at) END"
        ),
        format!(
            "WITH changed AS (
                 UPDATE releases AS known SET (latest, deprecation, yanked) = (answer.latest, answer.deprecation, answer.yanked)
                 FROM {ANSWERS}
                 WHERE known.package_id = answer.package_id AND answer.latest IS NOT NULL
                   AND (known.latest, known.deprecation, known.yanked) IS DISTINCT FROM (answer.latest, answer.deprecation, answer.yanked)
                 RETURNING known.package_id)
             UPDATE package_versions SET gap_pending = true WHERE package_id IN (TABLE changed)"
        ),
    ];
    let (mut db, answers) = (server.database.connection().await?, Json(answers));
    let transaction = lease.write(&mut db).await?;
    for step in steps {
        transaction.run(&step, &[&answers]).await?;
    }
    gaps::settle(&transaction).await?;
    Ok(transaction.commit().await?)
}
