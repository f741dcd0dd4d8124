//! Takes a request, notes it, and sends a fault or the service's answer.

use std::io::{self, Write};
use std::iter::repeat_n;
use std::net::TcpListener;
use std::sync::LazyLock;
use std::time::Instant;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State as Extract;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::serve::ListenerExt;
use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::{StreamExt, stream};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::{Fault, Request, Service, Shared, State, registries};

static MEGABYTE: LazyLock<Bytes> = LazyLock::new(|| vec![b' '; 1 << 20].into());
const OVERSIZE_MEGABYTES: usize = 64;
/// Shorter replies are not worth compressing.
const GZIP_FROM: usize = 1024;

pub struct Answer {
    status: StatusCode,
    content_type: &'static str,
    body: String,
}

impl Answer {
    pub fn new(content_type: &'static str, body: String) -> Self {
        Self { status: StatusCode::OK, content_type, body }
    }

    pub fn json(value: Value) -> Self {
        Self::new("application/json", value.to_string())
    }

    pub fn text(body: String) -> Self {
        Self::new("text/plain", body)
    }

    pub fn status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }
}

pub fn run(listener: TcpListener, state: Shared, stop: oneshot::Receiver<()>) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::select! {
            ended = axum::serve(listener, Router::new().fallback(handle).with_state(state)) => ended,
            _ = stop => Ok(()),
        }
    })
}

/// Counts a request until it is answered or its client hangs up.
struct InFlight(Shared, Service);

impl InFlight {
    fn begin(shared: &Shared, service: Service) -> Self {
        let State { in_flight, most_at_once, .. } = &mut *shared.lock();
        let now = in_flight.entry(service).or_default();
        *now += 1;
        let most = most_at_once.entry(service).or_default();
        *most = (*most).max(*now);
        Self(shared.clone(), service)
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        *self.0.lock().in_flight.entry(self.1).or_insert(1) -= 1;
    }
}

async fn handle(
    Extract(shared): Extract<Shared>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let below = |service: Service| {
        let path = uri.path().strip_prefix('/')?.strip_prefix(service.prefix())?;
        path.starts_with('/').then(|| (service, path.to_owned()))
    };
    let Some((service, path)) = Service::all().find_map(below) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let _counted = InFlight::begin(&shared, service);
    let request = Request { service, path, headers, body, at: Instant::now() };
    let (latency, fault) = {
        let mut state = shared.lock();
        state.requests.push(request.clone());
        (state.latency, take_fault(&mut state, &request))
    };
    if !latency.is_zero() {
        tokio::time::sleep(latency).await;
    }
    if let Some(fault) = fault {
        return misbehave(fault).await;
    }
    let answer = match service {
        Service::Osv => shared.lock().osv.answer(&method, &request),
        _ if method != Method::GET => None,
        Service::DepsDev => registries::deps_dev(&shared.lock(), &request.path),
        Service::Registry(ecosystem) => {
            registries::answer(&shared.lock(), ecosystem, &request.path)
        }
    };
    let Some(Answer { status, content_type, body }) = answer else {
        return (StatusCode::NOT_FOUND, "Not found").into_response();
    };
    let content_type = [(header::CONTENT_TYPE, content_type)];
    let accepted = request.headers.get(header::ACCEPT_ENCODING).and_then(|it| it.to_str().ok());
    if body.len() >= GZIP_FROM && accepted.is_some_and(|it| it.contains("gzip")) {
        let encoding = [(header::CONTENT_ENCODING, "gzip")];
        return (status, content_type, encoding, gzip(body.as_bytes())).into_response();
    }
    (status, content_type, body).into_response()
}

fn take_fault(state: &mut State, request: &Request) -> Option<Fault> {
    let rule = state.rules.iter_mut().rfind(|rule| {
        rule.service == request.service && rule.times > 0 && request.path.contains(&rule.path_part)
    })?;
    rule.times -= 1;
    Some(rule.fault.clone())
}

async fn misbehave(fault: Fault) -> Response {
    let chunks = |count| stream::iter(repeat_n(MEGABYTE.clone(), count).map(io::Result::Ok));
    match fault {
        Fault::Status(code) => StatusCode::from_u16(code).expect("a status").into_response(),
        Fault::RetryAfter(wait) => {
            (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, wait)]).into_response()
        }
        Fault::Hang => std::future::pending().await,
        Fault::Stall => Body::from_stream(chunks(1).chain(stream::pending())).into_response(),
        Fault::Oversize => Body::from_stream(chunks(OVERSIZE_MEGABYTES)).into_response(),
        Fault::GzipBomb => {
            let members = gzip(&MEGABYTE).repeat(OVERSIZE_MEGABYTES);
            ([(header::CONTENT_ENCODING, "gzip")], members).into_response()
        }
        Fault::NotJson => Html("<html><body>Sign in to this network</body></html>").into_response(),
        Fault::Body(text) => text.into_response(),
        Fault::Redirect(address) => Redirect::temporary(&address).into_response(),
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory to write to")
}
