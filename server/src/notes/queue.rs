//! The proposals that wait for the owner.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::notes::{Note, Proposal, ProposalQuery, ProposalTotals};
use hangar_memory::{likeness, room};
use serde_json::json;

use super::stored::{self, StoredNote};
use crate::Server;
use crate::access::{Caller, Reader};
use crate::audit::{self, Sighting};
use crate::authorship::Family;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};

const MOST_SIMILAR: usize = 3;

/// List the proposals that wait, oldest first
#[utoipa::path(get, path = "/api/approvals", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(ProposalQuery), responses((status = OK, body = Page<Proposal>)))]
pub async fn list_proposals(
    _: Reader,
    Caller(session): Caller,
    State(server): State<Server>,
    Query(query): Query<ProposalQuery>,
) -> ApiResult<Json<Page<Proposal>>> {
    let page = page(&server.database.connection().await?, query).await?;
    if !page.items.is_empty() {
        let (actor, details) = (&audit::actor(&session), json!({ "waiting": page.total }));
        let look = Sighting { actor, operation: "queue.list", target: "/api/approvals", details };
        look.record(&server).await?;
    }
    Ok(Json(page))
}

async fn page(db: &impl Sql, query: ProposalQuery) -> ApiResult<Page<Proposal>> {
    let order = Order { name: "proposals", rank: None, text: "''::text", id: "serial" };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let family = Family::named(db, query.project.as_deref()).await?;
    let mut conditions = Family::conditions(family.as_ref(), "notes");
    conditions.add("state = 'proposed'");
    let total = db.count("notes", &conditions).await?;
    let select = paging.select(&stored::columns(), &stored::from(), &mut conditions);
    let rows = db.rows(&select, &conditions.params()).await?;
    let Page { items: waiting, total, next } = paging.page(&rows, total, StoredNote::read)?;

    let mut approved: HashMap<i64, Vec<Note>> = HashMap::new();
    let mut items = Vec::new();
    for StoredNote { note, home_id, .. } in waiting {
        let project_id = home_id.unwrap_or_default();
        let approved = match approved.entry(project_id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(stored::in_force(db, Some(&Family::of(db, project_id).await?)).await?)
            }
        };
        items.push(proposal(note, approved));
    }
    Ok(Page { items, total, next })
}

fn proposal(note: Note, approved: &[Note]) -> Proposal {
    let similar = likeness::ranked(&note.text, &approved.iter().collect::<Vec<_>>());
    let neighbours = approved.iter().filter(|other| other.everywhere == note.everywhere);
    let room = room::taken(note.everywhere, neighbours);
    Proposal {
        similar: similar.into_iter().take(MOST_SIMILAR).cloned().collect(),
        fits: room::admit(room, &note).is_ok(),
        room,
        note,
    }
}

/// Count the proposals that wait
#[utoipa::path(get, path = "/api/approvals/totals", tag = "memory", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = ProposalTotals)))]
pub async fn count_proposals(
    _: Reader,
    State(server): State<Server>,
) -> ApiResult<Json<ProposalTotals>> {
    let count = "SELECT count(*) FROM notes WHERE state = 'proposed'";
    let waiting: i64 = server.database.connection().await?.value(count, &[]).await?;
    Ok(Json(ProposalTotals { waiting: u32::try_from(waiting).unwrap_or(u32::MAX) }))
}
