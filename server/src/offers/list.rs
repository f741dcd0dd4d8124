//! The owner's view of what was offered, and of what arrived.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::contract::UnitRef;
use hangar_api::deliveries::{
    Delivery, DeliveryDetail, DeliveryQuery, OfferedUnit, Reception, UnitDelivery,
};
use hangar_api::refusal::RefusalCode;
use tokio_postgres::Row;

use crate::Server;
use crate::access::Reader;
use crate::authorship::{self, Family, PROJECT_COLUMNS};
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Path, Query};
use crate::http::paging::{Order, Paging};

fn columns() -> String {
    format!(
        "offers.id, road, event, agent, machine, status, units, bytes, attempt, latency_ms, reception, doubt, at,
         {PROJECT_COLUMNS}"
    )
}

fn from() -> String {
    format!("offers {}", authorship::join_project("offers"))
}

fn delivery(row: &Row) -> ApiResult<Delivery> {
    Ok(Delivery {
        id: row.try_get("id")?,
        project: authorship::project_name(row)?,
        road: row.word("road")?,
        event: row.optional_word("event")?,
        agent: row.try_get("agent")?,
        machine: row.try_get("machine")?,
        status: row.word("status")?,
        units: row.count("units")?,
        bytes: row.count("bytes")?,
        attempt: row.word("attempt")?,
        latency_ms: row.optional_count("latency_ms")?,
        reception: row.word("reception")?,
        doubt: row.optional_word("doubt")?,
        at: row.try_get("at")?,
    })
}

pub fn unit_ref(row: &Row) -> ApiResult<UnitRef> {
    Ok(UnitRef {
        kind: row.word("kind")?,
        id: row.try_get("unit_id")?,
        revision: row.count("revision")?,
    })
}

fn offered_unit(row: &Row, of_offer: Reception) -> ApiResult<OfferedUnit> {
    let reception = match (of_offer, row.try_get("is_intact")?) {
        (Reception::Partial, true) => Reception::Full,
        (Reception::Partial, false) => Reception::NotObserved,
        (whole, _) => whole,
    };
    Ok(OfferedUnit { unit: unit_ref(row)?, reception })
}

/// List what was offered to agents, newest first
#[utoipa::path(get, path = "/api/memory/deliveries", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(DeliveryQuery), responses((status = OK, body = Page<Delivery>)))]
pub async fn list_offers(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<DeliveryQuery>,
) -> ApiResult<Json<Page<Delivery>>> {
    let order = Order::by("offers", "-serial");
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let mut conditions = Family::conditions(family.as_ref(), "offers");
    conditions.add_if("serial IN (SELECT offer FROM offer_units WHERE unit_id = ?)", query.unit);
    let total = db.count("offers", &conditions).await?;
    let select = paging.select(&columns(), &from(), &mut conditions);
    paging.page(&db.rows(&select, &conditions.params()).await?, total, delivery).map(Json)
}

/// Read an offer, with its text and what arrived of it
#[utoipa::path(get, path = "/api/memory/deliveries/{id}", tag = "memory", security(("token" = ["operator", "viewer"])),
    params(("id" = String, Path)), responses((status = OK, body = DeliveryDetail)))]
pub async fn get_offer(
    _: Reader,
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<DeliveryDetail>> {
    let db = server.database.connection().await?;
    let select = format!(
        "SELECT {}, serial, content_hash, rendered_hash, account, opening || body || closing AS text
         FROM {} LEFT JOIN offer_bodies ON hash = body_hash WHERE offers.id = $1",
        columns(),
        from()
    );
    let row = db.row(&select, &[&id]).await?.ok_or_else(|| {
        let error = format!("No delivery has the id `{id}`");
        ApiError::new(RefusalCode::NotFound, error, "`hangar memory deliveries` lists them")
    })?;
    let (delivery, serial) = (delivery(&row)?, row.try_get::<_, i64>("serial")?);
    let units = "SELECT * FROM offer_units WHERE offer = $1 ORDER BY position";
    let units = db.rows(units, &[&serial]).await?;
    let items = units.iter().map(|unit| offered_unit(unit, delivery.reception));
    Ok(Json(DeliveryDetail {
        items: items.collect::<ApiResult<_>>()?,
        delivery,
        text: row.try_get("text")?,
        content_hash: row.try_get("content_hash")?,
        rendered_hash: row.try_get("rendered_hash")?,
        account: row.json("account")?,
    }))
}

/// Gives each unit its last delivery, in one project or in any.
pub async fn fill_last(
    db: &impl Sql,
    family: Option<&Family>,
    blanks: Vec<(&str, &mut Option<UnitDelivery>)>,
) -> ApiResult<()> {
    let mut conditions = Family::conditions(family, "offer_units");
    let ids = conditions.bind(blanks.iter().map(|(id, _)| (*id).to_owned()).collect::<Vec<_>>());
    let select = format!(
        "SELECT {}, kind, unit_id, revision, is_intact FROM {} JOIN (
             SELECT last.* FROM unnest({ids}) AS wanted, LATERAL (
                 SELECT offer, kind, unit_id, revision, is_intact FROM offer_units WHERE unit_id = wanted AND {}
                     AND (SELECT attempt <> 'failed' FROM offers WHERE serial = offer)
                 ORDER BY offer DESC LIMIT 1) AS last
         ) AS unit ON offer = serial",
        columns(),
        from(),
        conditions.sql()
    );
    let rows = db.rows(&select, &conditions.params()).await?;
    for (id, blank) in blanks {
        if let Some(row) = rows.iter().find(|row| row.try_get("unit_id").ok() == Some(id)) {
            let delivery = delivery(row)?;
            let OfferedUnit { unit, reception } = offered_unit(row, delivery.reception)?;
            *blank = Some(UnitDelivery { unit, reception, delivery });
        }
    }
    Ok(())
}
