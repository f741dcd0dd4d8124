//! The routes by which the owner decides.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hangar_api::notes::{NewNote, Note, NoteChange, NoteState, Seen, Undone};

use super::propose::{checked_text, draft};
use super::ruling::{self, DECIDED, Ruling, WAITING};
use crate::Server;
use crate::access::Approver;
use crate::catalog::slugs;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, OptionalBody, Path};

fn first(changed: Vec<Note>) -> ApiResult<Json<Note>> {
    let first = changed.into_iter().next();
    first.map(Json).ok_or_else(|| ApiError::internal("a decision changed no note"))
}

/// Approve a proposal, or a challenged note again
///
/// It keeps its id, unless `text` has other words: the reply is then a new note.
#[utoipa::path(post, path = "/api/approvals/{id}/approve", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<NoteChange>, responses((status = OK, body = Note)))]
pub async fn approve(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(change): OptionalBody<NoteChange>,
) -> ApiResult<Json<Note>> {
    let steps = async move |ruling: &mut Ruling<'_>| {
        let waiting = ruling.take_in(WAITING, &id, change.revision).await?;
        ruling.approve("note.approve", waiting, change).await
    };
    first(ruling::make(&server, &owner, steps).await?)
}

/// Reject a proposal, or a challenged note
#[utoipa::path(post, path = "/api/approvals/{id}/reject", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<Seen>, responses((status = OK, body = Note)))]
pub async fn reject(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(seen): OptionalBody<Seen>,
) -> ApiResult<Json<Note>> {
    discard(&server, &owner, "note.reject", WAITING, id, seen).await
}

/// Discard an approved note
#[utoipa::path(post, path = "/api/notes/{id}/discard", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<Seen>, responses((status = OK, body = Note)))]
pub async fn discard_note(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(seen): OptionalBody<Seen>,
) -> ApiResult<Json<Note>> {
    discard(&server, &owner, "note.discard", DECIDED, id, seen).await
}

async fn discard(
    server: &Server,
    owner: &Approver,
    operation: &'static str,
    states: &'static [NoteState],
    id: String,
    seen: Seen,
) -> ApiResult<Json<Note>> {
    let steps = async move |ruling: &mut Ruling<'_>| {
        let mut stored = ruling.take_in(states, &id, seen.revision).await?;
        stored.note.state = NoteState::Discarded;
        ruling.record(operation, stored).await
    };
    first(ruling::make(server, owner, steps).await?)
}

/// Write a note, which starts approved
#[utoipa::path(post, path = "/api/notes", tag = "memory", security(("token" = ["operator"])),
    request_body = NewNote, responses((status = CREATED, body = Note)))]
pub async fn write_note(
    owner: Approver,
    State(server): State<Server>,
    Body(wanted): Body<NewNote>,
) -> ApiResult<(StatusCode, Json<Note>)> {
    let NewNote { text, project, everywhere, place, valid_until, replaces, predicates } = wanted;
    let project_id = match project {
        Some(slug) => {
            Some(slugs::find(&server.database.connection().await?, &slug).await?.project_id)
        }
        None if everywhere => None,
        None => return Err(ApiError::invalid("project", "give it, or set `everywhere`")),
    };
    let new = draft(checked_text("text", &text)?, project_id)?;
    let (everywhere, predicates) = (Some(everywhere), Some(predicates));
    let change = NoteChange {
        place,
        valid_until,
        replaces,
        everywhere,
        predicates,
        ..NoteChange::default()
    };
    let steps =
        async move |ruling: &mut Ruling<'_>| ruling.approve("note.write", new, change).await;
    Ok((StatusCode::CREATED, first(ruling::make(&server, &owner, steps).await?)?))
}

/// Change an approved note
///
/// With other words in `text`, the reply is a new note that supersedes it. An empty change approves
/// an `unverified` note anew, and finds the grounds of any note anew.
#[utoipa::path(patch, path = "/api/notes/{id}", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = NoteChange, responses((status = OK, body = Note)))]
pub async fn change_note(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    Body(change): Body<NoteChange>,
) -> ApiResult<Json<Note>> {
    let steps = async move |ruling: &mut Ruling<'_>| {
        let approved = ruling.take_in(DECIDED, &id, change.revision).await?;
        ruling.approve("note.change", approved, change).await
    };
    first(ruling::make(&server, &owner, steps).await?)
}

/// Undo the last decision on a note
///
/// Each note that the decision changed is put back, and one that it made is discarded. An undo
/// cannot be undone.
#[utoipa::path(post, path = "/api/notes/{id}/undo", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Option<Seen>, responses((status = OK, body = Undone)))]
pub async fn undo_decision(
    owner: Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    OptionalBody(seen): OptionalBody<Seen>,
) -> ApiResult<Json<Undone>> {
    let steps = async move |ruling: &mut Ruling<'_>| ruling.undo(&id, seen.revision).await;
    Ok(Json(Undone { items: ruling::make(&server, &owner, steps).await? }))
}
