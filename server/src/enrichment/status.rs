//! Asking for a pass, and how the look-ups stand.

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::dependencies::Ecosystem;
use hangar_api::enrichment::{Enrichment, NewPass, PassProgress, SourceStatus};
use tokio_postgres::Row;

use crate::Server;
use crate::access::{Operator, Reader};
use crate::changes::Changed;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;

/// Read how the look-ups of latest versions and advisories stand
///
/// The counts leave out what only hidden projects and copies use.
#[utoipa::path(get, path = "/api/enrichment", tag = "packages", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = Enrichment)))]
pub async fn get_enrichment(
    _: Reader,
    State(server): State<Server>,
) -> ApiResult<Json<Enrichment>> {
    read(&server, &server.database.connection().await?).await.map(Json)
}

/// Ask for a pass over the catalog
///
/// It is over once `finished` has reached the `requested` of this reply.
#[utoipa::path(post, path = "/api/enrichment", tag = "packages", security(("token" = ["operator"])),
    request_body = NewPass, responses((status = OK, body = Enrichment)))]
pub async fn request_pass(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<NewPass>,
) -> ApiResult<(Extension<Changed>, Json<Enrichment>)> {
    let request = "
        UPDATE enrichment SET requested = requested + 1, forced = CASE WHEN $1 THEN requested + 1 ELSE forced END";
    let db = server.database.connection().await?;
    db.run(request, &[&wanted.force]).await?;
    Ok((Extension(Changed::Nothing), Json(read(&server, &db).await?)))
}

async fn read(server: &Server, db: &impl Sql) -> ApiResult<Enrichment> {
    let query = "SELECT *, lease_expires_at > now() AS is_running FROM enrichment";
    let row =
        db.row(query, &[]).await?.ok_or_else(|| ApiError::internal("`enrichment` is empty"))?;
    let progress: Option<PassProgress> = row.optional_json("progress")?;
    let is_running = row.try_get::<_, Option<bool>>("is_running")? == Some(true);
    Ok(Enrichment {
        requested: row.try_get("requested")?,
        finished: row.try_get("finished")?,
        progress: is_running.then(|| progress.unwrap_or_default()),
        finished_at: row.try_get("finished_at")?,
        next_pass_at: row.try_get("next_pass_at")?,
        sources: sources(server, db).await?,
        private_packages: row.try_get("private_packages")?,
    })
}

async fn sources(server: &Server, db: &impl Sql) -> ApiResult<Vec<SourceStatus>> {
    const COUNTS: &str = "
        count(*) AS wanted, count(checked_at) AS answered, count(failure) AS failed,
        (array_agg(failure ORDER BY attempted_at DESC) FILTER (WHERE failure IS NOT NULL))[1] AS failure";
    let query = format!(
        "SELECT ecosystem, {COUNTS}, min(checked_at) FILTER (WHERE NOT is_absent) AS oldest
         FROM package_uses JOIN packages ON id = package_id LEFT JOIN releases USING (package_id)
         WHERE NOT is_private GROUP BY ecosystem
         UNION ALL
         SELECT NULL, {COUNTS}, min(checked_at) FROM package_uses JOIN package_versions USING (package_id)
         WHERE NOT is_private AND version = ANY (versions) AND NOT is_uncheckable
         ORDER BY 1"
    );
    let read = |row: &Row| {
        let ecosystem: Option<Ecosystem> = row.optional_word("ecosystem")?;
        Ok(SourceStatus {
            ecosystem,
            address: match ecosystem {
                Some(ecosystem) => server.lookups.registry_address(ecosystem),
                None => server.lookups.osv_address(),
            },
            wanted: row.count("wanted")?,
            answered: row.count("answered")?,
            failed: row.count("failed")?,
            oldest_checked_at: row.try_get("oldest")?,
            failure: row.optional_json("failure")?,
        })
    };
    db.rows(&query, &[]).await?.iter().map(read).collect()
}
