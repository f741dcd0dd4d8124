//! Reserves a call before it leaves its machine, and notes what became of it.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use hangar_api::refusal::RefusalCode;
use hangar_api::spend::{CallState, CallUpdate, NewCall, ReservedCall};
use hangar_catalog::text::{one_line, shorten};

use super::Allowance;
use super::settings::{MAX_NAME_CHARS, Settings};
use crate::access::OwnMachine;
use crate::changes::Changed;
use crate::database::sql::{Lock, Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path};
use crate::notifications::daily::zone;
use crate::{Server, studies};

/// The calls that count. A reservation that was not sent in time can no longer be.
pub const IS_COUNTED: &str =
    "(state <> 'released' AND (state <> 'reserved' OR reserved_at > now() - interval '5 minutes'))";

/// Reserve a call to a model
///
/// It must be marked as sent within a minute, and before it leaves.
#[utoipa::path(post, path = "/api/worker/model-calls", tag = "worker", security(("token" = ["machine"])),
    request_body = NewCall, responses((status = CREATED, body = ReservedCall)))]
pub async fn reserve_call(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(NewCall { family, to, time_zone, following, job }): Body<NewCall>,
) -> ApiResult<(StatusCode, Extension<Changed>, Json<ReservedCall>)> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Spend).await?;
    if let Some(name) = time_zone.filter(|name| zone(name).is_some()) {
        db.run("UPDATE spend_settings SET time_zone = $1 WHERE time_zone IS NULL", &[&name])
            .await?;
    }
    let settings = Settings::load(&db).await?;
    let share_scope = match job {
        Some(job) => studies::charge(&db, machine.id, job, family).await?,
        None => None,
    };
    Allowance::of(&db, &settings, family, share_scope).await?.admit(following)?;
    let [provider, model] =
        [to.provider, to.model].map(|it| shorten(&one_line(&it), MAX_NAME_CHARS));
    let reserve = "
        INSERT INTO model_calls (machine_id, family, provider, model, state, reserved_at, share_scope)
        VALUES ($1, $2, $3, $4, 'reserved', $5, $6) RETURNING id";
    let values: &[&dyn Param] =
        &[&machine.id, &family.to_string(), &provider, &model, &settings.now, &share_scope];
    let id = db.value(reserve, values).await?;
    db.run("DELETE FROM model_calls WHERE reserved_at < now() - interval '90 days'", &[]).await?;
    db.commit().await?;
    Ok((StatusCode::CREATED, Extension(Changed::Machines), Json(ReservedCall { id })))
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
