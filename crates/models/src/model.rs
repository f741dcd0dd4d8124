//! A machine's choice of model, checked, with the key that goes to it.

use std::env;

use hangar_api::access::Secret;
use hangar_api::spend::ConnectedModel;
use hangar_catalog::loopback::is_loopback;
use hangar_local::{Home, ModelChoice};
use url::Url;

use crate::program::Program;
use crate::protocol::Protocol;
use crate::providers::Way;
use crate::{Error, Provider};

const SHOWN_CHARS: usize = 4;
/// Of a shorter key, even those would be too much.
const SHORTEST_SHOWN: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum KeySource {
    Environment,
    File,
}

#[derive(Debug)]
pub struct Model {
    pub provider: &'static Provider,
    pub name: String,
    pub(crate) reach: Reach,
    pub(crate) key: Option<(Secret, KeySource)>,
}

#[derive(Debug)]
pub(crate) enum Reach {
    Http(Protocol, Url),
    Program(Program),
}

impl Model {
    pub fn of(home: &Home) -> Result<Self, Error> {
        let choice = home.policy()?.model.ok_or(Error::NotConnected)?;
        Self::new(home, &choice, home.model_key(&choice)?)
    }

    /// The provider's variable comes before `kept`.
    pub fn new(home: &Home, choice: &ModelChoice, kept: Option<Secret>) -> Result<Self, Error> {
        let provider = Provider::named(&choice.provider)
            .ok_or_else(|| Error::UnknownProvider(choice.provider.clone()))?;
        let name = choice.model.clone();
        let reach = match provider.way {
            Way::Http(it) => Reach::Http(it, checked_address(&choice.base_url, choice.allow_http)?),
            Way::Program(agent) => {
                let reach = Reach::Program(Program::new(home, agent, choice)?);
                return Ok(Self { provider, name, reach, key: None });
            }
        };
        let set = env::var(provider.key_variable).ok().map(|key| key.trim().to_owned());
        let set = set.filter(|key| !key.is_empty()).map(|key| (key.into(), KeySource::Environment));
        let key: Option<(Secret, _)> = set.or(kept.map(|key| (key, KeySource::File)));
        match &key {
            None if provider.needs_key => {
                Err(Error::NoKey { provider: provider.id, variable: provider.key_variable })
            }
            Some((key, _)) if !key.expose().bytes().all(|it| it.is_ascii_graphic()) => {
                Err(Error::BadKey)
            }
            _ => Ok(Self { provider, name, reach, key }),
        }
    }

    pub fn masked_key(&self) -> Option<(String, KeySource)> {
        let (key, source) = self.key.as_ref()?;
        let key = key.expose();
        let shown = if key.len() < SHORTEST_SHOWN { "" } else { &key[key.len() - SHOWN_CHARS..] };
        Some((format!("…{shown}"), *source))
    }

    pub fn connected(&self) -> ConnectedModel {
        ConnectedModel { provider: self.provider.id.to_owned(), model: self.label() }
    }

    /// As it is shown beside what it wrote.
    pub fn label(&self) -> String {
        match self.provider.agent() {
            Some(agent) if self.name == crate::providers::PROGRAMS_CHOICE => agent.name().into(),
            _ => self.name.clone(),
        }
    }
}

pub(crate) fn checked_address(text: &str, allow_http: bool) -> Result<Url, Error> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or(Error::BadAddress("it starts with neither https:// nor http://"))?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        Err(Error::BadAddress("it holds a user, a password or a query, and a key goes on stdin"))
    } else if url.scheme() == "http" && !is_loopback(&url) && !allow_http {
        Err(Error::PlainHttp(url.host_str().unwrap_or_default().to_owned()))
    } else {
        Ok(url)
    }
}

#[cfg(test)]
mod tests {
    use super::checked_address;

    #[test]
    fn an_address_holds_no_credentials_and_is_plain_only_nearby_or_by_leave() {
        for (address, allow_http, is_taken) in [
            ("https://models.test/v1", false, true),
            ("http://[::1]:8080", false, true),
            ("http://localhost.models.test", false, false),
            ("http://nas.test:11434", true, true),
            ("https://me:pass@models.test", true, false),
            ("https://models.test/?key=abc", true, false),
            ("localhost:11434", true, false),
        ] {
            assert_eq!(checked_address(address, allow_http).is_ok(), is_taken, "{address}");
        }
    }
}
