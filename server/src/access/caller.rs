//! Roles as extractors: a handler's signature says who may call it.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use hangar_api::access::{CSRF_HEADER, Role, Session};
use hangar_api::agent_keys::KeyScope;
use hangar_api::refusal::RefusalCode;

use super::tokens::IN_FORCE;
use super::visitor::Visitor;
use super::{cookie, secret};
use crate::database::plans;
use crate::database::sql::{Columns, Param, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::{Server, audit, machines};

/// Anyone with a token in force.
pub struct Caller(pub Session);

/// An operator.
pub struct Operator;

/// An operator, by the name that the audit log gives it.
pub struct Approver(pub String);

/// A coding agent.
#[derive(Clone)]
pub struct AgentCaller {
    pub id: i64,
    pub token_id: i64,
    pub name: String,
    pub machine: Option<String>,
    /// The only projects that its key may see, as they are after any merge.
    pub projects: Option<Vec<i64>>,
    pub scopes: Vec<KeyScope>,
}

/// An operator or a viewer.
pub struct Reader(pub Session);

/// A machine or an operator.
pub struct Reporter {
    /// The only machine that a machine's token may speak for. An operator speaks for any.
    pub machine: Option<String>,
}

/// An operator, a viewer or a machine.
pub struct Observer {
    /// The only machine that a machine's token may see.
    pub machine: Option<String>,
}

/// A machine, speaking for itself. Not even an operator may stand in for its worker.
pub struct OwnMachine {
    pub id: i64,
    pub name: String,
    pub token_id: i64,
}

impl FromRequestParts<Server> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        let db = server.database.connection().await?;
        let session = if let Some(token) = bearer_token(&parts.headers) {
            find_session(&db, "secret_hash", &secret::token_hash(token)).await?
        } else if let Some(id) = cookie::token_id(&db, &parts.headers).await? {
            if !parts.method.is_safe()
                && (!parts.headers.contains_key(CSRF_HEADER) || is_cross_site(&parts.headers))
            {
                return Err(cross_site());
            }
            find_session(&db, "tokens.id", &id).await?
        } else {
            None
        };
        drop(db);
        if session.is_none() && bearer_token(&parts.headers).is_some() {
            let address = Visitor::from_request_parts(parts, server).await?.client.to_string();
            audit::note_refusal(server, parts, "credential.unknown", &address).await;
        }
        session.map(Self).ok_or_else(|| {
            ApiError::new(
                RefusalCode::Unauthenticated,
                "The token is missing, unknown or revoked",
                "Send `Authorization: Bearer TOKEN`. `hangar tokens create` makes a token, `hangar signin` a browser link",
            )
        })
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// What the browser itself says. It says nothing over plain HTTP on a LAN, hence the header too.
pub fn is_cross_site(headers: &HeaderMap) -> bool {
    headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none")
}

pub fn cross_site() -> ApiError {
    ApiError::new(
        RefusalCode::CrossSite,
        "The request did not come from Hangar's own pages",
        "Use the web app, or a bearer token from a script",
    )
}

async fn find_session(
    db: &impl Sql,
    column: &str,
    value: &dyn Param,
) -> ApiResult<Option<Session>> {
    let query = format!(
        "SELECT tokens.id, label, role, machines.name AS machine,
                last_used_at IS NULL OR last_used_at < now() - interval '5 minutes' AS is_idle
         FROM tokens LEFT JOIN machines ON machines.id = machine_id
         WHERE {column} = $1 AND {IN_FORCE}"
    );
    let Some(row) = plans::keeping(db.row(&query, &[value])).await? else { return Ok(None) };
    let token_id: i64 = row.try_get("id")?;
    // Now and then is enough: a write for every read would make readers queue on this row.
    if row.try_get("is_idle")? {
        db.run("UPDATE tokens SET last_used_at = now() WHERE id = $1", &[&token_id]).await?;
    }
    let role = row.word("role")?;
    Ok(Some(Session {
        token_id,
        label: row.try_get("label")?,
        role,
        machine: row.try_get("machine")?,
    }))
}

async fn require(parts: &mut Parts, server: &Server, allowed: &[Role]) -> ApiResult<Session> {
    let Caller(session) = Caller::from_request_parts(parts, server).await?;
    if allowed.contains(&session.role) {
        return Ok(session);
    }
    audit::note_refusal(server, parts, "credential.wrong_role", &audit::actor(&session)).await;
    let roles = allowed.iter().map(Role::to_string).collect::<Vec<_>>().join(" or ");
    Err(ApiError::new(
        RefusalCode::WrongRole,
        format!("The role `{}` may not do this", session.role),
        format!("Use a token with the role {roles}"),
    ))
}

impl FromRequestParts<Server> for Operator {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        require(parts, server, &[Role::Operator]).await.map(|_| Self)
    }
}

impl FromRequestParts<Server> for Reader {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        require(parts, server, &[Role::Operator, Role::Viewer]).await.map(Self)
    }
}

impl FromRequestParts<Server> for Reporter {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        require(parts, server, &[Role::Machine, Role::Operator])
            .await
            .map(|session| Self { machine: session.machine })
    }
}

impl FromRequestParts<Server> for Observer {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        let session =
            require(parts, server, &[Role::Operator, Role::Viewer, Role::Machine]).await?;
        Ok(Self { machine: session.machine })
    }
}

impl FromRequestParts<Server> for OwnMachine {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        let Session { token_id, machine, .. } = require(parts, server, &[Role::Machine]).await?;
        let name = machine.ok_or_else(|| ApiError::internal("a machine token names no machine"))?;
        let id = machines::find(&server.database.connection().await?, &name).await?;
        Ok(Self { id, name, token_id })
    }
}

impl FromRequestParts<Server> for Approver {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        require(parts, server, &[Role::Operator]).await.map(|session| Self(audit::actor(&session)))
    }
}

impl FromRequestParts<Server> for AgentCaller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        let hint = "Use an agent's key, which the owner makes with `hangar agent-key NAME`";
        let session = require(parts, server, &[Role::Agent]).await.map_err(|error| {
            let is_about_key =
                matches!(error.0.code, RefusalCode::Unauthenticated | RefusalCode::WrongRole);
            if is_about_key { error.with_hint(hint) } else { error }
        })?;
        let query = "
            SELECT agent_id, machine, CASE WHEN project_ids IS NOT NULL
                THEN array(SELECT coalesce(merged_into, id) FROM projects WHERE id = ANY (project_ids)) END, name, scopes
            FROM tokens JOIN agents ON agents.id = agent_id WHERE tokens.id = $1";
        let row = server.database.connection().await?.row(query, &[&session.token_id]).await?;
        let row = row.ok_or_else(|| ApiError::internal("an agent's key names no agent"))?;
        Ok(Self {
            id: row.try_get(0)?,
            token_id: session.token_id,
            name: row.try_get(3)?,
            machine: row.try_get(1)?,
            projects: row.try_get(2)?,
            scopes: super::agent_keys::scopes(&row)?,
        })
    }
}
