//! One decision of the owner's. Its notes, their snapshots and its audit rows are written together.

use deadpool_postgres::Transaction;
use hangar_api::audit::AuditRow;
use hangar_api::contract::UnitKind;
use hangar_api::notes::{Authority, Note, NoteChange, NoteState};
use hangar_api::refusal::RefusalCode;
use hangar_memory::room::is_in_force;

use super::caps;
use super::propose::{checked_place, checked_text, draft};
use super::stored::{self, StoredNote};
use crate::Server;
use crate::access::Approver;
use crate::audit::{self, chain};
use crate::authorship::{self, Family, checked_day};
use crate::checks::{self, CheckedUnit};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::offers::generation;

/// The notes that the owner may approve or reject, and those that they may change or discard.
pub const WAITING: &[NoteState] = &[NoteState::Proposed, NoteState::Challenged];
pub const DECIDED: &[NoteState] = &[NoteState::Approved, NoteState::Challenged];

pub struct Ruling<'a> {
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
    steps: impl AsyncFnOnce(&mut Ruling<'_>) -> ApiResult<()>,
) -> ApiResult<Vec<Note>> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let (changed, last_row) = within(db, actor, steps).await?;
    if let Some(row) = last_row {
        audit::anchor(server, &mut connection, &row).await;
    }
    Ok(changed)
}

/// The same in a transaction that holds `Lock::Memory`, which it commits. It gives its last audit row too.
pub async fn within<'a>(
    db: Transaction<'a>,
    actor: &'a str,
    steps: impl AsyncFnOnce(&mut Ruling<'_>) -> ApiResult<()>,
) -> ApiResult<(Vec<Note>, Option<AuditRow>)> {
    let mut ruling = Ruling { db, actor, before: vec![], after: vec![], rows: vec![] };
    steps(&mut ruling).await?;
    commit(ruling).await
}

/// Sets a note in force aside, and says whether it was one. It is no decision that can be undone.
pub async fn challenge(db: &Transaction<'_>, actor: &str, id: &str) -> ApiResult<bool> {
    let mut stored = stored::find(db, id).await?;
    if !is_in_force(&stored.note) {
        return Ok(false);
    }
    stored.note.state = NoteState::Challenged;
    log(db, actor, "note.challenge", &mut stored).await?;
    stored.save(db, None).await?;
    generation::advance(db, stored.scope()).await?;
    Ok(true)
}

/// Gives `stored` its next revision, and appends the audit row for that.
async fn log(
    db: &Transaction<'_>,
    actor: &str,
    operation: &str,
    stored: &mut StoredNote,
) -> ApiResult<AuditRow> {
    stored.note.revision = authorship::next_revision(db, "note", &stored.note.id).await?;
    stored.note.decided_by = Some(actor.to_owned());
    chain::append(db, actor, operation, &stored.note.id, &stored.audit_details()).await
}

