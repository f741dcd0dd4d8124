//! A note's automatic grounds. The server sees no folder, so a worker says which paths exist.

use hangar_api::checks::{CheckPurpose, Expectation, NewCheck};
use hangar_api::notes::Note;
use hangar_api::refusal::RefusalCode;
use hangar_memory::grounds::{self, MOST_PATHS};

use super::unit::CheckedUnit;
use super::write::Writer;
use crate::database::sql::{Param, Sql};
use crate::http::error::ApiResult;

/// Starts a saved note's grounds anew. What has already failed is not held against it twice.
pub async fn await_grounds(
    db: &impl Sql,
    note: &Note,
    scope: Option<i64>,
    is_first_approval: bool,
) -> ApiResult<()> {
    let (paths, base) =
        (grounds::named_paths(&note.text), note.place.as_deref().map(grounds::base));
    // One that is muted counts again once it has passed.
    let reset = "
        WITH awaited AS (DELETE FROM awaited_grounds WHERE note_id = $1),
             muted AS (
                 UPDATE checks SET is_muted = true WHERE unit_id = $1 AND purpose = 'grounds'
                   AND (NOT is_automatic OR $4 AND expect->>'path' = ANY (array_append($2, $3)))
                   AND EXISTS (SELECT FROM latest_observations AS latest JOIN observations ON serial = observation
                               JOIN listings ON live_checkout_id = latest.checkout_id
                               WHERE latest.check_id = checks.id AND result = 'fail')
                 RETURNING id)
        DELETE FROM checks WHERE unit_id = $1 AND is_automatic AND id NOT IN (TABLE muted)";
    db.run(reset, &[&note.id, &paths, &base, &scope.is_some()]).await?;
    if scope.is_some() && (base.is_some() || !paths.is_empty()) {
        let insert = "
            INSERT INTO awaited_grounds VALUES ($1, $2, $3, (
                SELECT facts->'git'->>'head' FROM listings JOIN checkouts ON id = live_checkout_id
                WHERE listings.project_id = $4 AND $5))";
        let params: &[&dyn Param] = &[&note.id, &paths, &base, &scope, &is_first_approval];
        db.run(insert, params).await?;
    }
    Ok(())
}

/// `existing` is the word of the live checkout, whose id is `checkout`.
pub async fn adopt_grounds(
    writer: &Writer<'_>,
    unit: &CheckedUnit,
    existing: &[String],
    checkout: i64,
    is_mainline: bool,
) -> ApiResult<()> {
    let take = "DELETE FROM awaited_grounds WHERE note_id = $1 RETURNING paths, base";
    let Some(row) = writer.db.row(take, &[&unit.id]).await? else { return Ok(()) };
    let (paths, base): (Vec<String>, Option<String>) = (row.try_get(0)?, row.try_get(1)?);
    let exists = |path: &String| existing.contains(path);
    for path in paths.into_iter().filter(exists).take(MOST_PATHS).chain(base.filter(exists)) {
        let expect = Expectation::PathExists { path, expected: true };
        let id = match writer
            .add(unit, None, NewCheck { purpose: CheckPurpose::Grounds, expect }, true)
            .await
        {
            Ok(row) => row.target,
            // It has that check already, or as many as it may.
            Err(error) if error.0.code == RefusalCode::InvalidCheck => continue,
            Err(error) => return Err(error),
        };
        let found = "INSERT INTO latest_observations VALUES ($1, $2, NULL, now(), NULL, $3, $3)";
        writer.db.run(found, &[&id, &checkout, &is_mainline]).await?;
    }
    Ok(())
}
