//! Requests and replies.

use std::marker::PhantomData;
use std::pin::Pin;

use gloo::events::EventListener;
pub use gloo::net::http::Method;
use gloo::net::http::RequestBuilder;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use hangar_api::access::CSRF_HEADER;
use hangar_api::refusal::RefusalCode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use web_sys::{AbortController, Event, File};

use super::{ApiError, Topic, cache};

const SESSION_ENDED: &str = "hangar:session-ended";
const TIMEOUT_MS: u32 = 30_000;

/// Behind a box, its code exists once, and not in every future that awaits it.
pub(super) type Pending<T> = Pin<Box<dyn Future<Output = Result<T, ApiError>>>>;

/// An address that answers with a `T`.
pub struct Get<T> {
    pub(super) address: String,
    pub(super) topic: Topic,
    reply: PhantomData<T>,
}

impl<T: DeserializeOwned> Get<T> {
    pub(super) fn new(address: impl Into<String>) -> Self {
        Self { address: address.into(), topic: Topic::Catalog, reply: PhantomData }
    }

    pub(super) fn about(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }

    pub async fn send(self) -> Result<T, ApiError> {
        ask(Method::GET, &self.address).await
    }

    pub(super) async fn send_until(self, abort: Option<AbortController>) -> Result<T, ApiError> {
        decode(&exchange_until(abort, TIMEOUT_MS, Method::GET, &self.address, None).await?)
    }
}

struct Body {
    media_type: &'static str,
    content: JsValue,
}

impl Body {
    fn json(value: &impl Serialize) -> Result<Self, ApiError> {
        let text = serde_json::to_string(value).map_err(ApiError::unexpected)?;
        Ok(Self { media_type: "application/json", content: text.into() })
    }
}

pub async fn post<T: DeserializeOwned>(
    address: &str,
    body: &impl Serialize,
) -> Result<T, ApiError> {
    submit(Method::POST, address, body).await
}

pub async fn submit<T: DeserializeOwned>(
    method: Method,
    address: &str,
    body: &impl Serialize,
) -> Result<T, ApiError> {
    decode(&exchange(method, address, Some(Body::json(body)?)).await?)
}

/// A change that may take longer than most.
pub async fn post_within<T: DeserializeOwned>(
    timeout_ms: u32,
    address: &str,
    body: &impl Serialize,
) -> Result<T, ApiError> {
    let (abort, body) = (AbortController::new().ok(), Body::json(body)?);
    decode(&exchange_until(abort, timeout_ms, Method::POST, address, Some(body)).await?)
}

/// The browser sends the file's bytes, which never enter the app's memory.
pub async fn upload<T: DeserializeOwned>(
    timeout_ms: u32,
    address: &str,
    media_type: &'static str,
    file: File,
) -> Result<T, ApiError> {
    let (abort, body) = (AbortController::new().ok(), Body { media_type, content: file.into() });
    decode(&exchange_until(abort, timeout_ms, Method::POST, address, Some(body)).await?)
}

/// A request with no body.
pub async fn ask<T: DeserializeOwned>(method: Method, address: &str) -> Result<T, ApiError> {
    decode(&exchange(method, address, None).await?)
}

/// The same, for one that may take longer than most.
pub async fn ask_within<T: DeserializeOwned>(
    timeout_ms: u32,
    method: Method,
    address: &str,
) -> Result<T, ApiError> {
    decode(&exchange_until(AbortController::new().ok(), timeout_ms, method, address, None).await?)
}

/// A change with no body, whose reply is of no use.
pub async fn command(method: Method, address: &str) -> Result<(), ApiError> {
    exchange(method, address, None).await.map(drop)
}

fn decode<T: DeserializeOwned>(body: &str) -> Result<T, ApiError> {
    super::decode::from_str(body).map_err(ApiError::unexpected)
}

fn exchange(method: Method, address: &str, body: Option<Body>) -> Pending<String> {
    exchange_until(AbortController::new().ok(), TIMEOUT_MS, method, address, body)
}

#[inline(never)]
fn exchange_until(
    abort: Option<AbortController>,
    timeout_ms: u32,
    method: Method,
    address: &str,
    body: Option<Body>,
) -> Pending<String> {
    Box::pin(fetch(abort, timeout_ms, method, address.to_owned(), body))
}

async fn fetch(
    abort: Option<AbortController>,
    timeout_ms: u32,
    method: Method,
    address: String,
    body: Option<Body>,
) -> Result<String, ApiError> {
    let signal = abort.as_ref().map(AbortController::signal);
    let _deadline = abort.map(|abort| Timeout::new(timeout_ms, move || abort.abort()));

    let mut builder = RequestBuilder::new(&address).abort_signal(signal.as_ref());
    if method != Method::GET {
        builder = builder.method(method).header(CSRF_HEADER, "1");
    }
    let request = match body {
        Some(body) => builder.header("content-type", body.media_type).body(body.content),
        None => builder.build(),
    };
    let request = request.map_err(ApiError::unexpected)?;
    let reply = request.send().await.map_err(|_| ApiError::Unreachable)?;
    let text = reply.text().await.map_err(|_| ApiError::Unreachable)?;
    if reply.ok() {
        return Ok(text);
    }
    let error = ApiError::from_reply(reply.status(), &text);
    if reply.status() == 401 && !error.is(RefusalCode::InvalidCode) {
        end_session();
    }
    Err(error)
}

pub fn end_session() {
    cache::clear();
    announce(SESSION_ENDED);
}

/// Calls back on signing out, and whenever the server says that this browser is not signed in.
pub fn on_session_end(callback: impl Fn() + 'static) -> EventListener {
    EventListener::new(&window(), SESSION_ENDED, move |_| callback())
}

pub fn announce(event: &str) {
    if let Ok(event) = Event::new(event) {
        let _ = window().dispatch_event(&event);
    }
}
