//! The tool calls whose result is in a later line.

use std::collections::VecDeque;

use crate::cursor::CallPlace;
use crate::{Call, RecordId};

/// A call that was cut short never gets a result, so the oldest are forgotten.
const MOST_CALLS: usize = 64;
/// Of their lines, which the next read takes again.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub(crate) struct Calls {
    waiting: VecDeque<(CallPlace, Call)>,
    /// The offset and the length of the line that is being read.
    pub(super) line: (u64, u64),
}

impl Calls {
    /// Of the line that is being read.
    pub fn offset(&self) -> u64 {
        self.line.0
    }

    pub fn begin(&mut self, id: RecordId, call: Call) {
        let (offset, bytes) = self.line;
        self.finish(id);
        self.waiting.push_back((CallPlace { id, offset, bytes }, call));
        while self.waiting.len() > MOST_CALLS
            || lines_of(&self.places()).map(|place| place.bytes).sum::<u64>() > MOST_BYTES
        {
            self.waiting.pop_front();
        }
    }

    pub fn finish(&mut self, id: RecordId) -> Option<Call> {
        let index = self.waiting.iter().position(|(place, _)| place.id == id)?;
        self.waiting.remove(index).map(|(_, call)| call)
    }

    pub(super) fn places(&self) -> Vec<CallPlace> {
        self.waiting.iter().map(|(place, _)| *place).collect()
    }

    /// Takes those of `other` that are at one of `places`.
    pub(super) fn adopt(&mut self, other: Self, places: &[CallPlace]) {
        self.waiting.extend(other.waiting.into_iter().filter(|(place, _)| places.contains(place)));
    }
}

/// One of the places in each line.
pub(super) fn lines_of(places: &[CallPlace]) -> impl Iterator<Item = CallPlace> {
    places.chunk_by(|one, next| one.offset == next.offset).map(|line| line[0])
}
