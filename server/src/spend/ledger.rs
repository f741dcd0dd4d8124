//! Reserves a call before it leaves its machine, and notes what became of it.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use hangar_api::refusal::RefusalCode;
use hangar_api::spend::{CallFamily, CallState, CallUpdate, CapSource, NewCall, ReservedCall};
use hangar_catalog::text::{one_line, shorten};

use super::settings::{MAX_NAME_CHARS, Settings};
use crate::Server;
use crate::access::OwnMachine;
use crate::changes::Changed;
use crate::database::sql::{Lock, Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::notifications::daily::zone;

/// The calls that count. A reservation that was not sent in time can no longer be.
pub const COUNTS: &str =
    "(state <> 'released' AND (state <> 'reserved' OR reserved_at > now() - interval '5 minutes'))";

/// Reserve a call to a model
///
/// It must be marked as sent within a minute, and before it leaves.
#[utoipa::path(post, path = "/api/worker/model-calls", tag = "worker", security(("token" = ["machine"])),
    request_body = NewCall, responses((status = CREATED, body = ReservedCall)))]
pub async fn reserve_call(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(NewCall { family, to, time_zone }): Body<NewCall>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<ReservedCall>)> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Spend).await?;
    if let Some(name) = time_zone.filter(|name| zone(name).is_some()) {
        db.run("UPDATE spend_settings SET time_zone = $1 WHERE time_zone IS NULL", &[&name])
            .await?;
    }
    let settings = Settings::load(&db).await?;
    let ((cap, set_by), word) = (settings.cap(family), family.to_string());
    let [provider, model] =
        [to.provider, to.model].map(|it| shorten(&one_line(&it), MAX_NAME_CHARS));
    let reserve = format!(
        "INSERT INTO model_calls (machine_id, family, provider, model, state, reserved_at)
         SELECT $1, $2, $3, $4, 'reserved', $5
         WHERE (SELECT count(*) FROM model_calls WHERE family = $2 AND reserved_at >= $6 AND {COUNTS}) < $7
         RETURNING id"
    );
    let today = settings.start_of(settings.today())?;
    let values: &[&dyn Param] =
        &[&machine.id, &word, &provider, &model, &settings.now, &today, &i64::from(cap)];
    let row = db.row(&reserve, values).await?.ok_or_else(|| refusal(family, cap, set_by))?;
    db.run("DELETE FROM model_calls WHERE reserved_at < now() - interval '90 days'", &[]).await?;
    db.commit().await?;
    Ok((
        StatusCode::CREATED,
        Extension(Changed::Machines),
        Json(ReservedCall { id: row.try_get(0)? }),
    ))
}

fn refusal(family: CallFamily, cap: u32, set_by: CapSource) -> ApiError {
    let error = match (set_by, cap) {
        (CapSource::Pause, _) => "Calls to models are paused".to_owned(),
        (_, 0) => format!("`{family}` calls are switched off"),
        _ => format!("Today's cap on `{family}` calls, {cap}, is reached"),
    };
    let hint = match set_by {
        CapSource::Pause => "`hangar spend resume` allows them again".to_owned(),
        CapSource::Environment => format!("{} sets that on the server", family.variable()),
        CapSource::Owner | CapSource::Factory => {
            format!("`hangar spend cap {family} N` changes that")
        }
    };
    ApiError::new(RefusalCode::CapReached, error, hint)
}

/// Say what became of a reserved call
///
/// A call is marked as sent only once, so that one reservation never covers two. One that is sent
/// is released only if no connection was made.
#[utoipa::path(put, path = "/api/worker/model-calls/{id}", tag = "worker", security(("token" = ["machine"])),
    params(("id" = i64, Path)), request_body = CallUpdate, responses((status = NO_CONTENT)))]
pub async fn update_call(
    machine: OwnMachine,
    State(server): State<Server>,
    Path(id): Path<i64>,
    Body(CallUpdate { state, tokens }): Body<CallUpdate>,
) -> ApiResult<(StatusCode, Extension<Changed>)> {
    let may_follow = match state {
        CallState::Reserved => {
            return Err(ApiError::invalid("state", "a call is reserved only once"));
        }
        // Well before it stops counting, so that no other call can have taken its place.
        CallState::Sent => "state = 'reserved' AND reserved_at > now() - interval '1 minute'",
        CallState::Completed | CallState::Uncertain => "state IN ('sent', $3)",
        CallState::Released => "state IN ('reserved', 'sent', $3)",
    };
    let update = format!(
        "UPDATE model_calls SET (state, input_tokens, output_tokens) = ($3, $4, $5)
         WHERE id = $1 AND machine_id = $2 AND {may_follow}"
    );
    let [input, output] = [tokens.input_tokens, tokens.output_tokens].map(|it| it.map(i64::from));
    let db = server.database.connection().await?;
    match db.run(&update, &[&id, &machine.id, &state.to_string(), &input, &output]).await? {
        0 => Err(ApiError::new(
            RefusalCode::Conflict,
            format!("This machine has no call {id} that can become `{state}`"),
            "Reserve another",
        )),
        _ => Ok((StatusCode::NO_CONTENT, Extension(Changed::Machines))),
    }
}
