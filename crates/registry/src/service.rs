//! One service's limits: how many requests at once and how often, when to retry and when to stop.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hangar_api::enrichment::{LookupFailure, LookupFailureKind};
use reqwest::StatusCode;
use serde::de::DeserializeOwned;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep, sleep_until};

use crate::AT_ONCE;
use crate::address::Address;
use crate::http::{Clients, Reply, Request};

/// The waits before the second attempt and the third.
const BACKOFF: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(1200)];
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// How many look-ups may fail in a row when the service seems to be down.
const OUTAGES: usize = 2 * AT_ONCE;
/// How many may otherwise. It is more, so that a run of odd packages does not starve the rest.
const FAILURES: usize = 100;

pub type Outcome<T> = Result<T, LookupFailure>;

pub struct Service {
    name: &'static str,
    turns: Semaphore,
    /// The least time between two requests.
    spacing: Duration,
    state: Mutex<State>,
}

struct State {
    not_before: Instant,
    failures_in_a_row: usize,
    given_up: Option<LookupFailure>,
}

impl Service {
    pub fn new(name: &'static str) -> Self {
        let state = State { not_before: Instant::now(), failures_in_a_row: 0, given_up: None };
        Self { name, turns: Semaphore::new(AT_ONCE), spacing: Duration::ZERO, state: state.into() }
    }

    pub fn spaced(self, spacing: Duration) -> Self {
        Self { spacing, ..self }
    }

    /// Waits for a turn.
    pub async fn begin<'a>(
        &'a self,
        clients: &'a Clients,
        address: &'a Address,
    ) -> Outcome<Lookup<'a>> {
        let turn = self.turns.acquire().await.ok();
        match self.state().given_up.clone() {
            Some(failure) => Err(failure),
            None => Ok(Lookup { service: self, clients, address, _turn: turn }),
        }
    }

    pub fn failure(&self, kind: LookupFailureKind, what: &str) -> LookupFailure {
        LookupFailure { kind, message: format!("{} {what}", self.name) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until a request may start. A pause can begin or grow meanwhile.
    async fn pace(&self) -> Outcome<()> {
        loop {
            let not_before = {
                let (mut state, now) = (self.state(), Instant::now());
                if let Some(failure) = &state.given_up {
                    return Err(failure.clone());
                }
                if state.not_before <= now {
                    state.not_before = now + self.spacing;
                    return Ok(());
                }
                state.not_before
            };
            sleep_until(not_before).await;
        }
    }

    fn pause(&self, wait: Duration, status: StatusCode) -> Outcome<()> {
        let mut state = self.state();
        if wait > LONGEST_PAUSE {
            let mut failure = self.unanswered(status);
            failure.message += &format!(" and asked for a wait of {} s", wait.as_secs());
            return Err(state.given_up.insert(failure).clone());
        }
        state.not_before = state.not_before.max(Instant::now() + wait);
        Ok(())
    }

    fn unanswered(&self, status: StatusCode) -> LookupFailure {
        let kind = match status {
            StatusCode::TOO_MANY_REQUESTS => LookupFailureKind::RateLimited,
            _ if status.is_server_error() => LookupFailureKind::ServerError,
            _ => LookupFailureKind::Refused,
        };
        let reason = status.canonical_reason().unwrap_or_default();
        self.failure(kind, format!("answered {} {reason}", status.as_u16()).trim_end())
    }
}

/// A turn at a service, for the requests that one question takes, one after another.
pub struct Lookup<'a> {
    service: &'a Service,
    clients: &'a Clients,
    pub address: &'a Address,
    _turn: Option<SemaphorePermit<'a>>,
}

impl Lookup<'_> {
    /// Counts the outcome towards giving the service up.
    pub fn end<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        let mut state = self.service.state();
        match &outcome {
            Ok(_) => state.failures_in_a_row = 0,
            Err(failure) => {
                state.failures_in_a_row += 1;
                if state.failures_in_a_row >= if is_outage(failure) { OUTAGES } else { FAILURES } {
                    state.given_up.get_or_insert_with(|| failure.clone());
                }
            }
        }
        outcome
    }

    /// The first reply that is neither 429 nor 5xx.
    pub async fn send(&self, request: &Request) -> Outcome<Reply> {
        let mut backoff = BACKOFF.into_iter();
        loop {
            self.service.pace().await?;
            let reply = self.clients.send(self.address, request).await;
            let reply = reply.map_err(|(kind, what)| self.service.failure(kind, &what))?;
            if reply.status != StatusCode::TOO_MANY_REQUESTS && !reply.status.is_server_error() {
                return Ok(reply);
            }
            if let Some(wait) = reply.retry_after {
                self.service.pause(wait, reply.status)?;
            }
            sleep(backoff.next().ok_or_else(|| self.service.unanswered(reply.status))?).await;
        }
    }

    /// The body of a reply that is a success.
    pub fn body(&self, reply: Reply) -> Outcome<Vec<u8>> {
        if reply.status.is_success() {
            Ok(reply.body)
        } else {
            Err(self.service.unanswered(reply.status))
        }
    }

    /// `None` if there is no such thing.
    pub async fn bytes(&self, request: Request) -> Outcome<Option<Vec<u8>>> {
        let reply = self.send(&request).await?;
        match reply.status {
            StatusCode::NOT_FOUND | StatusCode::GONE => Ok(None),
            _ => self.body(reply).map(Some),
        }
    }

    pub async fn json<T: DeserializeOwned>(&self, request: Request) -> Outcome<Option<T>> {
        self.bytes(request).await?.map(|body| self.parse(&body)).transpose()
    }

    pub fn parse<T: DeserializeOwned>(&self, body: &[u8]) -> Outcome<T> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        // The parser's own message can quote the reply.
        serde_json::from_slice(body).map_err(|error| {
            self.bad_reply(if error.is_data() { "is not in its format" } else { "is not JSON" })
        })
    }

    pub fn bad_reply(&self, flaw: &str) -> LookupFailure {
        self.service.failure(LookupFailureKind::BadReply, &format!("sent a reply that {flaw}"))
    }
}

/// For a request that only adds to an answer. A mirror that does not serve it takes nothing away,
/// but an outage fails the look-up, so that a known deprecation is not forgotten.
pub fn optional<T>(outcome: Outcome<Option<T>>) -> Outcome<Option<T>> {
    outcome.or_else(|failure| if is_outage(&failure) { Err(failure) } else { Ok(None) })
}

fn is_outage(failure: &LookupFailure) -> bool {
    use LookupFailureKind::{RateLimited, ServerError, TimedOut, Unreachable};
    matches!(failure.kind, Unreachable | TimedOut | RateLimited | ServerError)
}
