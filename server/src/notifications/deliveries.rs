//! What became of each message, and the test that sends one now.

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::MAX_PAGE_SIZE;
use hangar_api::notifications::{
    Delivery, DeliveryKind, DeliveryList, DeliveryQuery, DeliveryState,
};
use tokio_postgres::Row;

use super::outbox;
use super::report::Report;
use super::stored::{StoredChannel, not_found};
use crate::Server;
use crate::access::Operator;
use crate::changes::Changed;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Path, Query};

const DEFAULT_LIMIT: u32 = 50;
const DELIVERIES: &str = "
    SELECT deliveries.id, channel_id, name, deliveries.kind, title, state, attempts, failure, due_at,
           deliveries.created_at, finished_at
    FROM deliveries JOIN channels ON channels.id = channel_id";

/// List the recent deliveries
#[utoipa::path(get, path = "/api/deliveries", tag = "notifications", security(("token" = ["operator"])),
    params(DeliveryQuery), responses((status = OK, body = DeliveryList)))]
pub async fn list_deliveries(
    _: Operator,
    State(server): State<Server>,
    Query(query): Query<DeliveryQuery>,
) -> ApiResult<Json<DeliveryList>> {
    let limit = match query.limit.unwrap_or(DEFAULT_LIMIT) {
        0 => return Err(ApiError::invalid("limit", "a list holds at least one item")),
        limit => i64::from(limit.min(MAX_PAGE_SIZE)),
    };
    let db = server.database.connection().await?;
    if let Some(id) = query.channel {
        StoredChannel::load(&db, id).await?;
    }
    let select = format!(
        "{DELIVERIES} WHERE coalesce(channel_id = $1, true) ORDER BY deliveries.id DESC LIMIT $2"
    );
    let rows = db.rows(&select, &[&query.channel, &limit]).await?;
    Ok(Json(DeliveryList { items: rows.iter().map(read).collect::<ApiResult<_>>()? }))
}

/// Send a test message
///
/// It is tried once, even if the channel is paused. The reply says whether it was sent.
#[utoipa::path(post, path = "/api/channels/{id}/test", tag = "notifications", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = OK, body = Delivery)))]
pub async fn test_channel(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<(Extension<Changed>, Json<Delivery>)> {
    let mut db = server.database.connection().await?;
    // One transaction, so that no replica sees the message before it is taken.
    let transaction = db.transaction().await?;
    transaction.rows("SELECT FROM channels WHERE id = $1 FOR KEY SHARE", &[&id]).await?;
    let channel = StoredChannel::load(&transaction, id).await?;
    let delivery_id = outbox::next_id(&transaction).await?;
    outbox::add(&transaction, delivery_id, &channel, DeliveryKind::Test, &Report::default())
        .await?;
    let taken = outbox::take(&transaction, &server, Some(delivery_id)).await?;
    transaction.commit().await?;
    drop(db);

    // On its own, so that a caller who leaves does not cut the attempt short.
    let attempt = outbox::attempt(server.clone(), taken.ok_or_else(|| not_found(id))?);
    tokio::spawn(attempt).await.map_err(ApiError::internal)?;
    let db = server.database.connection().await?;
    let row = db.row(&format!("{DELIVERIES} WHERE deliveries.id = $1"), &[&delivery_id]).await?;
    Ok((Extension(Changed::Nothing), Json(read(&row.ok_or_else(|| not_found(id))?)?)))
}

/// Each channel's newest.
pub async fn latest(db: &impl Sql) -> ApiResult<Vec<Delivery>> {
    let query = format!(
        "{DELIVERIES} WHERE deliveries.id IN (SELECT max(id) FROM deliveries GROUP BY channel_id)"
    );
    db.rows(&query, &[]).await?.iter().map(read).collect()
}

fn read(row: &Row) -> ApiResult<Delivery> {
    let state = row.word("state")?;
    Ok(Delivery {
        id: row.try_get("id")?,
        channel_id: row.try_get("channel_id")?,
        channel: row.try_get("name")?,
        kind: row.word("kind")?,
        title: row.try_get("title")?,
        state,
        attempts: row.count("attempts")?,
        failure: row.optional_json("failure")?,
        created_at: row.try_get("created_at")?,
        next_attempt_at: Some(row.try_get("due_at")?).filter(|_| state == DeliveryState::Waiting),
        finished_at: row.try_get("finished_at")?,
    })
}
