//! Incidents: failures that the owner should see. Only their verdict ever changes.

mod stored;

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::incidents::{Incident, IncidentQuery, Judgement};
use serde_json::json;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::stored::{fill_challenge, open, waiting};
use crate::access::{Approver, Reader};
use crate::audit::chain;
use crate::authorship::Family;
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;
use crate::http::input::{Body, Path, Query};
use crate::http::paging::{Order, Paging};
use crate::{Server, audit};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_incidents)).routes(routes!(judge_incident))
}

/// List incidents, newest first
#[utoipa::path(get, path = "/api/incidents", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(IncidentQuery), responses((status = OK, body = Page<Incident>)))]
async fn list_incidents(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<IncidentQuery>,
) -> ApiResult<Json<Page<Incident>>> {
    let order = Order::by("incidents", "-incidents.serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let mut conditions = stored::listed(family.as_ref(), query.judged == Some(true));
    conditions.add_if("observations.unit_id = ?", query.unit);
    let total = db.count(stored::FROM, &conditions).await?;
    let select = paging.select(&stored::columns(), &stored::from(), &mut conditions);
    paging.page(&db.rows(&select, &conditions.params()).await?, total, stored::read).map(Json)
}

/// Give an incident its verdict, or another
#[utoipa::path(put, path = "/api/incidents/{id}/verdict", tag = "memory", security(("token" = ["operator"])),
    params(("id" = String, Path)), request_body = Judgement, responses((status = OK, body = Incident)))]
async fn judge_incident(
    Approver(actor): Approver,
    State(server): State<Server>,
    Path(id): Path<String>,
    Body(Judgement { verdict }): Body<Judgement>,
) -> ApiResult<Json<Incident>> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.share(Lock::Memory).await?;
    let judge =
        "UPDATE incidents SET verdict = $2, judged_by = $3 WHERE id = $1 AND NOT is_challenge";
    db.run(judge, &[&id, &verdict.to_string(), &actor]).await?;
    let incident = stored::find(&db, &id).await?;
    let row =
        chain::append(&db, &actor, "incident.judge", &id, &json!({ "verdict": verdict })).await?;
    db.commit().await?;
    audit::anchor(&server, &mut connection, &row).await;
    Ok(Json(incident))
}
