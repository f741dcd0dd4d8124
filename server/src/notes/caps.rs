//! The caps, and their refusals. Whoever adds to a count holds `Lock::Memory`.

use hangar_api::notes::{Note, Room};
use hangar_api::refusal::RefusalCode;
use hangar_memory::room::{self, Full, WAITING_PROPOSALS};

use super::stored::{self, StoredNote};
use crate::authorship::Family;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};

/// The notes in force that share one room: a project's own, or else those for all projects.
pub async fn occupants(db: &impl Sql, scope: Option<i64>) -> ApiResult<Vec<Note>> {
    let family = match scope {
        Some(project_id) => Some(Family::of(db, project_id).await?),
        None => None,
    };
    let mut notes = stored::in_force(db, family.as_ref()).await?;
    notes.retain(|note| note.everywhere == scope.is_none());
    Ok(notes)
}

/// Refuses a saved note that does not fit, unless it takes no more than the notes `before` gave up.
pub async fn check_room(db: &impl Sql, saved: &StoredNote, before: &[StoredNote]) -> ApiResult<()> {
    let (note, scope) = (&saved.note, saved.scope());
    let before = before.iter().filter(|other| other.scope() == scope).map(|other| &other.note);
    let (freed, needed) = (room::taken(note.everywhere, before), room::taken(false, [note]));
    // A merge can leave a project over its caps, and the owner must be able to shorten its notes.
    if needed.characters <= freed.characters && needed.sleeping <= freed.sleeping {
        return Ok(());
    }
    let others = occupants(db, scope).await?;
    let taken = room::taken(note.everywhere, others.iter().filter(|other| other.id != note.id));
    let Room { characters, most_characters, most_sleeping, sleeping } = taken;
    let whose = if note.everywhere { "The notes for all projects" } else { "This project's notes" };
    room::admit(taken, note).map_err(|full| match full {
        Full::Characters => ApiError::new(
            RefusalCode::NotesFull,
            format!(
                "{whose} take {characters} of their {most_characters} characters, and this one has {}",
                needed.characters
            ),
            "Replace a note with it, shorten it, or limit it to a path",
        ),
        Full::Sleeping => ApiError::new(
            RefusalCode::SleepingNotesFull,
            format!("{whose} take {sleeping} of their {most_sleeping} slots for notes with a path"),
            "Replace one of those with it, or discard one",
        ),
    })
}

/// Notes and decisions. Without a family, those that came from no project.
async fn waiting(db: &impl Sql, family: Option<&Family>) -> ApiResult<i64> {
    let count = "
        SELECT count(*) FROM (
            SELECT project_id FROM notes WHERE state = 'proposed'
            UNION ALL SELECT project_id FROM decisions WHERE state = 'active' AND authority = 'inference') AS waiting
        WHERE project_id = ANY ($1) OR ($1 IS NULL AND project_id IS NULL)";
    Ok(db.value(count, &[&family.map(|family| &family.ids)]).await?)
}

/// How many more proposals may wait.
pub async fn queue_room(db: &impl Sql, family: Option<&Family>) -> ApiResult<i64> {
    Ok((i64::from(WAITING_PROPOSALS) - waiting(db, family).await?).max(0))
}

/// How many proposals wait in a project, if that leaves room for so many `more`.
pub async fn check_queue(db: &impl Sql, family: &Family, more: i64) -> ApiResult<i64> {
    let waiting = waiting(db, Some(family)).await?;
    if waiting + more > WAITING_PROPOSALS.into() {
        return Err(ApiError::new(
            RefusalCode::QueueFull,
            format!("This project's queue is full: {WAITING_PROPOSALS} proposals may wait"),
            "The owner must first approve or reject some, in Hangar's Inbox or with `hangar approvals`",
        ));
    }
    Ok(waiting + more)
}
