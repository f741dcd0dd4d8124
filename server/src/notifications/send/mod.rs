//! One attempt to hand a message to its service.

mod bodies;
mod failure;
mod http;
mod mail;

use std::env;
use std::net::IpAddr;

use hangar_api::notifications::{DeliveryKind, FailureReason};
use jiff::Timestamp;
use url::Url;

pub use self::failure::Failure;
pub use self::http::{SECRET_PREFIX, ntfy_topic};
use super::report::Report;
use super::stored::StoredChannel;
use super::wording::Message;

pub struct Outgoing {
    pub channel: StoredChannel,
    /// The same in every attempt.
    pub message_id: String,
    pub kind: DeliveryKind,
    pub report: Report,
    pub reported_at: Timestamp,
    /// The SPA's address, if one is known that other devices can reach.
    pub site: Option<String>,
}

pub async fn send(outgoing: &Outgoing) -> Result<(), Failure> {
    let Outgoing { channel, kind, report, site, .. } = outgoing;
    let message = Message::new(*kind, report, channel.shown.language, site.as_deref());
    let url = channel.url.as_ref().and_then(|url| Url::parse(url.expose()).ok());
    match (&channel.shown.mail, url) {
        (Some(settings), _) => {
            check_allowed(&settings.host)?;
            mail::send(outgoing, settings, &message).await
        }
        (None, Some(url)) => {
            check_allowed(url.host_str().unwrap_or_default())?;
            http::send(outgoing, url, &message).await
        }
        (None, None) => Err(Failure::unusable("address")),
    }
}

fn check_allowed(host: &str) -> Result<(), Failure> {
    if env::var_os("HANGAR_OFFLINE").is_some_and(|value| value == "1") && !is_loopback(host) {
        let error = "HANGAR_OFFLINE forbids sending to any address but this machine's own";
        return Err(Failure::new(FailureReason::Offline, error));
    }
    Ok(())
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_counts_as_loopback() {
        assert!(["localhost", "127.0.0.1", "::1", "[::1]"].into_iter().all(is_loopback));
        assert!(
            !["localhost.example", "127.0.0.1.example", "192.0.2.1", ""]
                .into_iter()
                .any(is_loopback)
        );
    }
}
