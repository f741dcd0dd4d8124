//! The room that memory takes. When it is full, capture and studies pause. Nothing is pruned to fit.

use axum::Json;
use axum::extract::State;
use deadpool_postgres::Object;
use hangar_api::quota::{MemoryUsage, ProjectUsage, Quota, QuotaChange, QuotaLevel};
use hangar_api::refusal::RefusalCode;
use serde_json::json;
use tokio_postgres::Row;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::access::{Approver, Reader};
use crate::audit::chain;
use crate::authorship::{self, PROJECT_COLUMNS};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::{Server, audit};

const MOST_LISTED: usize = 20;
const ANSWER_BYTES: usize = 256 << 10;
const USED: &str = "(snapshots + offers + facts)";
/// The bytes of a row of `facts`.
pub const FACT_BYTES: &str = "octet_length(happening::text) + octet_length(record)";

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(get_quota, change_quota))
}

/// Read how much room memory takes
#[utoipa::path(get, path = "/api/memory/quota", tag = "memory", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = Quota)))]
async fn get_quota(_: Reader, State(server): State<Server>) -> ApiResult<Json<Quota>> {
    let mut db = server.database.connection().await?;
    measure(&mut db).await?;
    read(&db).await.map(Json)
}

/// Change the limits
#[utoipa::path(patch, path = "/api/memory/quota", tag = "memory", security(("token" = ["operator"])),
    request_body = QuotaChange, responses((status = OK, body = Quota)))]
async fn change_quota(
    Approver(actor): Approver,
    State(server): State<Server>,
    Body(change): Body<QuotaChange>,
) -> ApiResult<Json<Quota>> {
    let checked = |field, typed: Option<u64>| {
        let fit = |bytes| i64::try_from(bytes).ok().filter(|bytes| *bytes > 0);
        let refused = || ApiError::invalid(field, "it takes a number of bytes above zero");
        typed.map(|bytes| fit(bytes).ok_or_else(refused)).transpose()
    };
    let catalog = checked("catalog_limit", change.catalog_limit)?;
    let project = checked("project_limit", change.project_limit)?;
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    let update = "UPDATE memory_quota SET catalog_limit = coalesce($1, catalog_limit), project_limit = coalesce($2, project_limit)";
    db.run(update, &[&catalog, &project]).await?;
    let row = chain::append(&db, &actor, "quota.change", "quota", &json!(change)).await?;
    db.commit().await?;
    audit::anchor(&server, &mut connection, &row).await;
    measure(&mut connection).await?;
    read(&connection).await.map(Json)
}

fn usage(row: &Row, limit: &str) -> ApiResult<MemoryUsage> {
    let bytes =
        |column| ApiResult::Ok(row.try_get::<_, Option<i64>>(column)?.unwrap_or(0).unsigned_abs());
    Ok(MemoryUsage::new(bytes("snapshots")?, bytes("offers")?, bytes("facts")?, bytes(limit)?))
}

async fn read(db: &impl Sql) -> ApiResult<Quota> {
    let totals = "
        SELECT catalog_limit, project_limit, totals.* FROM memory_quota, (
            SELECT sum(snapshots)::bigint AS snapshots, sum(offers)::bigint AS offers, sum(facts)::bigint AS facts
            FROM memory_usage) AS totals";
    let totals = db
        .row(totals, &[])
        .await?
        .ok_or_else(|| ApiError::internal("`memory_quota` has no row"))?;
    let largest = format!(
        "SELECT snapshots, offers, facts, project_limit, {PROJECT_COLUMNS}
         FROM memory_quota, (SELECT *, scope AS project_id FROM memory_usage) AS own {}
         WHERE scope <> 0 AND {USED} > 0 ORDER BY {USED} DESC, scope LIMIT {MOST_LISTED}",
        authorship::join_project("own")
    );
    let project = |row: &Row| {
        Ok(ProjectUsage {
            project: authorship::project_name(row)?,
            usage: usage(row, "project_limit")?,
        })
    };
    Ok(Quota {
        catalog: usage(&totals, "catalog_limit")?,
        project_limit: usage(&totals, "project_limit")?.limit,
        projects: db.rows(&largest, &[]).await?.iter().map(project).collect::<ApiResult<_>>()?,
    })
}

