//! A typed client of Hangar's HTTP API.

mod apps;
mod backups;
mod capture;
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

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

pub use error::Error;
use hangar_api::access::{
    CreatedToken, NewSigninLink, NewToken, Secret, Session, SigninLink, TokenList,
};
use hangar_api::corrections::{CorrectionPatch, Corrections};
use hangar_api::families::{CatalogFamily, FamilyQuery};
use hangar_api::machines::MachineList;
use hangar_api::origin::{OwnerIdentities, OwnerStatement};
use hangar_api::projects::{
    MatchQuery, Overview, Project, ProjectCard, ProjectMatch, ProjectQuery,
};
use hangar_api::risk::{CheckoutAtRisk, RiskQuery};
use hangar_api::stack::TechnologyList;
use hangar_api::{Page, ServerHealth, VERSION};
pub use notifications::Snoozable;
pub use pages::read_pages;
use reqwest::{Method, RequestBuilder, Response, redirect};
use serde::de::DeserializeOwned;
pub use trust::Authorities;
use url::Url;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(15);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);

/// A server's address: http or https, without credentials.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ServerUrl(Url);

impl ServerUrl {
    /// Takes `host:port` to mean plain HTTP.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let with_scheme =
            if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
        let mut url = Url::parse(&with_scheme).map_err(|error| Error::BadUrl(error.to_string()))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Error::BadUrl("it must start with http:// or https://".into()));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::BadUrl("it must not hold a user or a password".into()));
        }
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self(url))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    /// Whether both lead to one server, as `localhost` and `127.0.0.1` do on one port.
    pub fn is_same_server(&self, other: &Self) -> bool {
        self == other
            || (self.is_loopback() && other.is_loopback() && self.0.port() == other.0.port())
    }

    /// Whether it leads to `port` of this machine, by any of the machine's addresses.
    pub fn is_local_port(&self, port: u16) -> bool {
        let is_local = |address: &SocketAddr| UdpSocket::bind((address.ip(), 0)).is_ok();
        self.0.port_or_known_default() == Some(port)
            && self.0.socket_addrs(|| None).is_ok_and(|addresses| addresses.iter().any(is_local))
    }

    pub fn is_loopback(&self) -> bool {
        hangar_catalog::loopback::is_loopback(&self.0)
    }
}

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

    pub async fn session(&self) -> Result<Session, Error> {
        self.json(self.request(Method::GET, &["session"])).await
    }

    pub async fn overview(&self) -> Result<Overview, Error> {
        self.json(self.request(Method::GET, &["overview"])).await
    }

    pub async fn machines(&self) -> Result<MachineList, Error> {
        self.json(self.request(Method::GET, &["machines"])).await
    }

    pub async fn projects(&self, query: &ProjectQuery) -> Result<Page<ProjectCard>, Error> {
        self.json(self.request(Method::GET, &["projects"]).query(query)).await
    }

    pub async fn project(&self, slug: &str) -> Result<Project, Error> {
        self.json(self.request(Method::GET, &["projects", slug])).await
    }

    pub async fn match_projects(&self, query: &MatchQuery) -> Result<Page<ProjectMatch>, Error> {
        self.json(self.request(Method::GET, &["project-matches"]).query(query)).await
    }

    pub async fn risks(&self, query: &RiskQuery) -> Result<Page<CheckoutAtRisk>, Error> {
        self.json(self.request(Method::GET, &["risks"]).query(query)).await
    }

    pub async fn correct(&self, slug: &str, patch: &CorrectionPatch) -> Result<Corrections, Error> {
        self.json(self.request(Method::PATCH, &["projects", slug, "corrections"]).json(patch)).await
    }

    pub async fn copies(&self, query: &FamilyQuery) -> Result<Page<CatalogFamily>, Error> {
        self.json(self.request(Method::GET, &["copies"]).query(query)).await
    }

    pub async fn technologies(&self) -> Result<TechnologyList, Error> {
        self.json(self.request(Method::GET, &["technologies"])).await
    }

    pub async fn owner(&self) -> Result<OwnerIdentities, Error> {
        self.json(self.request(Method::GET, &["owner"])).await
    }

    pub async fn state_identity(
        &self,
        statement: &OwnerStatement,
    ) -> Result<OwnerIdentities, Error> {
        self.json(self.request(Method::POST, &["owner"]).json(statement)).await
    }

    pub async fn tokens(&self) -> Result<TokenList, Error> {
        self.json(self.request(Method::GET, &["tokens"])).await
    }

    pub async fn create_token(&self, wanted: &NewToken) -> Result<CreatedToken, Error> {
        self.json(self.request(Method::POST, &["tokens"]).json(wanted)).await
    }

    pub async fn revoke_token(&self, id: i64) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["tokens", &id.to_string()])).await.map(drop)
    }

    pub async fn signin_link(&self, wanted: &NewSigninLink) -> Result<SigninLink, Error> {
        self.json(self.request(Method::POST, &["signin-links"]).json(wanted)).await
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
