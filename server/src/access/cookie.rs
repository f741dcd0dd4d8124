//! The session cookie: a JWT that names a token, so that revoking the token ends the session.

use axum::http::{HeaderMap, header};
use cookie::{Cookie, SameSite};
use jiff::{SignedDuration, Timestamp};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};

pub const SESSION_LIFETIME: SignedDuration = SignedDuration::from_hours(90 * 24);

#[derive(Serialize, Deserialize)]
struct Claims {
    /// The token's id.
    sub: String,
    exp: i64,
}

async fn signing_key(db: &impl Sql) -> ApiResult<Option<Vec<u8>>> {
    let row = db.row("SELECT session_key FROM installation", &[]).await?;
    Ok(row.map(|row| row.try_get(0)).transpose()?)
}

/// Browsers do not keep cookies apart by port, so each installation on a host needs its own name.
fn name(key: &[u8]) -> String {
    format!("hangar_{}", hex::encode(&Sha256::digest(key)[..4]))
}

/// The `Set-Cookie` value that starts a session.
pub async fn start(
    db: &impl Sql,
    token_id: i64,
    expires_at: Timestamp,
    is_https: bool,
) -> ApiResult<String> {
    let key =
        signing_key(db).await?.ok_or_else(|| ApiError::internal("the session key is missing"))?;
    let claims = Claims { sub: token_id.to_string(), exp: expires_at.as_second() };
    let jwt = EncodingKey::from_secret(&key)
        .and_then(|key| jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &key))
        .map_err(ApiError::internal)?;
    Ok(set_cookie(&key, jwt, SESSION_LIFETIME, is_https))
}

/// The `Set-Cookie` value that ends one.
pub async fn end(db: &impl Sql) -> ApiResult<String> {
    let key = signing_key(db).await?.unwrap_or_default();
    Ok(set_cookie(&key, String::new(), SignedDuration::ZERO, false))
}

fn set_cookie(key: &[u8], value: String, lifetime: SignedDuration, is_https: bool) -> String {
    Cookie::build((name(key), value))
        .path("/api")
        .http_only(true)
        .same_site(SameSite::Strict)
        // A browser drops a `Secure` cookie that arrives over plain HTTP, as on a LAN.
        .secure(is_https)
        .max_age(cookie::time::Duration::seconds(lifetime.as_secs()))
        .to_string()
}

/// The token that the request's cookie names, if the cookie is ours and has not expired.
pub async fn token_id(db: &impl Sql, headers: &HeaderMap) -> ApiResult<Option<i64>> {
    // Other programs on this host share the header, and may put any bytes in it.
    let lines = headers
        .get_all(header::COOKIE)
        .iter()
        .map(|value| String::from_utf8_lossy(value.as_bytes()));
    let sent: Vec<Cookie<'_>> = lines.flat_map(Cookie::split_parse).flatten().collect();
    if sent.is_empty() {
        return Ok(None);
    }
    let Some(key) = signing_key(db).await? else { return Ok(None) };
    let name = name(&key);
    let Some(sent) = sent.iter().find(|cookie| cookie.name() == name) else { return Ok(None) };
    let key = DecodingKey::from_secret(&key).map_err(ApiError::internal)?;
    let decoded =
        jsonwebtoken::decode::<Claims>(sent.value(), &key, &Validation::new(Algorithm::HS256));
    Ok(decoded.ok().and_then(|jwt| jwt.claims.sub.parse().ok()))
}
