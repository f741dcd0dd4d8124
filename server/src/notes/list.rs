//! The owner's view of the notes that were decided.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::notes::{Note, NoteHistory, NoteQuery, Room, RoomQuery};
use hangar_memory::room;

use super::caps;
use super::stored::{self, StoredNote};
use crate::access::Reader;
use crate::authorship::Family;
use crate::database::sql::{Conditions, Sql};
use crate::http::error::ApiResult;
use crate::http::input::{Path, Query};
use crate::http::paging::{Order, Paging};
use crate::{Server, incidents, offers, proposals};

/// List notes, newest first
#[utoipa::path(get, path = "/api/notes", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(NoteQuery), responses((status = OK, body = Page<Note>)))]
pub async fn list_notes(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<NoteQuery>,
) -> ApiResult<Json<Page<Note>>> {
    let order = Order::by("notes", "-serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let mut conditions =
        family.as_ref().map(|it| Family::reaching(Some(it), "notes")).unwrap_or_default();
    conditions.add_if("everywhere = ?", query.everywhere);
    conditions.add(match query.past {
        Some(true) => "state IN ('superseded', 'discarded', 'withdrawn', 'purged')",
        _ => "state IN ('approved', 'challenged')",
    });
    let total = db.count("notes", &conditions).await?;
    let select = paging.select(&stored::columns(), &stored::from(), &mut conditions);
    let rows = db.rows(&select, &conditions.params()).await?;
    let mut page = paging.page(&rows, total, |row| Ok(StoredNote::read(row)?.note))?;
    for note in &mut page.items {
        incidents::fill_challenge(&db, note).await?;
    }
    proposals::fill(&db, page.items.iter_mut().map(|it| (&*it.id, &mut it.provenance)).collect())
        .await?;
    let blanks = page.items.iter_mut().map(|note| (&*note.id, &mut note.last_delivery));
    offers::fill_last(&db, family.as_ref(), blanks.collect()).await?;
    Ok(Json(page))
}

/// Read how much room the notes take
#[utoipa::path(get, path = "/api/notes/room", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(RoomQuery), responses((status = OK, body = Room)))]
pub async fn get_room(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<RoomQuery>,
) -> ApiResult<Json<Room>> {
    let db = server.database.connection().await?;
    let scope = Family::named(&db, query.project.as_deref()).await?.map(|family| family.id);
    Ok(Json(room::taken(scope.is_none(), &caps::occupants(&db, scope).await?)))
}

/// Read a note, with its history
#[utoipa::path(get, path = "/api/notes/{id}", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = NoteHistory)))]
pub async fn get_note(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<NoteHistory>> {
    let db = server.database.connection().await?;
    let mut note = stored::find(&db, &id).await?.note;
    incidents::fill_challenge(&db, &mut note).await?;
    proposals::fill(&db, vec![(&id, &mut note.provenance)]).await?;
    offers::fill_last(&db, None, vec![(&id, &mut note.last_delivery)]).await?;
    let select = "SELECT * FROM note_revisions WHERE note_id = $1 ORDER BY revision DESC";
    let revisions =
        db.rows(select, &[&id]).await?.iter().map(stored::revision).collect::<ApiResult<_>>()?;
    let mut replaced = Conditions::default();
    replaced.add_if("successor = ?", Some(id));
    let predecessors = stored::load(&db, &replaced).await?.into_iter().map(|it| it.note).collect();
    Ok(Json(NoteHistory { note, revisions, predecessors }))
}
