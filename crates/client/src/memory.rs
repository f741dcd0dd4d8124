//! Notes, the journal, tasks and the audit log.

use hangar_api::Page;
use hangar_api::audit::{AuditQuery, AuditRow, Verification};
use hangar_api::journal::{JournalEntry, JournalQuery};
use hangar_api::notes::{
    NewNote, Note, NoteChange, NoteHistory, NoteQuery, Proposal, ProposalQuery, ProposalTotals,
    Room, RoomQuery, Seen, Undone,
};
use hangar_api::tasks::{NewTask, ProjectTask, TaskChange, TaskQuery};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn proposals(&self, query: &ProposalQuery) -> Result<Page<Proposal>, Error> {
        self.json(self.request(Method::GET, &["approvals"]).query(query)).await
    }

    pub async fn proposal_totals(&self) -> Result<ProposalTotals, Error> {
        self.json(self.request(Method::GET, &["approvals", "totals"])).await
    }

    pub async fn approve(&self, id: &str, change: &NoteChange) -> Result<Note, Error> {
        self.json(self.request(Method::POST, &["approvals", id, "approve"]).json(change)).await
    }

    pub async fn reject(&self, id: &str, seen: Seen) -> Result<Note, Error> {
        self.json(self.request(Method::POST, &["approvals", id, "reject"]).json(&seen)).await
    }

    pub async fn notes(&self, query: &NoteQuery) -> Result<Page<Note>, Error> {
        self.json(self.request(Method::GET, &["notes"]).query(query)).await
    }

    pub async fn note(&self, id: &str) -> Result<NoteHistory, Error> {
        self.json(self.request(Method::GET, &["notes", id])).await
    }

    pub async fn note_room(&self, query: &RoomQuery) -> Result<Room, Error> {
        self.json(self.request(Method::GET, &["notes", "room"]).query(query)).await
    }

    pub async fn write_note(&self, note: &NewNote) -> Result<Note, Error> {
        self.json(self.request(Method::POST, &["notes"]).json(note)).await
    }

    pub async fn change_note(&self, id: &str, change: &NoteChange) -> Result<Note, Error> {
        self.json(self.request(Method::PATCH, &["notes", id]).json(change)).await
    }

    pub async fn discard_note(&self, id: &str, seen: Seen) -> Result<Note, Error> {
        self.json(self.request(Method::POST, &["notes", id, "discard"]).json(&seen)).await
    }

    pub async fn undo_decision(&self, id: &str, seen: Seen) -> Result<Undone, Error> {
        self.json(self.request(Method::POST, &["notes", id, "undo"]).json(&seen)).await
    }

    pub async fn journal(&self, query: &JournalQuery) -> Result<Page<JournalEntry>, Error> {
        self.json(self.request(Method::GET, &["journal"]).query(query)).await
    }

    pub async fn tasks(&self, query: &TaskQuery) -> Result<Page<ProjectTask>, Error> {
        self.json(self.request(Method::GET, &["tasks"]).query(query)).await
    }

    pub async fn task(&self, id: &str) -> Result<ProjectTask, Error> {
        self.json(self.request(Method::GET, &["tasks", id])).await
    }

    pub async fn add_task(&self, task: &NewTask) -> Result<ProjectTask, Error> {
        self.json(self.request(Method::POST, &["tasks"]).json(task)).await
    }

    pub async fn change_task(&self, id: &str, change: &TaskChange) -> Result<ProjectTask, Error> {
        self.json(self.request(Method::PATCH, &["tasks", id]).json(change)).await
    }

    pub async fn audit_log(&self, query: &AuditQuery) -> Result<Page<AuditRow>, Error> {
        self.json(self.request(Method::GET, &["audit-log"]).query(query)).await
    }

    pub async fn verify_audit_log(&self) -> Result<Verification, Error> {
        self.json(self.request(Method::GET, &["audit-log", "verification"])).await
    }
}
