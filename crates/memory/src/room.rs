//! How many notes a project may have. They are in every agent's context, so there is little room.

use hangar_api::notes::{Note, NoteState, Room};

const PROJECT_CHARS: u32 = 2000;
const EVERYWHERE_CHARS: u32 = 1000;
pub const SLEEPING_NOTES: u32 = 30;
pub const WAITING_PROPOSALS: u32 = 20;

/// The cap that a note would exceed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Full {
    Characters,
    Sleeping,
}

/// Whether agents get it. Only such a note takes room.
pub fn is_in_force(note: &Note) -> bool {
    note.state == NoteState::Approved && !note.expired && !note.unverified
}

/// What `notes`, all of one project or all for every project, take.
pub fn taken<'a>(everywhere: bool, notes: impl IntoIterator<Item = &'a Note>) -> Room {
    let mut room = Room {
        most_characters: if everywhere { EVERYWHERE_CHARS } else { PROJECT_CHARS },
        most_sleeping: SLEEPING_NOTES,
        ..Room::default()
    };
    for note in notes.into_iter().filter(|note| is_in_force(note)) {
        match note.place {
            Some(_) => room.sleeping += 1,
            None => room.characters += characters(note),
        }
    }
    room
}

pub fn characters(note: &Note) -> u32 {
    u32::try_from(note.text.chars().count()).unwrap_or(u32::MAX)
}

/// Whether `note` can join those that take `room`.
pub fn admit(room: Room, note: &Note) -> Result<(), Full> {
    match note.place {
        Some(_) if room.sleeping >= room.most_sleeping => Err(Full::Sleeping),
        None if room.characters.saturating_add(characters(note)) > room.most_characters => {
            Err(Full::Characters)
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::note;

    #[test]
    fn room_is_counted_in_characters_and_only_for_notes_in_force() {
        let long = note("a", &"ñ".repeat(499), None);
        let expired = Note { expired: true, ..long.clone() };
        let room = taken(true, [&long, &long, &expired, &note("b", "Sleeps", Some("a/**"))]);
        assert_eq!((room.characters, room.sleeping), (998, 1));
        assert_eq!(admit(room, &note("c", "ññ", None)), Ok(()));
        assert_eq!(admit(room, &note("c", "ñññ", None)), Err(Full::Characters));
        assert_eq!(admit(room, &note("c", "ñññ", Some("a"))), Ok(()));
        let full = Room { sleeping: SLEEPING_NOTES, ..room };
        assert_eq!(admit(full, &note("c", "ñ", Some("a"))), Err(Full::Sleeping));
    }
}
