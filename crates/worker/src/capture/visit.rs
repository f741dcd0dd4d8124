//! Reads what is new in one transcript, for each purpose from its own cursor.

use std::collections::BTreeMap;

use hangar_api::capture::{CaptureBatch, Periods};
use hangar_api::consent::Grant;
use hangar_api::facts::{Fact, Happening, Lifecycle};
use hangar_history::{Cursor, Error, Gathered, RecordId, Stop, Transcript};
use hangar_local::nudges::SessionNudge;
use jiff::Timestamp;

use super::budget::Allowance;
use super::ledger::{Entry, Track};
use super::permit::{Permit, Placed};
use super::{batches, turns};

pub struct Visited {
    /// To be kept once the server has taken every batch.
    pub entry: Entry,
    pub batches: Vec<CaptureBatch>,
}

/// None while its checkout is paused. Nothing is read then, and it stays due.
pub fn visit(
    permit: &Permit,
    transcript: &Transcript,
    mut entry: Entry,
    nudges: &[SessionNudge],
    allowance: &mut Allowance,
) -> Result<Option<Visited>, Error> {
    entry.is_due = false;
    let head = transcript.head()?.inspect(|head| allowance.spend(head.bytes_read));
    let placed = head.and_then(|head| permit.place(transcript.agent, head));
    let Some((since, placed)) = placed.and_then(|it| Some((it.periods.receipts?, it))) else {
        return Ok(Some(Visited { entry, batches: Vec::new() }));
    };
    if permit.plan.paused.contains(&placed.checkout.id) {
        return Ok(None);
    }
    let track = |kept: &Option<Track>, since| {
        let kept = kept.clone().filter(|track| track.since == since);
        kept.unwrap_or_else(|| match permit.began_after(&placed.head, since) {
            true => {
                Track { since, cursor: Cursor::default(), whole_from: since, compacted_at: None }
            }
            false => {
                let cursor = transcript.cursor_after(entry.boundary);
                Track { since, cursor, whole_from: entry.boundary_at, compacted_at: None }
            }
        })
    };
    let mut receipts = track(&entry.receipts, since);
    let mut facts = placed.periods.facts.map(|since| track(&entry.facts, since));

    let read = |track: &mut Track, periods, allowance: &mut Allowance| {
        let (what, when) = ((transcript, &placed), (periods, Timestamp::MAX));
        let (reading, gathered) = permit.read(what, when, &track.cursor, allowance.limit())?;
        allowance.spend(reading.bytes);
        track.cursor = reading.cursor;
        if gathered.has_gap || reading.stop == Stop::Rewritten {
            track.whole_from = permit.now();
        }
        Ok::<_, Error>((reading.stop, gathered))
    };
    let is_in_step = facts.as_ref().is_some_and(|facts| facts.cursor == receipts.cursor);
    let periods = Periods { facts: placed.periods.facts.filter(|_| is_in_step), ..placed.periods };
    let (stop, mut gathered) = read(&mut receipts, periods, allowance)?;
    entry.is_due = stop == Stop::Limit;
    match &mut facts {
        Some(facts) if is_in_step => *facts = Track { since: facts.since, ..receipts.clone() },
        Some(_) if allowance.is_spent() => entry.is_due = true,
        Some(facts) => {
            let (stop, more) =
                read(facts, Periods { receipts: None, ..placed.periods }, allowance)?;
            entry.is_due |= stop == Stop::Limit;
            gathered.facts.extend(more.facts);
        }
        None => {}
    }

    let (mut tracks, mut marks) = (BTreeMap::new(), Vec::new());
    for grant in Grant::OF_TURNS {
        let Some(since) = placed.periods.of_turns(grant) else { continue };
        let mut own = track(&entry.turns.get(&grant).cloned(), since);
        if allowance.is_spent() {
            entry.is_due = true;
        } else {
            let (what, when) = ((transcript, &placed.head), since..Timestamp::MAX);
            let from = (&own.cursor, &mut own.compacted_at);
            let (reading, found) =
                turns::read(permit, what, (grant, when), from, allowance.limit())?;
            allowance.spend(reading.bytes);
            entry.is_due |= reading.stop == Stop::Limit;
            own.cursor = reading.cursor;
            marks.extend(found);
        }
        tracks.insert(grant, own);
    }

    let ended_at = note_ends(permit, &placed, since, nudges, &mut gathered);
    let (agent, from) = (transcript.agent, receipts.whole_from);
    let covered = batches::covered(agent, &placed, from, gathered.latest, ended_at);
    let batches =
        batches::split(agent, &placed, (gathered, marks), covered.filter(|_| stop == Stop::End));
    Ok(Some(Visited {
        entry: Entry { receipts: Some(receipts), facts, turns: tracks, ..entry },
        batches,
    }))
}

/// No history records its own end; only the hook knows of it. Returns the latest.
fn note_ends(
    permit: &Permit,
    placed: &Placed,
    since: Timestamp,
    nudges: &[SessionNudge],
    gathered: &mut Gathered,
) -> Option<Timestamp> {
    let head = &placed.head;
    let ends = nudges.iter().filter(|it| it.has_ended && it.session == head.session);
    let ends = ends.filter(|end| !head.is_subagent && permit.told(end.at) >= since);
    gathered.facts.extend(ends.clone().map(|end| Fact {
        record: RecordId::of("end").and(end.at.to_string()).to_string(),
        index: 0,
        at: Some(permit.told(end.at)),
        what: Happening::Lifecycle { stage: Lifecycle::End },
    }));
    ends.map(|end| permit.told(end.at)).max()
}
