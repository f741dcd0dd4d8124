//! Bearer tokens: made, listed and revoked.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use deadpool_postgres::Transaction;
use hangar_api::access::{CreatedToken, NewToken, Role, Secret, TokenInfo, TokenList};
use hangar_api::agent_keys::Agent;
use hangar_api::refusal::RefusalCode;
use tokio_postgres::Row;

use super::{Caller, Operator, agent_keys, secret};
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, Path, checked_name};
use crate::{Database, Server, machines};

pub const IN_FORCE: &str = "revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())";

const SELECT_INFO: &str = "
    SELECT tokens.id, label, role, machines.name AS machine, secret_hash IS NULL AS browser, device,
           tokens.created_at, last_used_at
    FROM tokens LEFT JOIN machines ON machines.id = machine_id";

/// List the tokens in force
#[utoipa::path(get, path = "/api/tokens", tag = "access", security(("token" = ["operator"])),
    responses((status = OK, body = TokenList)))]
pub async fn list_tokens(_: Operator, State(server): State<Server>) -> ApiResult<Json<TokenList>> {
    server.database.tokens().await.map(Json)
}

/// Make a token
#[utoipa::path(post, path = "/api/tokens", tag = "access", security(("token" = ["operator"])),
    request_body = NewToken, responses((status = CREATED, body = CreatedToken)))]
pub async fn create_token(
    _: Operator,
    State(server): State<Server>,
    Body(wanted): Body<NewToken>,
) -> ApiResult<(StatusCode, Json<CreatedToken>)> {
    Ok((StatusCode::CREATED, Json(server.database.create_token(&wanted).await?)))
}

/// Revoke a token, at once
#[utoipa::path(delete, path = "/api/tokens/{id}", tag = "access", security(("token" = ["operator"])),
    params(("id" = i64, Path)), responses((status = NO_CONTENT)))]
pub async fn revoke_token(
    _: Operator,
    State(server): State<Server>,
    Path(id): Path<i64>,
) -> ApiResult<StatusCode> {
    server.database.revoke_token(id).await.map(|()| StatusCode::NO_CONTENT)
}

/// Revoke the caller's own token
#[utoipa::path(delete, path = "/api/tokens/own", tag = "access",
    security(("token" = ["operator", "viewer", "machine", "agent"])), responses((status = NO_CONTENT)))]
pub async fn revoke_own_token(
    Caller(session): Caller,
    State(server): State<Server>,
) -> ApiResult<StatusCode> {
    server.database.revoke_token(session.token_id).await.map(|()| StatusCode::NO_CONTENT)
}

fn token_info(row: &Row) -> ApiResult<TokenInfo> {
    Ok(TokenInfo {
        id: row.try_get("id")?,
        label: row.try_get("label")?,
        role: row.word("role")?,
        machine: row.try_get("machine")?,
        browser: row.try_get("browser")?,
        device: row.try_get("device")?,
        created_at: row.try_get("created_at")?,
        last_used_at: row.try_get("last_used_at")?,
    })
}

pub(super) async fn insert(
    transaction: &Transaction<'_>,
    wanted: &NewToken,
    token: &Secret,
) -> ApiResult<TokenInfo> {
    let label = checked_name("label", &wanted.label)?;
    let machine_id = match (wanted.role, wanted.machine.as_deref()) {
        (Role::Machine, name) => {
            Some(machines::find_or_add(transaction, name.unwrap_or(label)).await?)
        }
        (_, None) => None,
        (_, Some(_)) => {
            return Err(ApiError::invalid("machine", "only a machine token names a machine"));
        }
    };
    let agent_id = match wanted.role {
        Role::Agent => {
            let agent = Agent { name: label.to_owned(), machine: None };
            Some(agent_keys::find_or_add_agent(transaction, &agent).await?)
        }
        _ => None,
    };
    let statement = "
        INSERT INTO tokens (label, role, secret_hash, machine_id, agent_id) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (label) WHERE revoked_at IS NULL DO NOTHING";
    let hash = secret::token_hash(token.expose());
    transaction
        .run(statement, &[&label, &wanted.role.to_string(), &hash, &machine_id, &agent_id])
        .await?;
    match transaction.row(&format!("{SELECT_INFO} WHERE secret_hash = $1"), &[&hash]).await? {
        Some(row) => token_info(&row),
        None => Err(ApiError::new(
            RefusalCode::LabelTaken,
            format!("A token in force already has the label `{label}`"),
            "Choose another label, or revoke that token first",
        )),
    }
}

