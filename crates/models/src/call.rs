//! Asks a model: over HTTP, or through an agent program.

use std::env;
use std::error::Error as _;
use std::iter::successors;
use std::time::Duration;

use hangar_api::VERSION;
use hangar_catalog::loopback::is_loopback;
use hangar_catalog::text::{one_line, shorten};
use hangar_client::Client;
use reqwest::{RequestBuilder, redirect};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::ledger::booked;
use crate::model::Reach;
use crate::protocol::{self, Protocol, Reply};
use crate::{Charge, Error, Model, Prompt, TIMEOUT_VARIABLE, answer};

const USUAL_TIMEOUT_SECONDS: u32 = 120;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
pub(crate) const LARGEST_REPLY: usize = 4 << 20;
pub(crate) const LONGEST_REASON: usize = 300;

pub(crate) fn patience() -> Duration {
    let seconds = env::var(TIMEOUT_VARIABLE).ok().and_then(|it| it.parse().ok());
    Duration::from_secs(seconds.unwrap_or(USUAL_TIMEOUT_SECONDS).into())
}

pub(crate) fn http(base: &Url) -> reqwest::Result<reqwest::Client> {
    let mut http = reqwest::Client::builder()
        .user_agent(format!("hangar/{VERSION}"))
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(patience())
        // Either would send a call that the ledger does not know, and a redirect the key too.
        .redirect(redirect::Policy::none())
        .retry(reqwest::retry::never());
    if base.scheme() == "http" {
        http = http.tls_certs_only([]);
    }
    if base.scheme() == "http" || is_loopback(base) {
        http = http.no_proxy();
    }
    http.build()
}

/// A complaint goes to the server, where the owner's words must not.
fn quotes(complaint: &str, material: &str) -> bool {
    let words = Vec::from_iter(complaint.split_whitespace().take(LONGEST_REASON));
    words.windows(3).any(|run| material.contains(&run.join(" ")))
}

impl Model {
    /// Makes one call or, if its answer is cut off, a second with twice the room. Nothing else is
    /// ever tried again here.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        ledger: &Client,
        charge: impl Into<Charge>,
        prompt: &Prompt,
    ) -> Result<T, Error> {
        if prompt.picture.is_some() && matches!(self.reach, Reach::Program(_)) {
            return Err(Error::Unusable("an agent program cannot be shown a picture"));
        }
        let charge = charge.into();
        for room in [prompt.room, prompt.room.saturating_mul(2)] {
            let reply = self.call(ledger, charge, &Prompt { room, ..prompt.clone() }).await?;
            if !reply.is_cut {
                return answer::read(&reply.text)
                    .ok_or(Error::Unusable("it is not the JSON that was asked for"));
            }
        }
        Err(Error::Unusable("it was cut off twice"))
    }

    async fn call(&self, ledger: &Client, charge: Charge, prompt: &Prompt) -> Result<Reply, Error> {
        let call = async {
            match &self.reach {
                Reach::Http(protocol, base) => self.send(*protocol, base, prompt).await,
                Reach::Program(program) => program.answer(prompt).await,
            }
        };
        booked(ledger, charge, self.connected(), call, |reply| reply.tokens).await
    }

    fn request(
        &self,
        protocol: Protocol,
        base: &Url,
        prompt: &Prompt,
    ) -> Result<RequestBuilder, Error> {
        let http = http(base).map_err(|error| Error::Unreachable(self.cause(&error)))?;
        let key = self.key.as_ref().map(|it| it.0.expose());
        Ok(protocol.fill(http.post(protocol.endpoint(base)), key, &self.name, prompt))
    }

    async fn send(&self, protocol: Protocol, base: &Url, prompt: &Prompt) -> Result<Reply, Error> {
        let request = self.request(protocol, base, prompt)?;
        let failed = |error: reqwest::Error| match error.is_connect() || error.is_builder() {
            true => Error::Unreachable(self.cause(&error)),
            false => Error::Lost(self.cause(&error)),
        };
        let (mut response, mut bytes) = (request.send().await.map_err(failed)?, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(|it| Error::Lost(self.cause(&it)))? {
            bytes.extend(chunk);
            if bytes.len() > LARGEST_REPLY {
                return Err(Error::Unusable("it is over 4 MiB"));
            }
        }
        let (status, body) =
            (response.status(), serde_json::from_slice::<Value>(&bytes).unwrap_or_default());
        match (protocol.read(&body), protocol::complaint(&body)) {
            (Some(reply), _) if status.is_success() => Ok(reply),
            (_, None) if status.is_success() => {
                Err(Error::Unusable("it is not in this provider's format"))
            }
            (_, reason) => {
                let reason = reason.filter(|it| !quotes(it, &prompt.material));
                let reason = reason.or(status.canonical_reason()).unwrap_or("no reason");
                Err(Error::Refused { status: status.as_u16(), reason: self.scrubbed(reason) })
            }
        }
    }

    fn cause(&self, error: &reqwest::Error) -> String {
        let deepest = successors(error.source(), |error| (*error).source()).last();
        self.scrubbed(&deepest.map_or_else(|| error.to_string(), ToString::to_string))
    }

    /// Some providers quote the key that they refuse.
    fn scrubbed(&self, text: &str) -> String {
        let text = self
            .key
            .iter()
            .fold(text.to_owned(), |text, (key, _)| text.replace(key.expose(), "[key]"));
        shorten(&one_line(&hangar_secrets::redact(&text)), LONGEST_REASON)
    }
}
