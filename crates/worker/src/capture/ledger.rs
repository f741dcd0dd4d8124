//! What is known of each transcript between passes. It holds sizes, times and hashes only.

use std::collections::BTreeMap;

use hangar_api::consent::Grant;
use hangar_api::programs::AgentProgram;
use hangar_history::{Cursor, Mark, Transcript};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::permit::Permit;

/// Some file systems round a file's time down.
const COARSEST_FILE_TIME: SignedDuration = SignedDuration::from_secs(2);
/// How old a session may be and still be placed anew when the checkouts or the grants change.
const RECENT: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub sources: BTreeMap<AgentProgram, BTreeMap<String, Entry>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub mark: Mark,
    /// How it stood when it was first seen under the latest grant.
    pub boundary: Mark,
    /// By the server's clock, as are the times of its tracks.
    pub boundary_at: Timestamp,
    pub is_due: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipts: Option<Track>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facts: Option<Track>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub turns: BTreeMap<Grant, Track>,
}

/// How far a transcript has been read for one purpose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// The start of the period that it belongs to. Another period gets another track.
    pub since: Timestamp,
    pub cursor: Cursor,
    /// No record that was written after this has been skipped.
    pub whole_from: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compacted_at: Option<Timestamp>,
}

impl Ledger {
    /// Takes in a source's listing, given the first and the last start of its periods.
    pub fn note(
        &mut self,
        agent: AgentProgram,
        listed: &[Transcript],
        (earliest, latest): (Timestamp, Timestamp),
        permit: &Permit,
        is_new_permit: bool,
    ) {
        let (now, mut before) = (permit.now(), self.sources.remove(&agent).unwrap_or_default());
        let entries = listed.iter().map(|transcript| {
            let (key, mark) = (transcript.key.to_string(), transcript.mark);
            let modified = permit.told(mark.modified);
            let may_be_allowed = earliest.duration_since(modified) <= COARSEST_FILE_TIME;
            let mut entry = before.remove(&key).unwrap_or(Entry {
                mark,
                boundary: mark,
                boundary_at: now,
                is_due: may_be_allowed,
                receipts: None,
                facts: None,
                turns: BTreeMap::new(),
            });
            let is_recent = now.duration_since(modified) < RECENT;
            entry.is_due |= entry.mark != mark || (is_new_permit && is_recent && may_be_allowed);
            entry.mark = mark;
            if entry.boundary_at < latest {
                (entry.boundary, entry.boundary_at) = (mark, now);
            }
            (key, entry)
        });
        self.sources.insert(agent, entries.collect());
    }

    pub fn entry(&mut self, transcript: &Transcript) -> Option<&mut Entry> {
        self.sources.get_mut(&transcript.agent)?.get_mut(&transcript.key.to_string())
    }
}
