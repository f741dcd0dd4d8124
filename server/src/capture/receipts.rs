//! Matches what a worker saw in a session's history with what was offered to that session.

use hangar_api::capture::{CaptureBatch, Sighting};
use hangar_api::deliveries::Reception;
use hangar_memory::receipt::{self, Arrival, Offered};
use jiff::Timestamp;
use tokio_postgres::Row;

use super::consents::Consents;
use crate::access::OwnMachine;
use crate::database::sql::{Columns, Param, Sql};
use crate::http::error::ApiResult;

/// A reception only ever rises, so reading a history again changes nothing.
pub async fn record(
    db: &impl Sql,
    consents: &Consents,
    machine: &OwnMachine,
    batch: &CaptureBatch,
) -> ApiResult<()> {
    // By the session that the hook named, and never by time.
    let select = "
        SELECT serial, offers.id, road, rendered_hash, reception, at, coalesce(merged_into, projects.id) AS home_id,
               array(SELECT hash FROM offer_units WHERE offer = serial ORDER BY position) AS unit_hashes
        FROM contexts JOIN offers ON context_id = contexts.id JOIN projects ON projects.id = offers.project_id
        WHERE $4 AND (machine_id, contexts.agent, session, recipient) = ($1, $2, $3, '') AND road <> 'mcp' AND reception <> 'full'
        ORDER BY serial FOR NO KEY UPDATE OF offers";
    let agent = batch.agent.to_string();
    let params: [&dyn Param; 4] =
        [&machine.id, &agent, &batch.session, &batch.agent.has_receipt_site()];
    let mut verified_at = None;
    for offer in db.rows(select, &params).await? {
        // The session may have wandered into a project with another setting.
        let Some(since) = consents.allowed(batch.agent, offer.try_get("home_id")?).periods.receipts
        else {
            continue;
        };
        let (serial, at): (i64, Timestamp) = (offer.try_get("serial")?, offer.try_get("at")?);
        let is_covered =
            batch.covered.is_some_and(|covered| (covered.from..=covered.until).contains(&at))
                && (at >= since || batch.backfill.is_some());
        let arrival = best_arrival(&offer, &batch.sightings)?;
        let reception = match &arrival {
            Some(arrival) => arrival.reception,
            None if is_covered => Reception::NotObserved,
            None => continue,
        };
        if reception > offer.word("reception")? {
            let raise = "UPDATE offers SET reception = $2, doubt = NULL WHERE serial = $1";
            db.run(raise, &[&serial, &reception.to_string()]).await?;
        }
        match arrival {
            Some(Arrival { reception: Reception::Full, .. }) => {
                verified_at = verified_at.max(Some(at))
            }
            Some(Arrival { intact, .. }) => {
                let positions = (1_i64..).zip(intact).filter(|(_, is_intact)| *is_intact);
                let positions: Vec<i64> = positions.map(|(position, _)| position).collect();
                let mark = "UPDATE offer_units SET is_intact = true WHERE offer = $1 AND position = ANY ($2)";
                db.run(mark, &[&serial, &positions]).await?;
            }
            None => {}
        }
    }

    let note_version = "
        INSERT INTO agent_versions AS known
        SELECT $1, $2, $4, max(invoked_at), $5 FROM contexts WHERE (machine_id, agent, session) = ($1, $2, $3) HAVING count(*) > 0
        ON CONFLICT (machine_id, agent, version) DO UPDATE
        SET invoked_at = greatest(known.invoked_at, excluded.invoked_at), verified_at = greatest(known.verified_at, $5)";
    let version = batch.version.as_deref().unwrap_or_default();
    db.run(note_version, &[&machine.id, &agent, &batch.session, &version, &verified_at]).await?;
    Ok(())
}

fn best_arrival(offer: &Row, sightings: &[Sighting]) -> ApiResult<Option<Arrival>> {
    let (id, unit_hashes): (&str, Vec<String>) =
        (offer.try_get("id")?, offer.try_get("unit_hashes")?);
    let offered = Offered {
        road: offer.word("road")?,
        rendered_hash: offer.try_get("rendered_hash")?,
        unit_hashes: &unit_hashes,
    };
    let arrivals = sightings.iter().filter(|seen| seen.contract == id);
    let arrivals = arrivals.filter_map(|seen| receipt::judge(&offered, seen));
    Ok(arrivals
        .max_by_key(|it| (it.reception, it.intact.iter().filter(|is_intact| **is_intact).count())))
}
