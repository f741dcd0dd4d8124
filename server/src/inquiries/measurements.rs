//! Each checkout's latest answers about its disk use, its unused assets and its instruction files.

use std::fmt::Debug;

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::assets::{AssetTotals, ProjectAssets};
use hangar_api::disk::{DiskTotals, ProjectDisk};
use hangar_api::inquiries::{Answer, AnswerQuery, TotalsQuery};
use hangar_api::instructions::ProjectInstructions;
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_postgres::Row;
use tokio_postgres::types::Json as Jsonb;

use super::part::{self, CHECKOUT_COLUMNS, CHECKOUTS};
use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Param, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};

const DISK: &str = "disk";
const ASSETS: &str = "assets";
const INSTRUCTIONS: &str = "instructions";
/// Bounded, so that no answer can make a total overflow.
const MOST_BYTES: u64 = 1 << 46;

pub async fn store_disk(db: &impl Sql, checkout_id: i64, disk: &ProjectDisk) -> ApiResult<()> {
    store(
        db,
        checkout_id,
        DISK,
        [disk.bytes, disk.regenerable_bytes(), disk.worktrees.len() as u64],
        disk,
    )
    .await
}

pub async fn store_assets(
    db: &impl Sql,
    checkout_id: i64,
    assets: &ProjectAssets,
) -> ApiResult<()> {
    store(db, checkout_id, ASSETS, [assets.unused_bytes(), 0, assets.unused.len() as u64], assets)
        .await
}

pub async fn store_instructions(
    db: &impl Sql,
    checkout_id: i64,
    found: &ProjectInstructions,
) -> ApiResult<()> {
    store(db, checkout_id, INSTRUCTIONS, [0, 0, found.findings.len() as u64], found).await
}

async fn store(
    db: &impl Sql,
    checkout_id: i64,
    kind: &str,
    figures: [u64; 3],
    found: &(impl Serialize + Debug + Sync),
) -> ApiResult<()> {
    let [bytes, regenerable_bytes, items] =
        figures.map(|figure| figure.min(MOST_BYTES).cast_signed());
    let columns: &[(&str, &dyn Param)] = &[
        ("checkout_id", &checkout_id),
        ("kind", &kind),
        ("measured_at", &Timestamp::now()),
        ("bytes", &bytes),
        ("regenerable_bytes", &regenerable_bytes),
        ("items", &items),
        ("found", &Jsonb(found)),
    ];
    db.upsert("measurements", 2, columns, "checkout_id").await?;
    Ok(())
}

/// List what checkouts take on disk
///
/// Largest first, as last measured. An inquiry measures them.
#[utoipa::path(get, path = "/api/disk", tag = "inquiries", security(("token" = ["operator", "viewer"])),
    params(AnswerQuery), responses((status = OK, body = Page<Answer<ProjectDisk>>)))]
pub async fn list_disk(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<AnswerQuery>,
) -> ApiResult<Json<Page<Answer<ProjectDisk>>>> {
    list(&server, DISK, query).await.map(Json)
}

/// List checkouts' unused assets
///
/// Most unused bytes first, as last checked. An inquiry checks them.
#[utoipa::path(get, path = "/api/assets", tag = "inquiries", security(("token" = ["operator", "viewer"])),
    params(AnswerQuery), responses((status = OK, body = Page<Answer<ProjectAssets>>)))]
pub async fn list_assets(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<AnswerQuery>,
) -> ApiResult<Json<Page<Answer<ProjectAssets>>>> {
    list(&server, ASSETS, query).await.map(Json)
}

/// List checkouts' instruction files
///
/// By path, as last checked, with their findings and a preview of each action. An inquiry checks them.
#[utoipa::path(get, path = "/api/instructions", tag = "inquiries", security(("token" = ["operator", "viewer"])),
    params(AnswerQuery), responses((status = OK, body = Page<Answer<ProjectInstructions>>)))]
pub async fn list_instructions(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<AnswerQuery>,
) -> ApiResult<Json<Page<Answer<ProjectInstructions>>>> {
    list(&server, INSTRUCTIONS, query).await.map(Json)
}

async fn list<T: DeserializeOwned>(
    server: &Server,
    kind: &'static str,
    query: AnswerQuery,
) -> ApiResult<Page<Answer<T>>> {
    let order =
        Order { name: kind, rank: Some("-bytes"), text: "checkouts.path", id: "checkouts.id" };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let db = server.database.connection().await?;
    let mut conditions =
        part::conditions(&db, query.project.as_deref(), query.machine.as_deref()).await?;
    conditions.add_if("kind = ?", Some(kind));
    let from = format!("{CHECKOUTS} JOIN measurements ON checkout_id = checkouts.id");
    let total = db.count(&from, &conditions).await?;
    let select =
        paging.select(&format!("{CHECKOUT_COLUMNS}, measured_at, found"), &from, &mut conditions);
    paging.page(&db.rows(&select, &conditions.params()).await?, total, |row| {
        Ok(Answer {
            checkout: part::checkout(row)?,
            at: row.try_get("measured_at")?,
            found: row.json("found")?,
        })
    })
}

/// Read the totals of disk use
#[utoipa::path(get, path = "/api/disk/totals", tag = "inquiries", security(("token" = ["operator", "viewer"])),
    params(TotalsQuery), responses((status = OK, body = DiskTotals)))]
pub async fn get_disk_totals(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<TotalsQuery>,
) -> ApiResult<Json<DiskTotals>> {
    let row = totals(&server, DISK, query).await?;
    Ok(Json(DiskTotals {
        checkouts: row.count("checkouts")?,
        measured: row.count("measured")?,
        bytes: row.try_get::<_, i64>("bytes")?.unsigned_abs(),
        regenerable_bytes: row.try_get::<_, i64>("regenerable_bytes")?.unsigned_abs(),
        worktrees: row.count("items")?,
    }))
}

/// Read the totals of unused assets
#[utoipa::path(get, path = "/api/assets/totals", tag = "inquiries", security(("token" = ["operator", "viewer"])),
    params(TotalsQuery), responses((status = OK, body = AssetTotals)))]
pub async fn get_asset_totals(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<TotalsQuery>,
) -> ApiResult<Json<AssetTotals>> {
    let row = totals(&server, ASSETS, query).await?;
    Ok(Json(AssetTotals {
        checkouts: row.count("checkouts")?,
        checked: row.count("measured")?,
        unused: row.count("items")?,
        unused_bytes: row.try_get::<_, i64>("bytes")?.unsigned_abs(),
    }))
}

async fn totals(server: &Server, kind: &'static str, query: TotalsQuery) -> ApiResult<Row> {
    let db = server.database.connection().await?;
    let mut conditions =
        part::conditions(&db, query.project.as_deref(), query.machine.as_deref()).await?;
    let kind = conditions.bind(kind);
    let select = format!(
        "SELECT count(*) AS checkouts, count(kind) AS measured, coalesce(sum(bytes), 0)::bigint AS bytes,
                coalesce(sum(regenerable_bytes), 0)::bigint AS regenerable_bytes, coalesce(sum(items), 0)::bigint AS items
         FROM {CHECKOUTS} LEFT JOIN measurements ON checkout_id = checkouts.id AND kind = {kind} WHERE {}",
        conditions.sql()
    );
    Ok(db.one(&select, &conditions.params()).await?)
}
