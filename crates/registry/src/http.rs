//! One request and its reply, within a time and a size.

use std::error::Error;
use std::io::Read;
use std::iter::successors;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use flate2::read::MultiGzDecoder;
use hangar_api::enrichment::LookupFailureKind;
use hangar_catalog::text::{one_line, shorten};
use reqwest::header::{self, HeaderMap};
use reqwest::{Certificate, Client, Response, StatusCode, redirect};

use crate::Settings;
use crate::address::Address;

const USER_AGENT: &str = concat!("Hangar/", env!("CARGO_PKG_VERSION"));
const MAX_REDIRECTS: usize = 5;
const MEGABYTE: usize = 1 << 20;

pub struct Request {
    path: String,
    accept: &'static str,
    megabytes: usize,
    json: Option<String>,
}

impl Request {
    pub fn get(path: String) -> Self {
        Self { path, accept: "application/json", megabytes: 4, json: None }
    }

    pub fn post(path: String, json: String) -> Self {
        Self { json: Some(json), ..Self::get(path) }
    }

    pub fn accepting(self, accept: &'static str) -> Self {
        Self { accept, ..self }
    }

    /// For a reply that describes every release: PyPI's for grpcio is over 9 MB.
    pub fn large(self) -> Self {
        Self { megabytes: 48, ..self }
    }
}

pub struct Reply {
    pub status: StatusCode,
    pub retry_after: Option<Duration>,
    /// Empty unless the status is a success.
    pub body: Vec<u8>,
}

/// Why there is no reply, in words that follow the service's name.
pub type Fault = (LookupFailureKind, String);

pub struct Clients {
    /// By whether the address is loopback, then whether it is encrypted. Each is built when first
    /// needed, since loading the system's certificates is slow and can fail.
    built: [[OnceLock<Result<Client, Fault>>; 2]; 2],
    is_offline: bool,
    timeout: Duration,
}

impl Clients {
    pub fn new(settings: &Settings) -> Self {
        Self {
            built: Default::default(),
            is_offline: settings.is_offline,
            timeout: settings.timeout,
        }
    }

    pub async fn send(&self, address: &Address, request: &Request) -> Result<Reply, Fault> {
        let (client, url) = (self.client(address)?, address.join(&request.path));
        let call = match &request.json {
            Some(json) => {
                client.post(url).header(header::CONTENT_TYPE, "application/json").body(json.clone())
            }
            None => client.get(url),
        };
        let call =
            call.header(header::ACCEPT, request.accept).header(header::ACCEPT_ENCODING, "gzip");
        let response = call.send().await.map_err(|error| self.fault(error))?;
        let (status, retry_after) = (response.status(), retry_after(response.headers()));
        let mut body = Vec::new();
        if status.is_success() {
            body = self.read(response, request.megabytes).await?;
        }
        Ok(Reply { status, retry_after, body })
    }

    async fn read(&self, mut response: Response, megabytes: usize) -> Result<Vec<u8>, Fault> {
        let limit = megabytes * MEGABYTE;
        let too_large =
            || (LookupFailureKind::TooLarge, format!("sent a reply of over {megabytes} MB"));
        let encoding = response.headers().get(header::CONTENT_ENCODING);
        let is_gzip = encoding.is_some_and(|it| it.as_bytes().eq_ignore_ascii_case(b"gzip"));
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.fault(error))? {
            if body.len() + chunk.len() > limit {
                return Err(too_large());
            }
            body.extend_from_slice(&chunk);
        }
        if !is_gzip {
            return Ok(body);
        }
        let mut plain = Vec::new();
        match MultiGzDecoder::new(&body[..]).take(limit as u64 + 1).read_to_end(&mut plain) {
            Ok(size) if size > limit => Err(too_large()),
            Ok(_) => Ok(plain),
            Err(_) => Err((LookupFailureKind::BadReply, "sent a reply with broken gzip".into())),
        }
    }

    fn client(&self, address: &Address) -> Result<&Client, Fault> {
        let (is_loopback, is_encrypted) = (address.is_loopback(), address.is_encrypted());
        let build = || {
            let builder = || {
                let builder = Client::builder()
                    .user_agent(USER_AGENT)
                    .timeout(self.timeout)
                    .referer(false)
                    .redirect(redirects(!self.is_offline && !is_loopback));
                if is_loopback { builder.no_proxy() } else { builder }
            };
            let trusting = || builder().tls_certs_merge(extra_authorities()).build();
            let plain = || builder().tls_certs_only([]).build();
            let client = match (is_encrypted, is_loopback) {
                (true, _) => trusting(),
                (false, true) => plain(),
                // A proxy or a redirect may still need certificates.
                (false, false) => trusting().or_else(|_| plain()),
            };
            client.map_err(|error| self.fault(error))
        };
        let client = &self.built[usize::from(is_loopback)][usize::from(is_encrypted)];
        client.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    fn fault(&self, error: reqwest::Error) -> Fault {
        if error.is_timeout() {
            let seconds = self.timeout.as_secs_f32();
            return (LookupFailureKind::TimedOut, format!("did not answer within {seconds} s"));
        }
        let error = error.without_url();
        let causes = successors(Some(&error as &dyn Error), |error| (*error).source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        let cause = shorten(&one_line(&cause), 200);
        (LookupFailureKind::Unreachable, format!("cannot be reached: {cause}"))
    }
}

/// A redirect that is not followed ends as a status that is no answer.
fn redirects(may_leave: bool) -> redirect::Policy {
    redirect::Policy::custom(move |attempt| {
        let (next, previous) = (attempt.url(), attempt.previous());
        let stays = previous.first().is_some_and(|first| first.origin() == next.origin());
        if previous.len() <= MAX_REDIRECTS && (stays || may_leave && next.scheme() == "https") {
            attempt.follow()
        } else {
            attempt.stop()
        }
    })
}

/// Those of `SSL_CERT_FILE`, on the systems whose own verifier does not read it.
fn extra_authorities() -> Vec<Certificate> {
    let file = env::var_os("SSL_CERT_FILE").filter(|_| cfg!(any(target_os = "macos", windows)));
    let read = |file| Certificate::from_pem_bundle(&fs::read(file).ok()?).ok();
    file.and_then(read).unwrap_or_default()
}

/// A date counts from the reply's own, since this machine's clock may be off.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let value = text(header::RETRY_AFTER).filter(|value| !value.is_empty())?;
    if value.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(Duration::from_secs(value.parse().unwrap_or(u64::MAX)));
    }
    let now = text(header::DATE).and_then(|date| httpdate::parse_http_date(date).ok());
    httpdate::parse_http_date(value).ok()?.duration_since(now.unwrap_or_else(SystemTime::now)).ok()
}