/// The outcome of [`Database::ensure_token`].
#[derive(Debug)]
pub enum EnsuredToken {
    /// The held secret is in force.
    Kept(Secret),
    /// There was no secret, or it was revoked or not a token of that role.
    Issued(Secret),
}

impl Database {
    /// The tokens in force, oldest first.
    pub async fn tokens(&self) -> Result<TokenList, ApiError> {
        let db = self.connection().await?;
        let rows =
            db.rows(&format!("{SELECT_INFO} WHERE {IN_FORCE} ORDER BY tokens.id"), &[]).await?;
        Ok(TokenList { items: rows.iter().map(token_info).collect::<ApiResult<_>>()? })
    }

    pub async fn create_token(&self, wanted: &NewToken) -> Result<CreatedToken, ApiError> {
        let mut db = self.connection().await?;
        let transaction = db.transaction().await?;
        let token = secret::new_token()?;
        let info = insert(&transaction, wanted, &token).await?;
        transaction.commit().await?;
        Ok(CreatedToken { token, info })
    }

    pub async fn revoke_token(&self, id: i64) -> Result<(), ApiError> {
        let db = self.connection().await?;
        match db
            .run("UPDATE tokens SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1", &[&id])
            .await?
        {
            0 => Err(ApiError::new(
                RefusalCode::NotFound,
                format!("No token has the id {id}"),
                "See `hangar tokens list`",
            )),
            _ => Ok(()),
        }
    }

    /// Gives a token to a caller whose authority is access to the database.
    ///
    /// A `held` secret is kept if it is in force, or unknown to this database, as when a home moves
    /// to a new one. A token that had the label is revoked: its secret is lost or replaced.
    pub async fn ensure_token(
        &self,
        label: &str,
        role: Role,
        machine: Option<&str>,
        held: Option<Secret>,
    ) -> Result<EnsuredToken, ApiError> {
        let mut db = self.connection().await?;
        let transaction = db.transaction().await?;
        let mut unknown = None;
        // Only the machine that runs `hangar up` gets its token in this way.
        if let Some(name) = machine {
            let id = machines::find_or_add(&transaction, name).await?;
            transaction
                .run(
                    "UPDATE machines SET is_personal = true WHERE id = $1 AND is_personal IS NULL",
                    &[&id],
                )
                .await?;
        }
        if let Some(held) = held.filter(secret::is_token) {
            let query =
                format!("SELECT {IN_FORCE} AND role = $2 FROM tokens WHERE secret_hash = $1");
            match transaction
                .row(&query, &[&secret::token_hash(held.expose()), &role.to_string()])
                .await?
            {
                Some(row) if row.try_get(0)? => {
                    transaction.commit().await?;
                    return Ok(EnsuredToken::Kept(held));
                }
                Some(_) => {}
                None => unknown = Some(held),
            }
        }
        transaction
            .run(
                "UPDATE tokens SET revoked_at = now() WHERE label = $1 AND revoked_at IS NULL",
                &[&label],
            )
            .await?;
        let ensured = match unknown {
            Some(held) => EnsuredToken::Kept(held),
            None => EnsuredToken::Issued(secret::new_token()?),
        };
        let (EnsuredToken::Kept(token) | EnsuredToken::Issued(token)) = &ensured;
        let wanted =
            NewToken { role, label: label.to_owned(), machine: machine.map(str::to_owned) };
        insert(&transaction, &wanted, token).await?;
        transaction.commit().await?;
        Ok(ensured)
    }
}
