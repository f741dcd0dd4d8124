//! Keeps other sites' pages away from `/mcp`, also when one points its own name at this server.

use axum::http::header;
use axum::http::request::Parts;
use hangar_api::refusal::RefusalCode;
use url::{Host, Url};

use crate::Server;
use crate::access::is_loopback;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};

/// No stranger can point a name under one of these anywhere.
const LOCAL_SUFFIXES: [&str; 6] =
    [".localhost", ".local", ".lan", ".home.arpa", ".internal", ".ts.net"];

fn host_of(url: &str) -> Option<String> {
    Some(Url::parse(url).ok()?.host_str()?.trim_end_matches('.').to_owned())
}

fn is_local(host: &str) -> bool {
    match Host::parse(host) {
        Ok(Host::Domain(name)) => {
            !name.contains('.') || LOCAL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        }
        address => address.is_ok(),
    }
}

/// Whether the owner has named it, or first signed in by it.
async fn is_named(server: &Server, host: &str) -> ApiResult<bool> {
    let is_same = |url: Option<&str>| url.and_then(host_of).is_some_and(|named| named == host);
    if server.memory.allowed_hosts.iter().any(|named| named == host)
        || is_same(server.public_url.as_deref())
    {
        return Ok(true);
    }
    let query = "SELECT max(first_signin_origin) FROM installation";
    let first: Option<String> = server.database.connection().await?.value(query, &[]).await?;
    Ok(is_same(first.as_deref()))
}

pub async fn check(server: &Server, parts: &Parts) -> ApiResult<()> {
    let text = |name| parts.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let authority = text(header::HOST).or(parts.uri.host()).unwrap_or_default();
    let host = host_of(&format!("http://{authority}")).unwrap_or_default();
    if !is_local(&host) && !is_named(server, &host).await? {
        return Err(ApiError::new(
            RefusalCode::UnknownHost,
            format!("This server does not know itself by the name `{host}`"),
            "Set HANGAR_PUBLIC_URL on the server, or add the name to HANGAR_ALLOWED_HOSTS there",
        ));
    }
    if let Some(origin) = text(header::ORIGIN).filter(|origin| !is_loopback(origin)) {
        let page = host_of(origin).unwrap_or_default();
        if page != host && !is_named(server, &page).await? {
            return Err(ApiError::new(
                RefusalCode::CrossSite,
                "The request came from another site's page",
                "Connect from an agent, or add that site's name to HANGAR_ALLOWED_HOSTS on the server",
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_names_of_the_home_network_need_no_setting() {
        let passes = |authority: &str| {
            is_local(&host_of(&format!("http://{authority}")).unwrap_or_default())
        };
        for authority in ["localhost:4173", "[::1]:80", "192.168.1.9", "NAS", "nas.local.:1"] {
            assert!(passes(authority), "{authority}");
        }
        for authority in ["", "example.com", "nas.local.example.com", "127.0.0.1.example.com"] {
            assert!(!passes(authority), "{authority}");
        }
    }
}
