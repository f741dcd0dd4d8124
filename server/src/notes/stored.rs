//! Notes as they are stored. One counts as approved only if the audit log says so too.

use hangar_api::notes::{Note, NoteRevision, NoteState};
use hangar_api::refusal::RefusalCode;
use hangar_memory::room::is_in_force;
use jiff::civil::Date;
use serde_json::{Value, json};
use tokio_postgres::Row;
use tokio_postgres::types::Json;

use crate::audit::proof;
use crate::authorship::{self, Family, PROJECT_COLUMNS, is_past};
use crate::checks;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};

#[derive(Debug, Clone)]
pub struct StoredNote {
    pub note: Note,
    /// Where it was written, and the project that this is part of today.
    pub project_id: Option<i64>,
    pub home_id: Option<i64>,
    pub agent_id: Option<i64>,
}

pub fn columns() -> String {
    format!(
        "notes.*, {PROJECT_COLUMNS}, agents.name AS agent_name, agents.machine AS agent_machine, proof.*, {}",
        checks::count_column("notes")
    )
}

pub fn from() -> String {
    let (project, proof) = (authorship::join_project("notes"), proof::join("notes"));
    format!("notes {project} LEFT JOIN agents ON agents.id = agent_id {proof}")
}

impl StoredNote {
    pub fn read(row: &Row) -> ApiResult<Self> {
        let home_id: Option<i64> = row.try_get("home_id")?;
        let valid_until: Option<Date> = row.try_get("valid_until")?;
        let mut stored = Self {
            note: Note {
                id: row.try_get("id")?,
                revision: row.count("revision")?,
                state: row.word("state")?,
                text: row.try_get("text")?,
                project: home_id.map(|_| authorship::project_name(row)).transpose()?,
                everywhere: row.try_get("everywhere")?,
                place: row.try_get("place")?,
                valid_until,
                expired: valid_until.is_some_and(is_past),
                unverified: false,
                authority: row.word("authority")?,
                proposed_by: authorship::agent(row, "agent")?,
                decided_by: row.try_get("decided_by")?,
                successor: row.try_get("successor")?,
                created_at: row.try_get("created_at")?,
                changed_at: row.try_get("changed_at")?,
                last_delivery: None,
                predicates: checks::stored_predicates(row),
                checks: row.count("checks")?,
                challenge: None,
                provenance: None,
            },
            project_id: row.try_get("project_id")?,
            home_id,
            agent_id: row.try_get("agent_id")?,
        };
        stored.note.unverified = stored.note.state == NoteState::Approved
            && !proof::holds(row, stored.note.decided_by.as_deref(), &stored.audit_details())?;
        Ok(stored)
    }

    /// Whether the audit log has a row, not only its last, for this very revision.
    pub async fn was_logged(&self, db: &impl Sql) -> ApiResult<bool> {
        proof::was_logged(db, &self.note.id, &self.audit_details()).await
    }

    /// The fingerprint covers its words and all that says where and until when they hold.
    pub fn audit_details(&self) -> Value {
        let Note { id, revision, state, text, everywhere, place, valid_until, .. } = &self.note;
        let fields = json!([id, text, self.project_id, everywhere, place, valid_until]);
        json!({ "fingerprint": proof::fingerprint(fields, &self.note.predicates), "revision": revision, "state": state })
    }

    /// The project whose room it takes; none for that of the notes for all projects.
    pub fn scope(&self) -> Option<i64> {
        self.home_id.filter(|_| !self.note.everywhere)
    }

