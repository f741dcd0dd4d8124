//! Posts to a webhook, Slack, Discord or ntfy.

use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hangar_api::VERSION;
use hangar_api::notifications::{ChannelKind, FailureReason};
use hangar_catalog::loopback::is_loopback;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, Response, redirect};
use serde_json::Value;
use sha2::Sha256;
use url::Url;

use super::{Failure, Outgoing, bodies};
use crate::notifications::wording::Message;

pub const SECRET_PREFIX: &str = "whsec_";
const TIMEOUT: Duration = Duration::from_secs(20);
const MOST_REPLY_BYTES: usize = 8192;
/// Slack's reasons for a refusal. Any other text in a reply might repeat the URL.
const SLACK_ERRORS: [&str; 12] = [
    "action_prohibited",
    "channel_is_archived",
    "channel_not_found",
    "invalid_blocks",
    "invalid_payload",
    "invalid_token",
    "no_active_hooks",
    "no_service",
    "no_service_id",
    "no_team",
    "posting_to_general_channel_denied",
    "team_disabled",
];

pub async fn send(outgoing: &Outgoing, url: Url, message: &Message) -> Result<(), Failure> {
    let client = client(&url)?;
    let request = request(&client, outgoing, url, message)?;
    let reply = request.header(CONTENT_TYPE, "application/json").send().await.map_err(|error| {
        if error.is_timeout() { Failure::timeout(TIMEOUT) } else { Failure::of_connection(&error) }
    })?;
    if reply.status().is_success() { Ok(()) } else { Err(refusal(reply).await) }
}

/// Messages are rare, so each gets a client of its own and no connection idles between them.
fn client(url: &Url) -> Result<Client, Failure> {
    let mut builder = Client::builder()
        .user_agent(format!("hangar/{VERSION}"))
        .timeout(TIMEOUT)
        .redirect(redirect::Policy::none());
    if is_loopback(url) {
        builder = builder.no_proxy();
        if url.scheme() == "http" {
            builder = builder.tls_certs_only([]);
        }
    }
    builder.build().map_err(|_| {
        Failure::new(FailureReason::Tls, "The system's certificates could not be read")
    })
}

fn request(
    client: &Client,
    outgoing: &Outgoing,
    mut url: Url,
    message: &Message,
) -> Result<RequestBuilder, Failure> {
    let credential = outgoing.channel.credential.as_ref().map(|credential| credential.expose());
    Ok(match outgoing.channel.shown.kind {
        ChannelKind::Webhook => {
            let (id, now) = (&outgoing.message_id, Timestamp::now().as_second());
            let body = bodies::webhook(outgoing, message).to_string();
            let signature = credential.and_then(|secret| sign(secret, id, now, &body));
            client
                .post(url)
                .header("webhook-id", id)
                .header("webhook-timestamp", now)
                .header(
                    "webhook-signature",
                    signature.ok_or_else(|| Failure::unusable("signing secret"))?,
                )
                .body(body)
        }
        ChannelKind::Slack => client.post(url).body(bodies::slack(message).to_string()),
        ChannelKind::Discord => {
            // Without it, Discord reports success for a message that it then drops.
            if !url.query_pairs().any(|(name, _)| name == "wait") {
                url.query_pairs_mut().append_pair("wait", "true");
            }
            client.post(url).body(bodies::discord(message).to_string())
        }
        ChannelKind::Ntfy => {
            let (root, topic) = ntfy_topic(&url).ok_or_else(|| Failure::unusable("topic"))?;
            let request =
                client.post(root).body(bodies::ntfy(outgoing, message, &topic).to_string());
            match credential {
                Some(token) => request.bearer_auth(token),
                None => request,
            }
        }
        ChannelKind::Email => return Err(Failure::unusable("address")),
    })
}

/// The server's own address, which is where ntfy takes JSON, and the topic.
pub fn ntfy_topic(url: &Url) -> Option<(Url, String)> {
    let (above, topic) = url.path().trim_end_matches('/').rsplit_once('/')?;
    let is_topic = (1..=64).contains(&topic.len())
        && topic.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let mut root = url.clone();
    root.set_path(&format!("{above}/"));
    is_topic.then(|| (root, topic.to_owned()))
}

/// As Standard Webhooks specifies.
fn sign(secret: &str, id: &str, timestamp: i64, body: &str) -> Option<String> {
    let key = BASE64_STANDARD.decode(secret.strip_prefix(SECRET_PREFIX)?).ok()?;
    let mut mac = Hmac::<Sha256>::new_from_slice(&key).ok()?;
    mac.update(format!("{id}.{timestamp}.{body}").as_bytes());
    Some(format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes())))
}

async fn refusal(mut reply: Response) -> Failure {
    let status = reply.status();
    let header =
        reply.headers().get(RETRY_AFTER).and_then(|value| retry_after(value.to_str().ok()?));
    let mut body = Vec::new();
    while body.len() < MOST_REPLY_BYTES
        && let Ok(Some(chunk)) = reply.chunk().await
    {
        body.extend(chunk);
    }
    let json: Value = serde_json::from_slice(&body).unwrap_or_default();
    let reason = match status.as_u16() {
        300..=399 => FailureReason::Redirected,
        401 | 403 | 404 | 407 | 410 => FailureReason::Unauthorized,
        429 => FailureReason::RateLimited,
        408 | 425 | 500.. => FailureReason::Unavailable,
        _ => FailureReason::Rejected,
    };
    // Discord and ntfy number their errors.
    let code = json["code"]
        .as_u64()
        .filter(|code| *code < 1_000_000)
        .map(|code| format!(" (error {code})"));
    let word = SLACK_ERRORS
        .iter()
        .find(|word| word.as_bytes() == body.trim_ascii())
        .map(|word| format!(" ({word})"));
    let error = format!("The service answered {status}{}", code.or(word).unwrap_or_default());
    let retry_after = header.max(json["retry_after"].as_f64().and_then(whole_seconds));
    Failure { retry_after, ..Failure::new(reason, error).with_status(status.as_u16()) }
}

/// Seconds, or a date.
fn retry_after(header: &str) -> Option<Duration> {
    match header.trim().parse() {
        Ok(seconds) => whole_seconds(seconds),
        Err(_) => httpdate::parse_http_date(header).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

fn whole_seconds(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds.ceil()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_from_seconds_or_a_date_and_nonsense_is_none() {
        assert_eq!(retry_after("64.5"), Some(Duration::from_secs(65)));
        let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(7200));
        assert!(retry_after(&date).is_some_and(|wait| wait > Duration::from_secs(3600)));
        assert_eq!(["-1", "NaN", "1e400", "soon"].map(retry_after), [None; 4]);
    }

    #[test]
    fn a_topic_is_the_last_part_of_its_url() {
        let split = |url| {
            ntfy_topic(&Url::parse(url).unwrap()).map(|(root, topic)| format!("{root} {topic}"))
        };
        assert_eq!(
            split("https://a.example/push/my-news/?auth=x").unwrap(),
            "https://a.example/push/?auth=x my-news"
        );
        assert_eq!(["https://a.example", "https://a.example/a b"].map(split), [None, None]);
    }
}
