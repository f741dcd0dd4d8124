//! Keeps what one check saw.

use hangar_api::checks::{CheckPurpose, CheckResult};
use hangar_api::patrol::{BeatReport, CheckReport, UnitReport};
use hangar_catalog::text::{one_line, shorten};

use crate::database::sql::{Columns, Param, Sql};
use crate::http::error::ApiResult;

const MOST_CHARS: usize = 200;

pub struct Recorded {
    pub observation: i64,
    /// Whether its result or its environment is another than before.
    pub is_news: bool,
    pub purpose: CheckPurpose,
    pub is_muted: bool,
    /// As in `latest_observations`.
    pub has_passed: bool,
    pub has_raised: bool,
    /// On any branch.
    pub has_ever_passed: bool,
}

/// None if the check has changed since it was planned.
pub async fn record(
    db: &impl Sql,
    beat: &BeatReport,
    unit: &UnitReport,
    check: &CheckReport,
) -> ApiResult<Option<Recorded>> {
    let statement = "
        WITH current AS (SELECT purpose, is_muted FROM checks WHERE id = $1 AND revision = $2 AND unit_id = $3),
        same AS (
            SELECT serial FROM latest_observations AS latest JOIN observations AS last ON serial = observation
            WHERE latest.check_id = $1 AND latest.checkout_id = $5
              AND (last.check_id, check_revision, unit_revision, environment, branch, reason)
                  IS NOT DISTINCT FROM ($1, $2, $4, $6, $7, $10)),
        made AS (
            INSERT INTO observations (check_id, check_revision, unit_id, unit_revision, checkout_id, environment, branch, head,
                                      result, reason, found)
            SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11 FROM current WHERE NOT EXISTS (TABLE same) RETURNING serial),
        kept AS (
            INSERT INTO latest_observations AS latest
            SELECT $1, $5, serial, now(), (SELECT scan_hash FROM checkouts WHERE id = $5), $12, $12 AND $9 = 'pass'
            FROM current, (TABLE same UNION ALL TABLE made) AS either
            ON CONFLICT (check_id, checkout_id) DO UPDATE
            SET observation = excluded.observation, seen_at = now(), scan_hash = excluded.scan_hash, is_mainline = $12,
                has_passed = latest.has_passed OR excluded.has_passed, has_raised = latest.has_raised AND $9 <> 'pass'
            RETURNING observation, has_passed, has_raised)
        SELECT *, EXISTS (TABLE made) AS is_news, $9 = 'fail' AND EXISTS (
            SELECT FROM observations WHERE (check_id, checkout_id, check_revision, result) = ($1, $5, $2, 'pass')) AS has_ever_passed
        FROM current, kept";
    let tidy =
        |text: &Option<String>| text.as_ref().map(|text| shorten(&one_line(text), MOST_CHARS));
    let params: &[&dyn Param] = &[
        &check.id,
        &i64::from(check.revision),
        &unit.id,
        &i64::from(unit.revision),
        &beat.checkout,
        &unit.environment,
        &tidy(&beat.branch),
        &tidy(&beat.head),
        &result(check).to_string(),
        &check.finding.reason.to_string(),
        &tidy(&check.finding.found),
        &beat.is_mainline,
    ];
    let Some(row) = db.row(statement, params).await? else { return Ok(None) };
    Ok(Some(Recorded {
        observation: row.try_get("observation")?,
        is_news: row.try_get("is_news")?,
        purpose: row.word("purpose")?,
        is_muted: row.try_get("is_muted")?,
        has_passed: row.try_get("has_passed")?,
        has_raised: row.try_get("has_raised")?,
        has_ever_passed: row.try_get("has_ever_passed")?,
    }))
}

/// From its reason, so that one which this release does not know triggers nothing.
pub fn result(check: &CheckReport) -> CheckResult {
    check.finding.reason.result()
}