pub async fn worst_level(db: &impl Sql) -> ApiResult<QuotaLevel> {
    let Quota { catalog, projects, .. } = read(db).await?;
    Ok(projects.iter().map(|project| project.usage.level).fold(catalog.level, Ord::max))
}

/// The condition that the project whose id is `project` has no room left.
pub fn is_full(project: &str) -> String {
    format!(
        "(SELECT coalesce((SELECT sum({USED}) FROM memory_usage) >= catalog_limit, false) FROM memory_quota)
         OR {project} IN (SELECT scope FROM memory_usage, memory_quota WHERE {USED} >= project_limit)"
    )
}

/// Whether a paid answer is sure to fit.
pub async fn has_room_for_an_answer(db: &impl Sql, project_id: Option<i64>) -> ApiResult<bool> {
    let select = format!(
        "SELECT coalesce(sum({USED}), 0) + {ANSWER_BYTES} <= (SELECT catalog_limit FROM memory_quota)
            AND coalesce(sum({USED}) FILTER (WHERE scope = $1), 0) + {ANSWER_BYTES} <= (SELECT project_limit FROM memory_quota)
         FROM memory_usage"
    );
    Ok(db.value(&select, &[&project_id]).await?)
}

pub async fn require_room(db: &impl Sql, project_id: i64) -> ApiResult<()> {
    match db.value(&format!("SELECT {}", is_full("$1")), &[&project_id]).await? {
        false => Ok(()),
        true => Err(ApiError::new(
            RefusalCode::QuotaFull,
            "Memory takes all the room that it may, so capture is paused",
            "Raise the limit with `hangar memory quota`, or purge old sessions",
        )),
    }
}

pub async fn measure_if_old(connection: &mut Object) -> ApiResult<()> {
    let is_old =
        "SELECT coalesce(measured_at < now() - interval '10 minutes', true) FROM memory_quota";
    if connection.value(is_old, &[]).await? { measure(connection).await } else { Ok(()) }
}

pub async fn measure(connection: &mut Object) -> ApiResult<()> {
    let measure = format!(
        "WITH parts (project_id, snapshots, offers, facts) AS (
             SELECT CASE WHEN NOT everywhere THEN project_id END, sum(octet_length(body) * revision), 0, 0 FROM units GROUP BY 1
             UNION ALL
             SELECT project_id, 0, 0, sum(octet_length(referent || quotes::text)) FROM taste_observations GROUP BY 1
             UNION ALL
             SELECT project_id, sum(octet_length(staged::text)), 0, 0 FROM studies WHERE staged IS NOT NULL GROUP BY 1
             UNION ALL
             SELECT project_id, 0, sum(octet_length(opening) + octet_length(closing)), 0
             FROM offers WHERE body_hash IS NOT NULL GROUP BY 1
             UNION ALL
             SELECT first.project_id, 0, sum(octet_length(body)), 0 FROM offer_bodies,
                    LATERAL (SELECT project_id FROM offers WHERE body_hash = hash LIMIT 1) AS first GROUP BY 1
             UNION ALL
             SELECT project_id, 0, 0, sum({FACT_BYTES}) FROM facts JOIN captured_sessions AS own ON own.serial = facts.session GROUP BY 1
             UNION ALL
             SELECT project_id, 0, 0, sum({FACT_BYTES}) FROM forgotten,
                    jsonb_to_recordset(CASE WHEN kind = 'session' THEN kept END) AS fact (happening jsonb, record text) GROUP BY 1
         ), scopes AS (
             SELECT coalesce(merged_into, project_id, 0) AS scope, parts.* FROM parts LEFT JOIN projects ON id = project_id
             UNION ALL SELECT scope, NULL, 0, 0, 0 FROM memory_usage)
         INSERT INTO memory_usage
         SELECT scope, coalesce(sum(snapshots), 0), sum(offers), sum(facts) FROM scopes GROUP BY scope ORDER BY scope
         ON CONFLICT (scope) DO UPDATE SET (snapshots, offers, facts) = (excluded.snapshots, excluded.offers, excluded.facts)"
    );
    let db = connection.transaction().await?;
    db.run("UPDATE memory_quota SET measured_at = now()", &[]).await?;
    db.run(&measure, &[]).await?;
    Ok(db.commit().await?)
}
