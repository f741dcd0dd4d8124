//! Who the catalog's owner is, which decides every project's origin.

mod inference;

use axum::Json;
use axum::extract::State;
use hangar_api::origin::{IdentityKind, OwnerIdentities, OwnerIdentity, OwnerStatement};
use hangar_catalog::owner::{Owner, normalise};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::inference::{keep_settled, settle, settle_if_quick};
use crate::Server;
use crate::access::{Operator, Reader};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;

/// Longer than any email address, and short enough to index.
const MAX_IDENTITY_BYTES: usize = 320;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(get_owner, state_identity))
}

/// List the owner's emails, names and accounts
#[utoipa::path(get, path = "/api/owner", tag = "catalog", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = OwnerIdentities)))]
async fn get_owner(_: Reader, State(server): State<Server>) -> ApiResult<Json<OwnerIdentities>> {
    Ok(Json(OwnerIdentities { items: identities(&server.database.connection().await?).await? }))
}

/// Claim or disown an identity
///
/// Every project's origin is judged anew before the reply.
#[utoipa::path(post, path = "/api/owner", tag = "catalog", security(("token" = ["operator"])),
    request_body = OwnerStatement, responses((status = OK, body = OwnerIdentities)))]
async fn state_identity(
    _: Operator,
    State(server): State<Server>,
    Body(statement): Body<OwnerStatement>,
) -> ApiResult<Json<OwnerIdentities>> {
    let (kind, value) = (statement.kind.to_string(), normalise(statement.kind, &statement.value));
    if value.is_empty() || value.len() > MAX_IDENTITY_BYTES {
        return Err(ApiError::invalid(
            "value",
            format!("it takes 1 to {MAX_IDENTITY_BYTES} bytes"),
        ));
    }
    if statement.kind == IdentityKind::Email && statement.mine == Some(true) && !value.contains('@')
    {
        return Err(ApiError::invalid("value", "an email address holds an @"));
    }
    let mut db = server.database.connection().await?;
    let transaction = db.transaction().await?;
    transaction.lock(Lock::AcrossProjects).await?;
    transaction
        .run("DELETE FROM owner_identities WHERE kind = $1 AND value = $2", &[&kind, &value])
        .await?;
    if let Some(is_mine) = statement.mine {
        transaction
            .run(
                "INSERT INTO owner_identities VALUES ($1, $2, $3, true)",
                &[&kind, &value, &is_mine],
            )
            .await?;
    }
    inference::reconsider(&transaction).await?;
    let items = identities(&transaction).await?;
    transaction.commit().await?;
    Ok(Json(OwnerIdentities { items }))
}

async fn identities(db: &impl Sql) -> ApiResult<Vec<OwnerIdentity>> {
    let mut identities = Vec::new();
    for row in db.rows("SELECT * FROM owner_identities ORDER BY value", &[]).await? {
        let (kind, value) = (row.word("kind")?, row.try_get("value")?);
        identities.push(OwnerIdentity {
            kind,
            value,
            mine: row.try_get("is_mine")?,
            stated: row.try_get("is_stated")?,
        });
    }
    identities.sort_by_key(|identity| identity.kind);
    Ok(identities)
}

/// The owner as last worked out.
pub async fn load(db: &impl Sql) -> ApiResult<Owner> {
    let mine = identities(db).await?.into_iter().filter(|identity| identity.mine);
    Ok(Owner(mine.map(|identity| (identity.kind, identity.value)).collect()))
}
