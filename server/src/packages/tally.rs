//! How a checkout's packages stand, for its health.

use hangar_api::advisories::AdvisorySeverity;
use hangar_api::packages::PackageTally;
use tokio_postgres::types::Json;

use crate::database::sql::Sql;
use crate::dependencies::IS_PUBLIC;
use crate::http::error::ApiResult;

/// A snoozed advisory still counts, so that the date alone never changes the answer.
pub async fn read(db: &impl Sql, checkout_id: i64) -> ApiResult<PackageTally> {
    let query = format!(
        "SELECT to_jsonb(used) || to_jsonb(found) FROM (
             SELECT count(gap) FILTER (WHERE is_direct) AS comparable,
                    count(*) FILTER (WHERE is_direct AND gap <> 'current') AS outdated,
                    count(*) FILTER (WHERE is_direct AND gap = 'major') AS major,
                    count(*) FILTER (WHERE is_uncheckable IS NOT TRUE) AS versions, count(checked_at) AS checked
             FROM dependencies LEFT JOIN package_versions USING (package_id, version)
             WHERE checkout_id = $1 AND {IS_PUBLIC} AND version <> '' AND is_dev IS NOT TRUE
         ) AS used, (
             SELECT count(DISTINCT advisory_id) AS advisories,
                    count(DISTINCT advisory_id) FILTER (WHERE severity >= $2) AS serious
             FROM checkout_exposures WHERE checkout_id = $1 AND is_dev IS NOT TRUE AND NOT is_dismissed
         ) AS found"
    );
    let Json(tally) = db.value(&query, &[&checkout_id, &(AdvisorySeverity::High as i16)]).await?;
    Ok(tally)
}
