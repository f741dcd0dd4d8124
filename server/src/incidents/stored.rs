//! Incidents as they are stored, and whether their rule had been delivered.

use hangar_api::contract::UnitRef;
use hangar_api::incidents::{DeliveredBefore, Incident};
use hangar_api::notes::{Note, NoteState};
use hangar_api::refusal::RefusalCode;
use tokio_postgres::Row;

use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::checks::{self, IS_FRESH, OBSERVATION_COLUMNS};
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};

pub const FROM: &str = "
    incidents JOIN observations ON observations.serial = observation JOIN checkouts ON checkouts.id = checkout_id";

/// The offer that proves it. The context is the session whose own history shows the last edit of
/// the file since the check passed: no session is picked because it ran at about that time.
/// It is worked out on each read, since receipts come later than the failure.
const DELIVERY: &str = "(
    SELECT offers.id FROM (
        SELECT sessions.agent, sessions.session, facts.at FROM captured_sessions AS sessions
        JOIN facts ON facts.session = sessions.serial
        WHERE sessions.machine_id = checkouts.machine_id AND sessions.project_id = checkouts.project_id
          AND last_at > observations.observed_at - interval '7 days' AND facts.at <= observations.observed_at
          AND happening->>'kind' = 'edit' AND happening->'paths' @> (incidents.expect->'path')
          AND facts.at >= coalesce((
              SELECT max(observed_at) FROM observations AS earlier WHERE earlier.result = 'pass'
                 AND (earlier.check_id, earlier.checkout_id) = (observations.check_id, observations.checkout_id)
                 AND earlier.serial < observations.serial), '-infinity')
        ORDER BY facts.at DESC LIMIT 1) AS edit
    JOIN contexts ON (contexts.machine_id, contexts.agent, contexts.session, recipient)
                   = (checkouts.machine_id, edit.agent, edit.session, '')
    JOIN offers ON context_id = contexts.id AND offers.at <= edit.at
    JOIN offer_units ON offer = offers.serial
     AND (offer_units.unit_id, offer_units.revision) = (observations.unit_id, observations.unit_revision)
    WHERE reception = 'full' OR (reception = 'partial' AND is_intact) ORDER BY offers.serial DESC LIMIT 1)";

pub fn columns() -> String {
    format!(
        "incidents.id, purpose, expect, verdict, judged_by, unit.kind, headline, {OBSERVATION_COLUMNS}, {PROJECT_COLUMNS},
         {DELIVERY} AS delivery, EXISTS (
             SELECT FROM latest_observations AS latest JOIN observations AS last ON last.serial = latest.observation
             WHERE (latest.check_id, latest.checkout_id) = (observations.check_id, observations.checkout_id)
               AND last.result = 'pass' AND {IS_FRESH}) AS passes_now"
    )
}

pub fn from() -> String {
    format!(
        "{FROM} JOIN machines ON machines.id = machine_id {}
         JOIN LATERAL (SELECT kind, headline FROM units WHERE units.id = unit_id OFFSET 0) AS unit ON true",
        authorship::join_project("checkouts")
    )
}

pub fn read(row: &Row) -> ApiResult<Incident> {
    let (observation, delivery) =
        (checks::observation(row)?, row.try_get::<_, Option<String>>("delivery")?);
    Ok(Incident {
        id: row.try_get("id")?,
        unit: UnitRef {
            kind: row.word("kind")?,
            id: row.try_get("unit_id")?,
            revision: observation.unit_revision,
        },
        text: row.try_get("headline")?,
        project: authorship::project_name(row)?,
        check: row.try_get("check_id")?,
        purpose: row.word("purpose")?,
        expect: row.json("expect")?,
        observation,
        passes_now: row.try_get("passes_now")?,
        delivered_before: if delivery.is_some() {
            DeliveredBefore::Yes
        } else {
            DeliveredBefore::Unknown
        },
        delivery,
        verdict: row.optional_word("verdict")?,
        judged_by: row.try_get("judged_by")?,
    })
}

pub fn listed(family: Option<&Family>, is_judged: bool) -> Conditions {
    let mut conditions = Family::conditions(family, "checkouts");
    conditions.add(format!("NOT is_challenge AND (verdict IS NOT NULL) = {is_judged}"));
    conditions.add("observations.unit_id NOT IN (SELECT id FROM forgotten)");
    conditions
}

pub async fn waiting(db: &impl Sql) -> ApiResult<i64> {
    Ok(db.count(FROM, &listed(None, false)).await?)
}

pub async fn find(db: &impl Sql, id: &str) -> ApiResult<Incident> {
    let select = format!(
        "SELECT {} FROM {} WHERE incidents.id = $1 AND NOT is_challenge",
        columns(),
        from()
    );
    read(&db.row(&select, &[&id]).await?.ok_or_else(|| {
        let error = format!("No incident has the id `{id}`");
        ApiError::new(RefusalCode::NotFound, error, "`hangar incidents` lists them")
    })?)
}

/// Gives a challenged note its evidence.
pub async fn fill_challenge(db: &impl Sql, note: &mut Note) -> ApiResult<()> {
    if note.state == NoteState::Challenged {
        let select = format!(
            "SELECT {} FROM {} WHERE observations.unit_id = $1 AND is_challenge ORDER BY incidents.serial DESC LIMIT 1",
            columns(),
            from()
        );
        note.challenge =
            db.row(&select, &[&note.id]).await?.as_ref().map(read).transpose()?.map(Box::new);
    }
    Ok(())
}

/// Unless the same revisions have already failed in the same environment.
pub async fn open(db: &impl Sql, observation: i64, is_challenge: bool) -> ApiResult<()> {
    let insert = "
        INSERT INTO incidents (id, observation, purpose, expect, is_challenge)
        SELECT $1, serial, purpose, expect, $3 FROM observations AS new JOIN checks ON checks.id = check_id
        WHERE serial = $2 AND NOT EXISTS (
            SELECT FROM observations AS old JOIN incidents ON observation = old.serial
            WHERE (old.check_id, old.checkout_id, old.check_revision, old.unit_revision, old.environment)
                = (new.check_id, new.checkout_id, new.check_revision, new.unit_revision, new.environment))";
    db.run(insert, &[&authorship::new_id('i')?, &observation, &is_challenge]).await?;
    Ok(())
}
