//! How many advisories there are, beside how much has been checked.

use axum::Json;
use axum::extract::State;
use hangar_api::advisories::{
    AdvisorySeverity, AdvisoryTotals, AdvisoryTotalsQuery, SeverityTotal,
};
use strum::VariantArray;

use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Query;

/// Count the advisories, and what has been checked for them
#[utoipa::path(get, path = "/api/advisories/totals", tag = "advisories", security(("token" = ["operator", "viewer"])),
    params(AdvisoryTotalsQuery), responses((status = OK, body = AdvisoryTotals)))]
pub async fn get_totals(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<AdvisoryTotalsQuery>,
) -> ApiResult<Json<AdvisoryTotals>> {
    let db = server.database.connection().await?;
    let covered = super::covering(&db, query.project.as_deref()).await?;
    let select = format!(
        "WITH used AS (
             SELECT DISTINCT package_id, version, is_private FROM dependencies JOIN listings ON live_checkout_id = checkout_id
             WHERE source = 'registry' AND {covered}
         ), found AS (
             SELECT listings.project_id, advisory_id, severity, is_dismissed_or_snoozed AS is_quiet
             FROM checkout_exposures JOIN listings ON live_checkout_id = checkout_id WHERE {covered}
         )
         SELECT count(*) FILTER (WHERE NOT is_private AND version <> '' AND is_uncheckable IS NOT TRUE) AS versions,
                count(checked_at) FILTER (WHERE NOT is_private) AS checked,
                min(checked_at) FILTER (WHERE NOT is_private) AS oldest,
                count(*) FILTER (WHERE NOT is_private AND (version = '' OR is_uncheckable)) AS unpinned,
                count(DISTINCT package_id) FILTER (WHERE is_private) AS private,
                array(SELECT max(severity) FROM found WHERE NOT is_quiet GROUP BY advisory_id) AS severities,
                (SELECT count(DISTINCT project_id) FROM found WHERE NOT is_quiet) AS projects,
                (SELECT count(DISTINCT advisory_id) FROM found WHERE is_quiet) AS dismissed
         FROM used LEFT JOIN package_versions USING (package_id, version)",
        covered = covered.sql()
    );
    let Some(row) = db.row(&select, &covered.params()).await? else {
        return Ok(Json(AdvisoryTotals::default()));
    };
    let ranks: Vec<i16> = row.try_get("severities")?;
    let total = |&severity: &AdvisorySeverity| SeverityTotal {
        severity,
        advisories: ranks.iter().filter(|rank| **rank == severity as i16).count() as u32,
    };
    let severities = AdvisorySeverity::VARIANTS.iter().rev().map(total);
    Ok(Json(AdvisoryTotals {
        versions: row.count("versions")?,
        checked: row.count("checked")?,
        oldest_checked_at: row.try_get("oldest")?,
        unpinned: row.count("unpinned")?,
        private: row.count("private")?,
        severities: severities.filter(|total| total.advisories > 0).collect(),
        projects: row.count("projects")?,
        dismissed: row.count("dismissed")?,
    }))
}
