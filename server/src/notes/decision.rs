//! One decision of the owner's. Its notes, their snapshots and its audit rows are written together.

use deadpool_postgres::Transaction;
use hangar_api::audit::AuditRow;
use hangar_api::notes::{Authority, MAX_NOTE_CHARS, Note, NoteChange, NoteState};
use hangar_api::refusal::RefusalCode;
use jiff::civil::Date;

use super::propose::{checked_place, draft};
use super::stored::{self, StoredNote};
use super::{caps, list};
use crate::Server;
use crate::access::Approver;
use crate::audit::{self, chain};
use crate::authorship::{self, Family};
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};

pub struct Decision<'a> {
    db: Transaction<'a>,
    actor: &'a str,
    /// The notes that it has read in order to change them, as they were.
    before: Vec<StoredNote>,
    after: Vec<StoredNote>,
    rows: Vec<AuditRow>,
}

/// Makes a decision, or none of it. Returns the notes that it changed, in the order of the changes.
pub async fn make(
    server: &Server,
    Approver(actor): &Approver,
    steps: impl AsyncFnOnce(&mut Decision<'_>) -> ApiResult<()>,
) -> ApiResult<Vec<Note>> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Notes).await?;
    let (changed, last_row) = {
        let mut decision = Decision { db, actor, before: vec![], after: vec![], rows: vec![] };
        steps(&mut decision).await?;
        commit(decision).await?
    };
    if let Some(row) = last_row {
        audit::anchor(server, &mut connection, &row).await;
    }
    Ok(changed)
}

/// The caps are measured last, so that a note may take the room of one that it replaces.
async fn commit(decision: Decision<'_>) -> ApiResult<(Vec<Note>, Option<AuditRow>)> {
    let Decision { db, before, after, mut rows, .. } = decision;
    let mut changed = Vec::new();
    for StoredNote { note, .. } in after {
        let saved = stored::find(&db, &note.id).await?;
        match (saved.note.state, saved.home_id) {
            (NoteState::Approved, _) => caps::check_room(&db, &saved, &before).await?,
            (NoteState::Proposed, Some(project_id)) => {
                caps::check_queue(&db, &Family::of(&db, project_id).await?, 0).await?;
            }
            _ => {}
        }
        changed.push(saved.note);
    }
    db.commit().await?;
    Ok((changed, rows.pop()))
}

fn conflict(error: String) -> ApiError {
    ApiError::new(RefusalCode::Conflict, error, "`hangar notes show ID` has its history")
}

