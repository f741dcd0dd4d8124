//! The proposals and the challenged notes that wait for the owner.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::notes::{Note, Proposal, ProposalQuery, ProposalTotals};
use hangar_memory::{likeness, room};
use serde_json::json;

use super::stored::{self, StoredNote};
use crate::access::Reader;
use crate::audit::{self, Sighting};
use crate::authorship::Family;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};
use crate::{Server, decisions, forgetting, incidents, proposals, quota};

const MOST_SIMILAR: usize = 3;
const IS_WAITING: &str = "state IN ('proposed', 'challenged')";

/// List the proposals and the challenged notes that wait, oldest first
#[utoipa::path(get, path = "/api/approvals", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(ProposalQuery), responses((status = OK, body = Page<Proposal>)))]
pub async fn list_proposals(
    Reader(session): Reader,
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
    let order = Order::by("proposals", "serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let family = Family::named(db, query.project.as_deref()).await?;
    let mut conditions = Family::conditions(family.as_ref(), "notes");
    conditions.add(IS_WAITING);
    let total = db.count("notes", &conditions).await?;
    let select = paging.select(&stored::columns(), &stored::from(), &mut conditions);
    let rows = db.rows(&select, &conditions.params()).await?;
    let Page { items: mut waiting, total, next } = paging.page(&rows, total, StoredNote::read)?;
    proposals::fill(
        db,
        waiting.iter_mut().map(|it| (&*it.note.id, &mut it.note.provenance)).collect(),
    )
    .await?;

    let mut approved: HashMap<i64, Vec<Note>> = HashMap::new();
    let mut items = Vec::new();
    for StoredNote { mut note, home_id, .. } in waiting {
        incidents::fill_challenge(db, &mut note).await?;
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
    let mut similar = likeness::ranked(&note.text, &approved.iter().collect::<Vec<_>>());
    let target = note.provenance.as_ref().and_then(|it| it.target.as_ref());
    if let Some(target) = target.and_then(|target| approved.iter().find(|it| it.id == target.id)) {
        similar.retain(|it| it.id != target.id);
        similar.insert(0, target);
    }
    let neighbours = approved.iter().filter(|other| other.everywhere == note.everywhere);
    let room = room::taken(note.everywhere, neighbours);
    Proposal {
        similar: similar.into_iter().take(MOST_SIMILAR).cloned().collect(),
        fits: room::admit(room, &note).is_ok(),
        room,
        note,
    }
}

/// Count what waits for the owner
#[utoipa::path(get, path = "/api/approvals/totals", tag = "memory", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = ProposalTotals)))]
pub async fn count_proposals(
    _: Reader,
    State(server): State<Server>,
) -> ApiResult<Json<ProposalTotals>> {
    let mut conditions = Family::conditions(None, "notes");
    conditions.add(IS_WAITING);
    let mut db = server.database.connection().await?;
    let count = |count: i64| u32::try_from(count).unwrap_or(u32::MAX);
    Ok(Json(ProposalTotals {
        quarantined: forgetting::standing(&server, &mut db).await?.is_quarantined,
        waiting: count(db.count("notes", &conditions).await?),
        decisions: count(db.count("decisions", &decisions::proposed(None)).await?),
        criteria: count(crate::criteria::waiting(&db).await?),
        incidents: count(incidents::waiting(&db).await?),
        quota: Some(quota::worst_level(&db).await?),
    }))
}
