//! The owner's view of the decisions.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::decisions::{Decision, DecisionHistory, DecisionQuery, DecisionRevision};
use tokio_postgres::Row;

use super::stored::{self, StoredDecision};
use crate::access::Reader;
use crate::authorship::Family;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::ApiResult;
use crate::http::input::{Path, Query};
use crate::http::paging::{Order, Paging};
use crate::{Server, journal, offers, proposals};

/// List or search decisions, newest first
#[utoipa::path(get, path = "/api/decisions", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(DecisionQuery), responses((status = OK, body = Page<Decision>)))]
pub async fn list_decisions(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<DecisionQuery>,
) -> ApiResult<Json<Page<Decision>>> {
    let order = Order::by("decisions", "-serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let typed = query.q.filter(|typed| !typed.trim().is_empty());
    let search = typed.map(|typed| journal::parse_search("q", &typed)).transpose()?;
    let db = server.database.connection().await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let mut conditions =
        family.as_ref().map(|it| Family::reaching(Some(it), "decisions")).unwrap_or_default();
    match (query.proposed, query.past) {
        (Some(true), _) => conditions = stored::proposed(family.as_ref()),
        (_, Some(true)) => conditions.add("decisions.state <> 'active'"),
        _ => conditions.add("decisions.state = 'active' AND authority <> 'inference'"),
    }
    conditions.add_if("words @@ ?::tsquery", search.map(|search| search.query()));
    let total = db.count("decisions", &conditions).await?;
    let select = paging.select(&stored::columns(), &stored::from(), &mut conditions);
    let rows = db.rows(&select, &conditions.params()).await?;
    let mut page = paging.page(&rows, total, |row| Ok(StoredDecision::read(row)?.decision))?;
    proposals::fill(&db, page.items.iter_mut().map(|it| (&*it.id, &mut it.provenance)).collect())
        .await?;
    let blanks = page.items.iter_mut().map(|it| (&*it.id, &mut it.last_delivery));
    offers::fill_last(&db, family.as_ref(), blanks.collect()).await?;
    Ok(Json(page))
}

/// Read a decision, with its history
#[utoipa::path(get, path = "/api/decisions/{id}", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = DecisionHistory)))]
pub async fn get_decision(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<DecisionHistory>> {
    let db = server.database.connection().await?;
    let mut decision = stored::find(&db, &id).await?.decision;
    proposals::fill(&db, vec![(&id, &mut decision.provenance)]).await?;
    offers::fill_last(&db, None, vec![(&id, &mut decision.last_delivery)]).await?;
    let select = "SELECT * FROM decision_revisions WHERE decision_id = $1 ORDER BY revision DESC";
    let revisions =
        db.rows(select, &[&id]).await?.iter().map(revision).collect::<ApiResult<_>>()?;
    let mut kin = Conditions::default();
    kin.add_if("family = ?", Some(decision.family.clone()));
    kin.add_if("decisions.id <> ?", Some(id));
    let relatives = stored::load(&db, &kin).await?.into_iter().map(|it| it.decision).collect();
    Ok(Json(DecisionHistory { decision, revisions, relatives }))
}

fn revision(row: &Row) -> ApiResult<DecisionRevision> {
    Ok(DecisionRevision {
        revision: row.count("revision")?,
        state: row.word("state")?,
        decided_by: row.try_get("decided_by")?,
        at: row.try_get("at")?,
    })
}
