//! Adds, changes, lists and removes channels.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use deadpool_postgres::Transaction;
use hangar_api::notifications::{ChannelForm, ChannelKind, ChannelList, SavedChannel};
use hangar_api::refusal::RefusalCode;
use tokio_postgres::types::Json as Jsonb;

use super::stored::{StoredChannel, not_found};
use super::{daily, deliveries, form, outbox};
use crate::Server;
use crate::access::Operator;
use crate::changes::Changed;
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};

const MOST_CHANNELS: i64 = 50;

/// List the notification channels
#[utoipa::path(get, path = "/api/channels", tag = "notifications", security(("token" = ["operator"])),
    responses((status = OK, body = ChannelList)))]
pub async fn list_channels(
    _: Operator,
    State(server): State<Server>,
) -> ApiResult<Json<ChannelList>> {
    let db = server.database.connection().await?;
    let latest = deliveries::latest(&db).await?;
    let mut items = Vec::new();
    for row in db.rows("SELECT * FROM channels ORDER BY lower(name), id", &[]).await? {
        let channel = StoredChannel::read(&row)?;
        let last = latest.iter().find(|delivery| delivery.channel_id == channel.shown.id);
        items.push(channel.show(last.cloned()));
    }
    Ok(Json(ChannelList { items }))
}

/// Add a notification channel
///
/// It is soon sent one summary of how things stand, if there is anything to say.
#[utoipa::path(post, path = "/api/channels", tag = "notifications", security(("token" = ["operator"])),
    request_body = ChannelForm, responses((status = CREATED, body = SavedChannel)))]
pub async fn add_channel(
    _: Operator,
    State(server): State<Server>,
    Body(form): Body<ChannelForm>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<SavedChannel>)> {
    let channel = form::create(form)?;
    let mut db = server.database.connection().await?;
    let transaction = db.transaction().await?;
    take_turn(&transaction).await?;
    if transaction.value::<i64>("SELECT count(*) FROM channels", &[]).await? >= MOST_CHANNELS {
        let error = format!("There are {MOST_CHANNELS} channels, which is the limit");
        return Err(ApiError::new(RefusalCode::Conflict, error, "Remove one first"));
    }
    let is_signed = channel.shown.kind == ChannelKind::Webhook;
    let saved = save(&transaction, &channel, None, is_signed).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, Extension(Changed::Machines), Json(saved)))
}

/// Change a notification channel
///
/// What the form leaves out stays as it is.
#[utoipa::path(patch, path = "/api/channels/{id}", tag = "notifications", security(("token" = ["operator"])),
    params(("id" = i64, Path)), request_body = ChannelForm, responses((status = OK, body = SavedChannel)))]
pub async fn change_channel(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
    Body(form): Body<ChannelForm>,
) -> ApiResult<(Extension<Changed>, Json<SavedChannel>)> {
    let mut db = server.database.connection().await?;
    let transaction = db.transaction().await?;
    take_turn(&transaction).await?;
    let (before, has_new_secret) =
        (StoredChannel::load(&transaction, id).await?, form.renew_secret);
    let channel = form::change(before.clone(), form)?;
    let saved = save(&transaction, &channel, Some(&before), has_new_secret).await?;
    if !channel.has_same_destination(&before) {
        outbox::try_again(&transaction, id).await?;
    }
    transaction.commit().await?;
    Ok((Extension(Changed::Machines), Json(saved)))
}

/// Remove a notification channel
///
/// Its deliveries go with it, sent or not.
#[utoipa::path(delete, path = "/api/channels/{id}", tag = "notifications", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = NO_CONTENT)))]
pub async fn remove_channel(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<(StatusCode, Extension<Changed>)> {
    let mut db = server.database.connection().await?;
    let transaction = db.transaction().await?;
    take_turn(&transaction).await?;
    if transaction.run("DELETE FROM channels WHERE id = $1", &[&id]).await? == 0 {
        return Err(not_found(id));
    }
    // Nothing follows them from now on, so they would go stale.
    transaction
        .run("DELETE FROM unbacked_spells WHERE NOT EXISTS (SELECT FROM channels)", &[])
        .await?;
    transaction.commit().await?;
    Ok((StatusCode::NO_CONTENT, Extension(Changed::Machines)))
}

/// Waits for any other change, and for a replica that is looking for news.
async fn take_turn(transaction: &Transaction<'_>) -> ApiResult<()> {
    transaction.rows("SELECT FROM notifier FOR UPDATE", &[]).await?;
    Ok(())
}

async fn save(
    transaction: &Transaction<'_>,
    channel: &StoredChannel,
    before: Option<&StoredChannel>,
    shows_secret: bool,
) -> ApiResult<SavedChannel> {
    let shown = &channel.shown;
    let is_taken =
        "SELECT EXISTS (SELECT FROM channels WHERE lower(name) = lower($1) AND id <> $2)";
    if transaction.value(is_taken, &[&shown.name, &shown.id]).await? {
        let error = format!("A channel is already called `{}`", shown.name);
        let mut refused = ApiError::new(RefusalCode::LabelTaken, error, "Choose another name");
        refused.0.field = Some("name".to_owned());
        return Err(refused);
    }
    if before.is_some() {
        let rename = "UPDATE channels SET name = $2, look_by = now() WHERE id = $1";
        transaction.run(rename, &[&shown.id, &shown.name]).await?;
    }
    let columns: &[(&str, &dyn Param)] = &[
        ("name", &shown.name),
        ("kind", &shown.kind.to_string()),
        ("url", &channel.url.as_ref().map(|url| url.expose())),
        ("mail", &shown.mail.as_ref().map(Jsonb)),
        ("credential", &channel.credential.as_ref().map(|credential| credential.expose())),
        ("is_paused", &shown.paused),
        ("events", &shown.events.iter().map(ToString::to_string).collect::<Vec<_>>()),
        ("language", &shown.language.to_string()),
        ("unbacked_days", &i64::from(shown.unbacked_days)),
        ("silent_days", &i64::from(shown.silent_days)),
        ("brief_hour", &i64::from(shown.brief_hour)),
        ("time_zone", &shown.time_zone),
    ];
    let id = transaction.upsert("channels", 1, columns, "id").await?;
    let saved = StoredChannel::load(transaction, id).await?;
    daily::reschedule(transaction, &saved, before).await?;
    let last = deliveries::latest(transaction).await?.into_iter().find(|it| it.channel_id == id);
    let signing_secret = saved.credential.clone().filter(|_| shows_secret);
    Ok(SavedChannel { channel: saved.show(last), signing_secret })
}
