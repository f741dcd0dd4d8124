//! What is sent of one read.

use hangar_api::capture::{
    CaptureBatch, Covered, MAX_BATCH_FACTS, MAX_BATCH_SIGHTINGS, MAX_BATCH_TURNS,
};
use hangar_api::programs::AgentProgram;
use hangar_api::studies::TurnMark;
use hangar_history::Gathered;
use jiff::{SignedDuration, Timestamp};

use super::permit::Placed;

/// An agent records an offer some time after the server made it, and may write other records first.
const RECORDING_DELAY: SignedDuration = SignedDuration::from_secs(10);

/// The time in which an offer that was not sighted cannot be in a history that was read to its end.
pub fn covered(
    agent: AgentProgram,
    placed: &Placed,
    from: Timestamp,
    latest_record: Option<Timestamp>,
    ended_at: Option<Timestamp>,
) -> Option<Covered> {
    let until = latest_record.and_then(|at| at.checked_sub(RECORDING_DELAY).ok()).max(ended_at)?;
    let can_tell = agent.has_receipt_site() && !placed.head.is_subagent;
    (can_tell && from <= until).then_some(Covered { from, until })
}

/// To be sent in order: the last says what is covered.
pub fn split(
    agent: AgentProgram,
    placed: &Placed,
    (gathered, turns): (Gathered, Vec<TurnMark>),
    covered: Option<Covered>,
) -> Vec<CaptureBatch> {
    let (mut facts, mut sightings) = (gathered.facts.into_iter(), gathered.sightings.into_iter());
    let (mut batches, mut turns) = (Vec::new(), turns.into_iter());
    while facts.len() + sightings.len() + turns.len() > 0
        || (batches.is_empty() && covered.is_some())
    {
        batches.push(CaptureBatch {
            agent,
            session: placed.head.session.clone(),
            version: gathered.version.clone(),
            checkout: placed.checkout.id,
            periods: placed.periods,
            backfill: None,
            facts: facts.by_ref().take(MAX_BATCH_FACTS).collect(),
            sightings: sightings.by_ref().take(MAX_BATCH_SIGHTINGS).collect(),
            turns: turns.by_ref().take(MAX_BATCH_TURNS).collect(),
            covered: covered.filter(|_| facts.len() + sightings.len() == 0),
        });
    }
    batches
}
