//! What checks last saw.

use std::collections::HashMap;

use hangar_api::checks::{
    Check, CheckFinding, CheckPurpose, CheckResult, Expectation, LatestObservation, Observation,
};
use hangar_memory::predicate::KnownCheck;
use tokio_postgres::Row;

use super::stored;
use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;

const MOST_SHOWN: usize = 20;

/// Over `latest_observations AS latest`, its `observations` and its `checkouts`.
pub const IS_FRESH: &str = "
    coalesce(latest.seen_at > now() - interval '10 minutes' AND latest.scan_hash = checkouts.scan_hash
             AND checkouts.missing_since IS NULL, false)";

/// Over `observations`, its `checkouts` and their `machines`.
pub const OBSERVATION_COLUMNS: &str = "
    observations.check_id, observations.unit_id, observations.check_revision, observations.unit_revision,
    observations.environment, observations.branch, observations.head, observations.result, observations.reason,
    observations.found, observations.observed_at, machines.name AS machine, checkouts.path AS folder";

pub fn observation(row: &Row) -> ApiResult<Observation> {
    Ok(Observation {
        finding: CheckFinding {
            result: row.word("result")?,
            reason: row.word("reason")?,
            found: row.try_get("found")?,
        },
        unit_revision: row.count("unit_revision")?,
        check_revision: row.count("check_revision")?,
        environment: row.try_get("environment")?,
        machine: row.try_get("machine")?,
        folder: row.try_get("folder")?,
        branch: row.try_get("branch")?,
        head: row.try_get("head")?,
        observed_at: row.try_get("observed_at")?,
    })
}

/// Their checks, each with what it last saw in each checkout.
pub async fn of_units(db: &impl Sql, unit_ids: Vec<&str>) -> ApiResult<Vec<Check>> {
    if unit_ids.is_empty() {
        return Ok(Vec::new());
    }
    let select = format!(
        "SELECT seen.* FROM checks, LATERAL (
             SELECT {OBSERVATION_COLUMNS}, seen_at, {IS_FRESH} AS is_fresh,
                    is_mainline AND live_checkout_id = checkouts.id AS is_decisive
             FROM latest_observations AS latest JOIN observations ON serial = observation
             JOIN checkouts ON checkouts.id = latest.checkout_id JOIN machines ON machines.id = machine_id
             JOIN listings USING (project_id) WHERE latest.check_id = checks.id
             ORDER BY is_decisive DESC, result = 'pass', checkouts.id LIMIT {MOST_SHOWN}) AS seen
         WHERE checks.unit_id = ANY ($1) ORDER BY is_decisive DESC, result = 'pass', machine, folder"
    );
    let mut checks = stored::load(db, &unit_ids).await?;
    for row in db.rows(&select, &[&unit_ids]).await? {
        let id: &str = row.try_get("check_id")?;
        let Some(check) = checks.iter_mut().find(|check| check.id == id) else { continue };
        check.latest.push(LatestObservation {
            observation: observation(&row)?,
            seen_at: row.try_get("seen_at")?,
            fresh: row.try_get("is_fresh")?,
            decisive: row.try_get("is_decisive")?,
        });
    }
    Ok(checks)
}

/// Each unit's checks, with their results in that one checkout. No other's results count.
pub async fn known(
    db: &impl Sql,
    unit_ids: Vec<&str>,
    checkout: Option<i64>,
) -> ApiResult<HashMap<String, Vec<KnownCheck>>> {
    let mut known: HashMap<String, Vec<KnownCheck>> = HashMap::new();
    if unit_ids.is_empty() {
        return Ok(known);
    }
    let result = format!(
        ", (SELECT result FROM latest_observations AS latest JOIN observations ON serial = observation
            JOIN checkouts ON checkouts.id = $2
            WHERE latest.check_id = checks.id AND latest.checkout_id = $2 AND {IS_FRESH}) AS result"
    );
    let select = format!("{} WHERE unit_id = ANY ($1) ORDER BY number", stored::select(&result));
    for row in db.rows(&select, &[&unit_ids, &checkout]).await? {
        let Check { unit, number, purpose, expect, .. } = stored::read(&row)?;
        let result =
            row.try_get::<_, Option<&str>>("result")?.filter(|_| expect != Expectation::Other);
        known.entry(unit).or_default().push(KnownCheck {
            number,
            is_applicability: purpose == CheckPurpose::Applicability,
            expect,
            result: result.map_or(Ok(CheckResult::Unknown), str::parse)?,
        });
    }
    Ok(known)
}
