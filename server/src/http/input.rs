//! Extractors whose refusals name the field at fault.
//!
//! They also keep NUL, which PostgreSQL cannot store, away from every handler.

use std::borrow::Cow;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use encoding_rs::{Encoding, UTF_8};
use hangar_api::refusal::RefusalCode;
use hangar_catalog::text::is_unprintable;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::error::{ApiError, ApiResult};

/// A JSON body, not yet parsed.
pub struct JsonText(pub String);

impl<S: Send + Sync> FromRequest<S> for JsonText {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> ApiResult<Self> {
        let bytes = Bytes::from_request(request, state).await.map_err(|rejection| {
            if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE {
                let hint =
                    "Send less at once: a scan or an import may take 256 MiB, any other body 2 MiB";
                ApiError::new(RefusalCode::TooLarge, "The request's body is too large", hint)
            } else {
                ApiError::invalid("body", rejection.body_text())
            }
        })?;
        // Windows PowerShell saves redirected output as UTF-16.
        let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
        let text = match mark {
            // Without a copy, since a scan may be large.
            0 => String::from_utf8(bytes.into()).ok(),
            _ => encoding
                .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
                .map(Cow::into_owned),
        };
        let text = text
            .ok_or_else(|| ApiError::invalid("body", format!("it is not {}", encoding.name())))?;
        Ok(Self(without_nul_escapes(text)))
    }
}

fn without_nul_escapes(json: String) -> String {
    if !json.contains(r"\u0000") {
        return json;
    }
    // Splitting at escaped backslashes leaves only the backslashes that start an escape.
    json.split(r"\\").map(|part| part.replace(r"\u0000", r"\ufffd")).collect::<Vec<_>>().join(r"\\")
}

/// Parses `json`, which is the body itself or its part at `field`.
pub fn parse_json<'a, T: Deserialize<'a>>(json: &'a str, field: Option<&str>) -> ApiResult<T> {
    // Tracking the path slows parsing, so it is done only to explain a failure.
    let plain_error = match serde_json::from_str(json) {
        Ok(value) => return Ok(value),
        Err(error) => error,
    };
    let tracked =
        serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(json))
            .err();
    let inner =
        tracked.map(|error| error.path().to_string()).filter(|path| path != "." && path != "?");
    let message = plain_error.to_string();
    let missing = message.strip_prefix("missing field `").and_then(|rest| rest.split('`').next());
    let path =
        [field, inner.as_deref(), missing].into_iter().flatten().collect::<Vec<_>>().join(".");
    // Inside a part, a line and column would not be the body's.
    let cause = if field.is_some() {
        message.split(" at line ").next().unwrap_or_default()
    } else {
        &message
    };
    Err(ApiError::invalid(if path.is_empty() { "body" } else { &path }, cause))
}

pub struct Body<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> ApiResult<Self> {
        parse_json(&JsonText::from_request(request, state).await?.0, None).map(Self)
    }
}

/// A body that may be left out.
pub struct OptionalBody<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Default> FromRequest<S> for OptionalBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> ApiResult<Self> {
        match JsonText::from_request(request, state).await?.0.trim() {
            "" | "null" => Ok(Self(T::default())),
            json => parse_json(json, None).map(Self),
        }
    }
}

/// A query string. A parameter without a value counts as absent.
pub struct Query<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        let pairs = parts.uri.query().unwrap_or_default().split('&');
        let has_value =
            |pair: &&str| pair.split_once('=').is_some_and(|(_, value)| !value.is_empty());
        let query =
            pairs.filter(has_value).collect::<Vec<_>>().join("&").replace("%00", "%EF%BF%BD");
        let reader =
            serde_urlencoded::Deserializer::new(url::form_urlencoded::parse(query.as_bytes()));
        serde_path_to_error::deserialize(reader).map(Self).map_err(|error| {
            let field = error.path().to_string();
            ApiError::invalid(if field == "." { "query" } else { &field }, error.inner())
        })
    }
}

/// The parameters in a route's path.
pub struct Path<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Path<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> ApiResult<Self> {
        if parts.uri.path().contains("%00") {
            return Err(ApiError::invalid("path", "it holds a NUL"));
        }
        let extracted = axum::extract::Path::from_request_parts(parts, state).await;
        extracted
            .map(|path| Self(path.0))
            .map_err(|rejection| ApiError::invalid("path", rejection.body_text()))
    }
}

/// A name that a person chose, such as a label, without the space around it.
pub fn checked_name<'a>(field: &str, name: &'a str) -> ApiResult<&'a str> {
    const MAX_CHARS: usize = 100;
    let name = name.trim();
    if name.is_empty() || name.chars().count() > MAX_CHARS || name.contains(is_unprintable) {
        return Err(ApiError::invalid(
            field,
            format!("it takes 1 to {MAX_CHARS} printable characters"),
        ));
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_nul_escapes_are_replaced() {
        let cleaned = without_nul_escapes(r#""a\u0000 b\\u0000 c\\\u0000""#.into());
        assert_eq!(
            serde_json::from_str::<String>(&cleaned).unwrap(),
            "a\u{fffd} b\\u0000 c\\\u{fffd}"
        );
    }
}
