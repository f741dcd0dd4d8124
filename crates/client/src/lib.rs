//! A typed client of Hangar's HTTP API.

mod access;
mod address;
mod apps;
mod backups;
mod capture;
mod catalog;
mod checks;
mod curation;
mod delivery;
mod error;
mod forgetting;
mod handoff;
mod ingest;
mod inquiries;
mod machines;
mod mcp;
mod memory;
mod notifications;
mod packages;
mod pages;
mod runs;
mod spend;
mod studies;
mod trust;
mod twin;
mod worker;

use std::time::Duration;

pub use address::ServerUrl;
pub use error::Error;
use hangar_api::access::Secret;
use hangar_api::{ServerHealth, VERSION};
pub use notifications::Snoozable;
pub use pages::read_pages;
use reqwest::{Method, RequestBuilder, Response, redirect};
use serde::de::DeserializeOwned;
pub use trust::Authorities;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(15);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);

/// Whether even plain HTTP may go through a proxy that speaks TLS.
fn has_tls_proxy() -> bool {
    let mut proxies = ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"].into_iter();
    proxies.any(|name| std::env::var(name).is_ok_and(|it| it.to_lowercase().contains("https:")))
}

#[derive(Debug, Clone)]
pub struct Client {
    http: reqwest::Client,
    server: ServerUrl,
    token: Option<Secret>,
}

impl Client {
    pub fn new(server: ServerUrl, token: Option<Secret>) -> Result<Self, Error> {
        Self::trusting(server, token, &Authorities::default())
    }

    /// One that trusts `authorities` beside the system's.
    pub fn trusting(
        server: ServerUrl,
        token: Option<Secret>,
        authorities: &Authorities,
    ) -> Result<Self, Error> {
        let mut http = reqwest::Client::builder()
            .user_agent(format!("hangar/{VERSION}"))
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(REQUEST_TIMEOUT)
            // A redirected POST arrives as a GET, which would hide the wrong address.
            .redirect(redirect::Policy::none());
        if server.is_loopback() {
            http = http.no_proxy();
        }
        if server.0.scheme() == "http" && (server.is_loopback() || !has_tls_proxy()) {
            // Loading the system's certificates is slow, and fails in an image that has none.
            http = http.tls_certs_only([]);
        } else {
            http = http.tls_certs_merge(authorities.certificates());
        }
        Ok(Self {
            http: http.build().map_err(|error| Error::unreachable(&server, &error))?,
            server,
            token,
        })
    }

    /// The same connection, with another token.
    pub fn with_token(&self, token: Secret) -> Self {
        Self { token: Some(token), ..self.clone() }
    }

    pub fn server(&self) -> &ServerUrl {
        &self.server
    }

    pub async fn health(&self) -> Result<ServerHealth, Error> {
        self.json(self.request(Method::GET, &["health"]).timeout(HEALTH_TIMEOUT)).await
    }

    /// The server's clock, as its `Date` header gives it.
    pub async fn date(&self) -> Result<Option<String>, Error> {
        let reply =
            self.send(self.request(Method::GET, &["health"]).timeout(HEALTH_TIMEOUT)).await?;
        let date = reply.headers().get(reqwest::header::DATE);
        Ok(date.and_then(|date| date.to_str().ok()).map(str::to_owned))
    }

    /// A request for the route whose segments follow `/api`.
    fn request(&self, method: Method, route: &[&str]) -> RequestBuilder {
        let mut url = self.server.0.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().push("api").extend(route);
        }
        let request = self.http.request(method, url);
        match &self.token {
            Some(token) => request.bearer_auth(token.expose().trim()),
            None => request,
        }
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Error> {
        let response =
            request.send().await.map_err(|error| Error::unreachable(&self.server, &error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let unexpected = |_| Error::Unexpected {
            server: self.server.as_str().to_owned(),
            reply: status.to_string(),
        };
        Err(response.json().await.map_or_else(unexpected, Error::Refused))
    }

    async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Error> {
        let body = self
            .send(request)
            .await?
            .bytes()
            .await
            .map_err(|error| Error::unreachable(&self.server, &error))?;
        serde_json::from_slice(&body).map_err(|error| Error::Unexpected {
            server: self.server.as_str().to_owned(),
            reply: format!("a body that could not be read ({error})"),
        })
    }
}
