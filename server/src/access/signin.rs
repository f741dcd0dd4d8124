//! One-time links, and the browser sessions that they are traded for.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use hangar_api::access::{CSRF_HEADER, NewSigninLink, Role, Session, Signin, SigninLink};
use hangar_api::refusal::RefusalCode;
use jiff::{SignedDuration, Timestamp};

use super::address::{LinkBase, is_loopback};
use super::attempts::Attempt;
use super::caller::{Caller, cross_site, is_cross_site};
use super::cookie::{self, SESSION_LIFETIME};
use super::visitor::Visitor;
use super::{Operator, secret};
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::{Database, Server};

pub const SIGNIN_LINK_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

impl Database {
    /// A link that signs one browser in, once.
    pub async fn signin_link(
        &self,
        wanted: &NewSigninLink,
        base: LinkBase<'_>,
    ) -> Result<SigninLink, ApiError> {
        if !matches!(wanted.role, Role::Operator | Role::Viewer) {
            return Err(ApiError::invalid("role", "a browser signs in as operator or viewer"));
        }
        let (code, expires_at) = (secret::new_code()?, Timestamp::now() + SIGNIN_LINK_LIFETIME);
        let mut db = self.connection().await?;
        let transaction = db.transaction().await?;
        transaction
            .run("DELETE FROM signin_codes WHERE $1 OR expires_at < now()", &[&wanted.rotate])
            .await?;
        transaction.run("DELETE FROM machine_codes WHERE $1", &[&wanted.rotate]).await?;
        let end_sessions =
            "DELETE FROM tokens WHERE secret_hash IS NULL AND ($1 OR expires_at < now())";
        transaction.run(end_sessions, &[&wanted.rotate]).await?;
        let insert = "INSERT INTO signin_codes (code_hash, role, expires_at) VALUES ($1, $2, $3)";
        transaction
            .run(insert, &[&secret::code_hash(&code), &wanted.role.to_string(), &expires_at])
            .await?;
        let url = base.resolve(&transaction).await?;
        transaction.commit().await?;
        let link = format!("{url}/signin#{}", code.expose()).into();
        Ok(SigninLink { link, code, role: wanted.role, expires_at, local_only: is_loopback(&url) })
    }

    /// Whether an operator has ever signed a browser in.
    pub async fn has_had_signin(&self) -> Result<bool, ApiError> {
        let query = "SELECT EXISTS (SELECT FROM installation WHERE first_signin_at IS NOT NULL)";
        Ok(self.connection().await?.value(query, &[]).await?)
    }
}

/// Make a one-time sign-in link
#[utoipa::path(post, path = "/api/signin-links", tag = "access", security(("token" = ["operator"])),
    request_body = NewSigninLink, responses((status = CREATED, body = SigninLink)))]
pub async fn create_signin_link(
    _: Operator,
    State(server): State<Server>,
    visitor: Visitor,
    Body(wanted): Body<NewSigninLink>,
) -> ApiResult<(StatusCode, Json<SigninLink>)> {
    let own_url = visitor.own_url(wanted.other_device);
    let base = server.link_base(own_url.as_deref());
    Ok((StatusCode::CREATED, Json(server.database.signin_link(&wanted, base).await?)))
}

/// Trade a sign-in code for a session cookie
#[utoipa::path(post, path = "/api/signin", tag = "access", request_body = Signin,
    responses((status = OK, body = Session)))]
pub async fn sign_in(
    State(server): State<Server>,
    headers: HeaderMap,
    visitor: Visitor,
    Body(signin): Body<Signin>,
) -> ApiResult<impl IntoResponse> {
    // Another site's form can send neither of these, so it cannot sign a browser in as someone else.
    let is_json = headers
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    if is_cross_site(&headers) || !(is_json || headers.contains_key(CSRF_HEADER)) {
        return Err(cross_site());
    }
    let mut db = server.database.connection().await?;
    let attempt = Attempt::begin(&db, visitor.client).await?;
    let transaction = db.transaction().await?;
    let spend =
        "DELETE FROM signin_codes WHERE code_hash = $1 AND expires_at > now() RETURNING role";
    let Some(spent) = transaction.row(spend, &[&secret::code_hash(&signin.code)]).await? else {
        let error = "The sign-in code is unknown, used or expired";
        return Err(ApiError::new(
            RefusalCode::InvalidCode,
            error,
            "Run `hangar signin` for a new one",
        ));
    };
    let role: Role = spent.word("role")?;
    let label = format!("browser-{}", secret::random_text::<6>()?.to_lowercase());
    let expires_at = Timestamp::now() + SESSION_LIFETIME;
    let insert =
        "INSERT INTO tokens (label, role, expires_at, device) VALUES ($1, $2, $3, $4) RETURNING id";
    let token_id = transaction
        .value(insert, &[&label, &role.to_string(), &expires_at, &visitor.device])
        .await?;

    let origin = visitor.origin;
    let add_key = "INSERT INTO installation (session_key) VALUES ($1) ON CONFLICT DO NOTHING";
    transaction.run(add_key, &[&secret::random_bytes::<32>()?.to_vec()]).await?;
    if role == Role::Operator {
        let note = "UPDATE installation SET first_signin_at = now(), first_signin_origin = $1 WHERE first_signin_at IS NULL";
        transaction.run(note, &[&origin]).await?;
    }
    let is_https = origin.is_some_and(|origin| origin.starts_with("https:"));
    let cookie = cookie::start(&transaction, token_id, expires_at, is_https).await?;
    attempt.forgive(&transaction).await?;
    transaction.commit().await?;
    Ok(([(header::SET_COOKIE, cookie)], Json(Session { token_id, label, role, machine: None })))
}

/// End this browser's session
///
/// A bearer token is left as it is.
#[utoipa::path(post, path = "/api/signout", tag = "access",
    security(("token" = ["operator", "viewer", "machine", "agent"])), responses((status = NO_CONTENT)))]
pub async fn sign_out(
    Caller(session): Caller,
    State(server): State<Server>,
) -> ApiResult<impl IntoResponse> {
    let db = server.database.connection().await?;
    db.run("DELETE FROM tokens WHERE id = $1 AND secret_hash IS NULL", &[&session.token_id])
        .await?;
    Ok((StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie::end(&db).await?)]))
}

/// Who the caller is
#[utoipa::path(get, path = "/api/session", tag = "access",
    security(("token" = ["operator", "viewer", "machine", "agent"])), responses((status = OK, body = Session)))]
pub async fn get_session(Caller(session): Caller) -> Json<Session> {
    Json(session)
}
