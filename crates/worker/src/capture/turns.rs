//! The owner's turns. The server is told where they are, and a study reads them again from there.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hangar_api::consent::Grant;
use hangar_api::studies::{BriefedTurn, Record, TurnMark, TurnPlace};
use hangar_history::{Cursor, Error, Head, Limit, OVERSHOOT, Reading, Speech, Stores, Transcript};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::budget::PASS_BYTES;
use super::permit::Permit;

/// A turn lies within one pass of its cursor.
const ONE_PASS: Limit = Limit { bytes: PASS_BYTES + OVERSHOOT, deadline: None };

fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// Reads on from `cursor`, and marks the turns of the time `when`.
pub fn read(
    permit: &Permit,
    (transcript, head): (&Transcript, &Head),
    (grant, when): (Grant, Range<Timestamp>),
    (cursor, compacted_at): (&Cursor, &mut Option<Timestamp>),
    limit: Limit,
) -> Result<(Reading, Vec<TurnMark>), Error> {
    let (mut speech, cursor) =
        (Speech::new(transcript.agent, head, *compacted_at), cursor.without_calls());
    let reading = transcript.read(head, &cursor, limit, |event| speech.add(event))?;
    *compacted_at = speech.compacted_at;
    let cursor = serde_json::to_string(&cursor).unwrap_or_default();
    let marks = speech.turns.into_iter().map(|turn| TurnMark {
        grant,
        at: permit.told(turn.at),
        chars: turn.text.chars().count().try_into().unwrap_or(u32::MAX),
        place: TurnPlace {
            hash: hash(&turn.text),
            transcript: transcript.key.to_string(),
            record: turn.id.to_string(),
            cursor: cursor.clone(),
        },
    });
    // A copy goes on with the conversation that it came from, and so is no case of its own.
    let counts = !((head.is_copy || head.is_fork) && grant == Grant::Twin);
    Ok((reading, marks.filter(|mark| counts && when.contains(&mark.at)).collect()))
}

/// Those of `wanted` that still read as they did, in sessions where `grant` still holds.
pub fn recall(permit: &Permit, grant: Grant, wanted: &[BriefedTurn]) -> Result<Vec<Record>, Error> {
    let mut listed = Vec::new();
    for agent in BTreeSet::from_iter(wanted.iter().map(|turn| turn.agent)) {
        let stores = Stores::from_environment().filter(|_| permit.source(agent).is_some());
        listed.extend(stores.map(|it| it.transcripts(agent)).transpose()?.unwrap_or_default());
    }
    let mut found = BTreeMap::new();
    for BriefedTurn { agent, place, .. } in wanted {
        let is_it = |it: &&Transcript| it.agent == *agent && it.key.to_string() == place.transcript;
        let Some(transcript) = listed.iter().find(is_it) else { continue };
        let Ok(cursor) = serde_json::from_str::<Cursor>(&place.cursor) else { continue };
        if found.contains_key(&(&place.transcript, place.record.clone())) {
            continue;
        }
        let placed = transcript.head()?.and_then(|head| permit.place(*agent, head));
        let Some(placed) = placed.filter(|it| it.periods.of_turns(grant).is_some()) else {
            continue;
        };
        let mut speech = Speech::new(*agent, &placed.head, None);
        transcript.read(&placed.head, &cursor, ONE_PASS, |event| speech.add(event))?;
        found.extend(
            speech.turns.into_iter().map(|it| ((&place.transcript, it.id.to_string()), it.text)),
        );
    }
    let record = |BriefedTurn { id, place, .. }: &BriefedTurn| {
        let text = found.get(&(&place.transcript, place.record.clone()))?;
        (hash(text) == place.hash).then(|| Record {
            id: id.clone(),
            text: text.clone(),
            author: None,
        })
    };
    Ok(wanted.iter().filter_map(record).collect())
}
