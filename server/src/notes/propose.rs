//! An agent's proposal, and what any new note starts as.

use deadpool_postgres::Object;
use hangar_api::notes::{Authority, MAX_NOTE_CHARS, Note, NoteState};
use hangar_memory::{place, untrusted};
use jiff::Timestamp;

use super::caps;
use super::stored::{self, StoredNote};
use crate::authorship::{self, Family};
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};

pub enum Proposed {
    /// With how many wait in its project now.
    New {
        note: Box<Note>,
        waiting: i64,
    },
    AlreadyWaiting(String),
    AlreadyApproved,
}

/// Not yet saved, and without the names of its project and its agent.
pub fn draft(text: String, project_id: Option<i64>) -> ApiResult<StoredNote> {
    let now = Timestamp::now();
    let note = Note {
        id: authorship::new_id('n')?,
        revision: 0,
        state: NoteState::Proposed,
        text,
        project: None,
        everywhere: project_id.is_none(),
        place: None,
        valid_until: None,
        expired: false,
        unverified: false,
        last_delivery: None,
        predicates: <_>::default(),
        checks: 0,
        challenge: None,
        provenance: None,
        authority: Authority::OwnerInstruction,
        proposed_by: None,
        decided_by: None,
        successor: None,
        created_at: now,
        changed_at: now,
    };
    Ok(StoredNote { note, project_id, home_id: project_id, agent_id: None })
}

/// Exactly as an agent will read it, since that is what the owner approves.
pub fn checked_text(field: &str, typed: &str) -> ApiResult<String> {
    authorship::line(field, &untrusted::defuse(typed), MAX_NOTE_CHARS)
}

/// None if it is empty.
pub fn checked_place(typed: &str) -> ApiResult<Option<String>> {
    let refused = |fault: String| {
        ApiError::invalid("where", fault).with_hint("Correct it, or leave it out, and try again")
    };
    if hangar_secrets::redact_keys(typed) != typed {
        return Err(refused("it holds what looks like a key".to_owned()));
    }
    let parse = || place::parse(typed).map_err(|fault| refused(fault.to_string()));
    (!typed.trim().is_empty()).then(parse).transpose()
}

pub async fn propose(
    db: &mut Object,
    family: &Family,
    agent_id: i64,
    text: &str,
    place: Option<&str>,
    everywhere: bool,
) -> ApiResult<Proposed> {
    let mut new = draft(checked_text("note", text)?, Some(family.id))?;
    new.agent_id = Some(agent_id);
    new.note = Note {
        revision: 1,
        everywhere,
        place: checked_place(place.unwrap_or_default())?,
        authority: Authority::AgentReport,
        ..new.note
    };
    let note = &new.note;

    let transaction = db.transaction().await?;
    transaction.lock(Lock::Memory).await?;
    let says_the_same = |other: &Note| {
        other.text == note.text && other.place == note.place && (other.everywhere || !everywhere)
    };
    if stored::in_force(&transaction, Some(family)).await?.iter().any(says_the_same) {
        return Ok(Proposed::AlreadyApproved);
    }
    let mut in_queue = Family::conditions(Some(family), "notes");
    in_queue.add("state = 'proposed'");
    let queue = stored::load(&transaction, &in_queue).await?;
    if let Some(same) = queue.into_iter().find(|it| says_the_same(&it.note)) {
        return Ok(Proposed::AlreadyWaiting(same.note.id));
    }
    let waiting = caps::check_queue(&transaction, family, 1).await?;
    new.save(&transaction, None).await?;
    transaction.commit().await?;
    Ok(Proposed::New { note: Box::new(new.note), waiting })
}

/// One that Hangar found. The caller holds `Lock::Memory`, and has seen to the queue's room.
pub async fn propose_found(
    db: &impl Sql,
    (project_id, everywhere): (Option<i64>, bool),
    text: &str,
    place: Option<&str>,
) -> ApiResult<String> {
    let mut new = draft(checked_text("text", text)?, project_id)?;
    let place = checked_place(place.unwrap_or_default())?;
    new.note = Note { revision: 1, everywhere, place, authority: Authority::Inference, ..new.note };
    new.save(db, None).await?;
    Ok(new.note.id)
}