impl Decision<'_> {
    /// The note, if it is as the owner saw it.
    pub async fn take(&mut self, id: &str, seen: Option<u32>) -> ApiResult<StoredNote> {
        let stored = stored::find(&self.db, id).await?;
        let Note { revision, state, .. } = stored.note;
        if seen.is_some_and(|seen| seen != revision) {
            return Err(ApiError::new(
                RefusalCode::StaleRevision,
                format!("The note `{id}` has changed: it is {state}, at revision {revision}"),
                "Look at it again, then decide. Nothing was changed",
            ));
        }
        self.before.push(stored.clone());
        Ok(stored)
    }

    pub async fn take_in(
        &mut self,
        state: NoteState,
        id: &str,
        seen: Option<u32>,
    ) -> ApiResult<StoredNote> {
        match self.take(id, seen).await? {
            stored if stored.note.state == state => Ok(stored),
            other => Err(conflict(format!("The note `{id}` is {}, not {state}", other.note.state))),
        }
    }

    /// Stores `stored` as its next revision.
    pub async fn record(&mut self, operation: &str, mut stored: StoredNote) -> ApiResult<()> {
        // From the snapshots, since the note's own row may have been set back in SQL.
        let last = "SELECT coalesce(max(revision), 0) FROM note_revisions WHERE note_id = $1";
        let last: i64 = self.db.value(last, &[&stored.note.id]).await?;
        stored.note.revision = u32::try_from(last.saturating_add(1)).map_err(ApiError::internal)?;
        stored.note.decided_by = Some(self.actor.to_owned());
        let details = stored.audit_details();
        self.rows
            .push(chain::append(&self.db, self.actor, operation, &stored.note.id, &details).await?);
        stored.save(&self.db, self.rows.first().map(|first| first.sequence)).await?;
        self.after.push(stored);
        Ok(())
    }

    /// Makes `old` an approved note, as changed. With other words, a new note takes its place.
    pub async fn approve(
        &mut self,
        operation: &str,
        old: StoredNote,
        change: NoteChange,
    ) -> ApiResult<()> {
        let text = change.text.map(|text| authorship::line("text", &text, MAX_NOTE_CHARS));
        let mut new = old.clone();
        let mut predecessors = Vec::new();
        if let Some(text) = text.transpose()?.filter(|text| *text != old.note.text) {
            let Note { id, authority, revision, text, .. } = draft(text, None)?.note;
            new.note = Note { id, authority, revision, text, ..new.note };
            predecessors.push(old);
        }
        let note = &mut new.note;
        note.state = NoteState::Approved;
        if note.authority == Authority::AgentReport {
            note.authority = Authority::OwnerConfirmation;
        }
        if let Some(place) = &change.place {
            note.place = checked_place(place)?;
        }
        if let Some(day) = &change.valid_until {
            note.valid_until = checked_day(day, note.valid_until)?;
        }
        note.everywhere = change.everywhere.unwrap_or(note.everywhere);
        if !note.everywhere && new.project_id.is_none() {
            return Err(ApiError::invalid("everywhere", "this note belongs to no project")
                .with_hint("Write a note for the project, and have it replace this one"));
        }
        if let Some(id) = change.replaces.filter(|id| !id.is_empty()) {
            if self.before.iter().any(|taken| taken.note.id == id) {
                return Err(ApiError::invalid("replaces", "a note cannot replace itself"));
            }
            let replaced = self.take_in(NoteState::Approved, &id, None).await?;
            if !new.note.everywhere && replaced.scope().is_some_and(|it| Some(it) != new.home_id) {
                return Err(ApiError::invalid("replaces", "that note is another project's"));
            }
            predecessors.push(replaced);
        }

        let successor = Some(new.note.id.clone());
        self.record(operation, new).await?;
        for mut old in predecessors {
            (old.note.state, old.note.successor) = (NoteState::Superseded, successor.clone());
            self.record("note.supersede", old).await?;
        }
        Ok(())
    }

    /// Puts back every note that the last decision on this one changed.
    pub async fn undo(&mut self, id: &str, seen: Option<u32>) -> ApiResult<()> {
        let revision = i64::from(self.take(id, seen).await?.note.revision);
        self.before.clear();
        let together = "
            SELECT note_id, revision FROM note_revisions
            WHERE decision = (SELECT decision FROM note_revisions WHERE note_id = $1 AND revision = $2)
            ORDER BY note_id <> $1, note_id";
        let rows = self.db.rows(together, &[&id, &revision]).await?;
        if rows.is_empty() {
            return Err(conflict(format!("Nothing has been decided about the note `{id}`")));
        }
        for row in rows {
            let mut stored = self.take(row.try_get(0)?, None).await?;
            let note = &mut stored.note;
            if i64::from(note.revision) != row.try_get::<_, i64>(1)? {
                let id = &note.id;
                return Err(conflict(format!(
                    "That decision also made `{id}`, which has changed since"
                )));
            }
            let earlier = "SELECT * FROM note_revisions WHERE note_id = $1 AND revision = $2 - 1";
            match self.db.row(earlier, &[&note.id, &i64::from(note.revision)]).await? {
                Some(row) => {
                    let earlier = list::revision(&row)?;
                    (note.state, note.everywhere) = (earlier.state, earlier.everywhere);
                    (note.place, note.valid_until) = (earlier.place, earlier.valid_until);
                    note.authority = row.try_get::<_, &str>("authority")?.parse()?;
                    note.successor = row.try_get("successor")?;
                }
                None => note.state = NoteState::Discarded,
            }
            self.record("note.undo", stored).await?;
        }
        Ok(())
    }
}

/// None if it is empty. A day in the past is refused, unless the note had it already.
fn checked_day(typed: &str, current: Option<Date>) -> ApiResult<Option<Date>> {
    if typed.trim().is_empty() {
        return Ok(None);
    }
    match Date::strptime("%Y-%m-%d", typed.trim()) {
        Ok(day) if Some(day) == current || !stored::is_past(day) => Ok(Some(day)),
        Ok(_) => Err(ApiError::invalid("valid_until", "that day has passed, in UTC")),
        Err(_) => Err(ApiError::invalid("valid_until", "write it like 2027-03-31")),
    }
}