/// The caps are measured last, so that a note may take the room of one that it replaces.
async fn commit(ruling: Ruling<'_>) -> ApiResult<(Vec<Note>, Option<AuditRow>)> {
    let Ruling { db, before, after, mut rows, .. } = ruling;
    for served in before.iter().chain(&after).filter(|it| it.note.state == NoteState::Approved) {
        generation::advance(&db, served.scope()).await?;
    }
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

impl Ruling<'_> {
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
        states: &[NoteState],
        id: &str,
        seen: Option<u32>,
    ) -> ApiResult<StoredNote> {
        match self.take(id, seen).await? {
            stored if states.contains(&stored.note.state) => Ok(stored),
            other => {
                Err(conflict(format!("The note `{id}` is {}, not {}", other.note.state, states[0])))
            }
        }
    }

    /// Stores `stored` as its next revision.
    pub async fn record(&mut self, operation: &str, mut stored: StoredNote) -> ApiResult<()> {
        self.rows.push(log(&self.db, self.actor, operation, &mut stored).await?);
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
        let is_plain = NoteChange { revision: None, ..change.clone() } == NoteChange::default();
        let text = change.text.map(|text| checked_text("text", &text));
        let was = old.note.clone();
        let mut new = old.clone();
        let mut predecessors = Vec::new();
        if let Some(text) = text.transpose()?.filter(|text| *text != old.note.text) {
            let Note { id, authority, revision, text, .. } = draft(text, None)?.note;
            new.note = Note { id, authority, revision, text, ..new.note };
            predecessors.push(old);
        }
        let note = &mut new.note;
        note.state = NoteState::Approved;
        if matches!(note.authority, Authority::AgentReport | Authority::Inference) {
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
                .with_hint("Write a note for the project, and discard this one"));
        }
        if let Some(id) = change.replaces.filter(|id| !id.is_empty()) {
            if self.before.iter().any(|taken| taken.note.id == id) {
                return Err(ApiError::invalid("replaces", "a note cannot replace itself"));
            }
            let replaced = self.take_in(DECIDED, &id, None).await?;
            if !new.note.everywhere && replaced.scope() != new.home_id {
                let cause = "that note holds in a project where this one would not";
                return Err(ApiError::invalid("replaces", cause).with_hint(
                    "Make this one a note for all projects, or discard that one yourself",
                ));
            }
            predecessors.push(replaced);
        }

        let (id, scope) = (new.note.id.clone(), new.scope());
        if id != was.id {
            let writer = checks::Writer { db: &self.db, actor: self.actor };
            writer.copy(&was.id, &CheckedUnit::new(&id, UnitKind::Note, scope)).await?;
        }
        if let Some(predicates) = change.predicates.filter(|it| *it != was.predicates) {
            new.note.predicates = checks::checked_predicates(&self.db, &id, predicates).await?;
        }
        let approved = new.note.clone();
        self.record(operation, new).await?;
        let basis =
            |note: &Note| (note.id.clone(), note.state, note.place.clone(), note.everywhere);
        if is_plain || basis(&approved) != basis(&was) {
            checks::await_grounds(&self.db, &approved, scope, was.state == NoteState::Proposed)
                .await?;
        }
        let successor = Some(id);
        for mut old in predecessors {
            (old.note.state, old.note.successor) = (NoteState::Superseded, successor.clone());
            self.record("note.supersede", old).await?;
        }
        Ok(())
    }

    /// Puts back every note that the last decision on this one changed.
    pub async fn undo(&mut self, id: &str, seen: Option<u32>) -> ApiResult<()> {
        let Note { revision, state, .. } = self.take(id, seen).await?.note;
        if matches!(state, NoteState::Challenged | NoteState::Withdrawn | NoteState::Purged) {
            return Err(conflict(format!("The note `{id}` is {state}, which cannot be undone"))
                .with_hint(
                    "A challenged note can be approved again. Any other can be written anew",
                ));
        }
        let revision = i64::from(revision);
        self.before.clear();
        let together = "
            SELECT note_id, revision, operation = 'note.undo' AS was_undo
            FROM note_revisions LEFT JOIN audit_log ON sequence = decision
            WHERE decision = (SELECT decision FROM note_revisions WHERE note_id = $1 AND revision = $2)
            ORDER BY note_id <> $1, note_id";
        let rows = self.db.rows(together, &[&id, &revision]).await?;
        if rows.is_empty() {
            return Err(conflict(format!("Nothing has been decided about the note `{id}`")));
        }
        for row in rows {
            // Or a command that is run twice would approve a note without showing it.
            if row.try_get::<_, Option<bool>>("was_undo")? == Some(true) {
                return Err(conflict(format!("The last decision on `{id}` is undone already")));
            }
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
                    stored::set_back(note, &row)?;
                    note.authority = row.word("authority")?;
                    note.successor = row.try_get("successor")?;
                }
                None => note.state = NoteState::Discarded,
            }
            if stored.note.state == NoteState::Approved && !stored.was_logged(&self.db).await? {
                let id = &stored.note.id;
                return Err(conflict(format!(
                    "The audit log has no approval of `{id}` as it now reads"
                ))
                .with_hint(
                    "Read it with `hangar notes show ID`, and write it anew if you want it",
                ));
            }
            self.record("note.undo", stored).await?;
        }
        Ok(())
    }
}
