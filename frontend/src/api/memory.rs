//! Proposals, notes, the journal, tasks and the audit log.

use hangar_api::audit::{AuditRow, Verification};
use hangar_api::journal::{JournalEntry, JournalQuery};
use hangar_api::notes::{
    NewNote, Note, NoteChange, NoteHistory, NoteQuery, Proposal, ProposalQuery, ProposalTotals,
    Room, RoomQuery, Seen, Undone,
};
use hangar_api::tasks::{NewTask, ProjectTask, TaskChange, TaskQuery};
use hangar_api::{MAX_PAGE_SIZE, Page};

use super::client::{self, Method};
use super::{ApiError, Get, Topic, segment};
use crate::navigation::with_query;

pub fn proposals(project: Option<String>) -> Get<Page<Proposal>> {
    let query = ProposalQuery { project, limit: Some(MAX_PAGE_SIZE), cursor: None };
    Get::new(with_query("/api/approvals", &query))
}

pub fn proposal_totals() -> Get<ProposalTotals> {
    Get::new("/api/approvals/totals").about(Topic::Machines)
}

pub async fn approve(id: String, change: NoteChange) -> Result<Note, ApiError> {
    client::post(&format!("/api/approvals/{}/approve", segment(&id)), &change).await
}

fn seen(note: &Note) -> Seen {
    Seen { revision: Some(note.revision) }
}

pub async fn reject(note: Note) -> Result<Note, ApiError> {
    client::post(&format!("/api/approvals/{}/reject", segment(&note.id)), &seen(&note)).await
}

pub fn notes(query: &NoteQuery) -> Get<Page<Note>> {
    Get::new(with_query("/api/notes", query)).about(Topic::Machines)
}

pub fn note(id: &str) -> Get<NoteHistory> {
    Get::new(format!("/api/notes/{}", segment(id)))
}

pub fn note_room(project: Option<String>) -> Get<Room> {
    Get::new(with_query("/api/notes/room", &RoomQuery { project }))
}

pub async fn write_note(new: NewNote) -> Result<Note, ApiError> {
    client::post("/api/notes", &new).await
}

pub async fn change_note(id: String, change: NoteChange) -> Result<Note, ApiError> {
    client::submit(Method::PATCH, &note(&id).address, &change).await
}

pub async fn discard_note(shown: Note) -> Result<Note, ApiError> {
    client::post(&format!("{}/discard", note(&shown.id).address), &seen(&shown)).await
}

pub async fn undo_decision(shown: Note) -> Result<Undone, ApiError> {
    client::post(&format!("{}/undo", note(&shown.id).address), &seen(&shown)).await
}

pub fn journal(query: &JournalQuery) -> Get<Page<JournalEntry>> {
    Get::new(with_query("/api/journal", query))
}

pub fn tasks(query: &TaskQuery) -> Get<Page<ProjectTask>> {
    Get::new(with_query("/api/tasks", query))
}

pub async fn add_task(new: NewTask) -> Result<ProjectTask, ApiError> {
    client::post("/api/tasks", &new).await
}

pub async fn change_task((id, change): (String, TaskChange)) -> Result<ProjectTask, ApiError> {
    client::submit(Method::PATCH, &format!("/api/tasks/{}", segment(&id)), &change).await
}

pub fn audit_log() -> Get<Page<AuditRow>> {
    Get::new("/api/audit-log")
}

pub async fn verify_audit_log() -> Result<Verification, ApiError> {
    Get::new("/api/audit-log/verification").send().await
}
