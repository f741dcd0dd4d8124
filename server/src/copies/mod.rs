//! Families of copies on each machine.

mod settle;

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::families::{CatalogFamily, FamilyMember, FamilyQuery};
use hangar_api::scan::Checkout;
use hangar_catalog::state;
pub use settle::settle;
use tokio_postgres::{IsolationLevel, Row};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_copies))
}

/// List the families of copies
///
/// By the path of each family's live checkout.
#[utoipa::path(get, path = "/api/copies", tag = "catalog", security(("token" = ["operator", "viewer"])),
    params(FamilyQuery), responses((status = OK, body = Page<CatalogFamily>)))]
async fn list_copies(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<FamilyQuery>,
) -> ApiResult<Json<Page<CatalogFamily>>> {
    const FROM: &str = "checkouts AS live JOIN machines ON machines.id = machine_id";
    const HAS_PROJECT: &str = "live.id IN (
        SELECT coalesce(live_checkout_id, checkouts.id)
        FROM checkouts JOIN projects ON coalesce(merged_into, projects.id) = project_id
        LEFT JOIN copies ON checkout_id = checkouts.id
        WHERE slug = ?)";
    let order = Order { name: "copies", rank: None, text: "live.path", id: "live.id" };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let mut conditions = Conditions::default();
    conditions.add("live.id IN (SELECT live_checkout_id FROM copies)");
    // An excluded project's families are regrouped only after it has lost its listing.
    conditions.add("live.project_id IN (SELECT project_id FROM listings)");
    conditions.add_if("machines.name = ?", query.machine);
    conditions.add_if(HAS_PROJECT, query.project);

    let mut db = server.database.connection().await?;
    // One view of both queries, so that no family loses its members in between.
    let db = db.build_transaction().isolation_level(IsolationLevel::RepeatableRead).start().await?;
    let total = db.count(FROM, &conditions).await?;
    let lives = db
        .rows(&paging.select("live.id, machines.name", FROM, &mut conditions), &conditions.params())
        .await?;
    let ids = lives.iter().map(|row| row.try_get("id")).collect::<Result<Vec<i64>, _>>()?;
    let members = "
        SELECT family, checkouts.id, slug, listings.name, card->>'icon' AS icon, facts, likeness
        FROM (SELECT id AS family, id, NULL AS likeness FROM unnest($1) AS id
              UNION ALL SELECT live_checkout_id, checkout_id, likeness FROM copies WHERE live_checkout_id = ANY($1)) AS members
        JOIN checkouts USING (id) JOIN listings USING (project_id)
        ORDER BY likeness IS NOT NULL, path";
    let members = db.rows(members, &[&ids]).await?;
    let family = |live: &Row| {
        let id: i64 = live.try_get("id")?;
        let mut own = members
            .iter()
            .filter(|member| member.try_get("family").is_ok_and(|family: i64| family == id))
            .map(member);
        let first =
            own.next().ok_or_else(|| ApiError::internal("a family has no live checkout"))?;
        Ok(CatalogFamily {
            machine: live.try_get("name")?,
            live: first?,
            copies: own.collect::<ApiResult<_>>()?,
        })
    };
    paging.page(&lives, total, family).map(Json)
}

fn member(row: &Row) -> ApiResult<FamilyMember> {
    let facts: Checkout = row.json("facts")?;
    Ok(FamilyMember {
        id: row.try_get("id")?,
        slug: row.try_get("slug")?,
        name: row.try_get("name")?,
        icon: row.try_get("icon")?,
        touched_at: state::touched_at(&facts),
        commits: facts.git.as_ref().and_then(|git| git.commits),
        backup: facts.backup,
        likeness: row.optional_json("likeness")?,
        path: facts.path,
    })
}