    /// Writes it, and its snapshot.
    pub async fn save(&self, db: &impl Sql, decision: Option<i64>) -> ApiResult<()> {
        let note = &self.note;
        let statement = "
            WITH saved AS (
                INSERT INTO notes (id, revision, state, everywhere, place, valid_until, authority, decided_by, successor,
                                   text, project_id, agent_id, predicates)
                VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $14)
                ON CONFLICT (id) DO UPDATE
                SET (revision, state, everywhere, place, valid_until, authority, decided_by, successor, predicates, changed_at)
                    = ($2, $3, $4, $5, $6, $7, $8, $9, $14, now()))
            INSERT INTO note_revisions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $13, now(), $14)";
        db.run(
            statement,
            &[
                &note.id,
                &i64::from(note.revision),
                &note.state.to_string(),
                &note.everywhere,
                &note.place,
                &note.valid_until,
                &note.authority.to_string(),
                &note.decided_by,
                &note.successor,
                &note.text,
                &self.project_id,
                &self.agent_id,
                &decision,
                &(!note.predicates.is_empty()).then_some(Json(&note.predicates)),
            ],
        )
        .await?;
        Ok(())
    }
}

/// Oldest first.
pub async fn load(db: &impl Sql, conditions: &Conditions) -> ApiResult<Vec<StoredNote>> {
    let select =
        format!("SELECT {} FROM {} WHERE {} ORDER BY serial", columns(), from(), conditions.sql());
    db.rows(&select, &conditions.params()).await?.iter().map(StoredNote::read).collect()
}

pub async fn find(db: &impl Sql, id: &str) -> ApiResult<StoredNote> {
    let mut conditions = Conditions::default();
    conditions.add_if("notes.id = ?", Some(id.to_owned()));
    load(db, &conditions).await?.pop().ok_or_else(|| {
        ApiError::new(
            RefusalCode::NotFound,
            format!("No note has the id `{id}`"),
            "`hangar approvals list` and `hangar notes list` show them",
        )
    })
}

/// All that an agent in this project may be given, oldest first. No other read reaches an agent.
pub async fn in_force(db: &impl Sql, family: Option<&Family>) -> ApiResult<Vec<Note>> {
    let mut conditions = Family::reaching(family, "notes");
    conditions.add("state = 'approved'");
    let notes = load(db, &conditions).await?.into_iter().map(|stored| stored.note);
    Ok(notes.filter(is_in_force).collect())
}

/// From a row of `note_revisions`.
pub fn revision(row: &Row) -> ApiResult<NoteRevision> {
    Ok(NoteRevision {
        revision: row.count("revision")?,
        state: row.word("state")?,
        everywhere: row.try_get("everywhere")?,
        place: row.try_get("place")?,
        valid_until: row.try_get("valid_until")?,
        decided_by: row.try_get("decided_by")?,
        at: row.try_get("at")?,
    })
}

/// Gives `note` the state that it had in such a row, and where and until when it held then.
pub fn set_back(note: &mut Note, row: &Row) -> ApiResult<()> {
    let then = revision(row)?;
    (note.revision, note.state, note.everywhere) = (then.revision, then.state, then.everywhere);
    (note.place, note.valid_until) = (then.place, then.valid_until);
    note.predicates = checks::stored_predicates(row);
    Ok(())
}

/// An earlier revision of a note that is in force, if it too would be in force there today.
pub async fn earlier(
    db: &impl Sql,
    family: &Family,
    id: &str,
    revision: u32,
) -> ApiResult<Option<Note>> {
    let select = "SELECT * FROM note_revisions WHERE note_id = $1 AND revision = $2";
    let Some(row) = db.row(select, &[&id, &i64::from(revision)]).await? else { return Ok(None) };
    let mut stored = find(db, id).await?;
    let note = &mut stored.note;
    set_back(note, &row)?;
    note.expired = note.valid_until.is_some_and(is_past);
    let reaches = note.everywhere || stored.home_id == Some(family.id);
    Ok((reaches && is_in_force(&stored.note) && stored.was_logged(db).await?)
        .then_some(stored.note))
}

/// The ids of the notes that are marked approved without proof.
pub async fn unverified(db: &impl Sql) -> ApiResult<Vec<String>> {
    let mut conditions = Conditions::default();
    conditions.add("state = 'approved'");
    let notes = load(db, &conditions).await?.into_iter().map(|stored| stored.note);
    Ok(notes.filter(|note| note.unverified).map(|note| note.id).collect())
}
