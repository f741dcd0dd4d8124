//! Checks a channel's form. No refusal repeats a URL or a credential.

use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hangar_api::access::Secret;
use hangar_api::notifications::{
    Channel, ChannelForm, ChannelKind, DEFAULT_BRIEF_HOUR, DEFAULT_SILENT_DAYS,
    DEFAULT_UNBACKED_DAYS, EventKind, MAX_DAYS, MailSecurity, MailSettings, MessageLanguage,
};
use hangar_catalog::text::is_unprintable;
use jiff::Timestamp;
use lettre::message::Mailbox;
use url::{Host, Url};

use super::daily;
use super::send::{SECRET_PREFIX, ntfy_topic};
use super::stored::StoredChannel;
use crate::access::random_bytes;
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::checked_name;

const MAX_TEXT_BYTES: usize = 2048;
const MAX_RECIPIENTS: usize = 20;

/// The channel that a form describes, with defaults for the rest.
pub fn create(form: ChannelForm) -> ApiResult<StoredChannel> {
    let needed = |field: &str| ApiError::invalid(field, "a new channel needs it");
    let kind = form.kind.ok_or_else(|| needed("kind"))?;
    let shown = Channel {
        id: 0,
        name: form.name.clone().ok_or_else(|| needed("name"))?,
        kind,
        mail: None,
        has_credential: false,
        paused: false,
        events: EventKind::DEFAULTS.to_vec(),
        language: MessageLanguage::En,
        unbacked_days: DEFAULT_UNBACKED_DAYS,
        silent_days: DEFAULT_SILENT_DAYS,
        brief_hour: DEFAULT_BRIEF_HOUR,
        time_zone: "UTC".to_owned(),
        created_at: Timestamp::now(),
        last_delivery: None,
    };
    match kind {
        ChannelKind::Email if form.mail.is_none() => return Err(needed("mail")),
        ChannelKind::Email => {}
        _ if form.url.is_none() => return Err(needed("url")),
        _ => {}
    }
    let form = ChannelForm { renew_secret: kind == ChannelKind::Webhook, ..form };
    change(StoredChannel { shown, url: None, credential: None }, form)
}

pub fn change(mut channel: StoredChannel, mut form: ChannelForm) -> ApiResult<StoredChannel> {
    let kind = channel.shown.kind;
    if form.kind.is_some_and(|wanted| wanted != kind) {
        return Err(ApiError::invalid("kind", "it cannot change; add another channel"));
    }
    let is_mail = kind == ChannelKind::Email;
    for (field, is_given, fits) in [
        ("url", form.url.is_some(), !is_mail),
        ("token", form.token.is_some(), kind == ChannelKind::Ntfy),
        ("mail", form.mail.is_some(), is_mail),
        ("password", form.password.is_some(), is_mail),
        ("renew_secret", form.renew_secret, kind == ChannelKind::Webhook),
    ] {
        if is_given && !fits {
            return Err(ApiError::invalid(field, format!("a channel of kind `{kind}` has none")));
        }
    }
    if is_mail {
        change_mail(&mut channel, form.mail.take(), form.password.take())?;
    } else {
        change_url(&mut channel, form.url.take(), form.token.take())?;
    }
    if form.renew_secret {
        let key = random_bytes::<32>()?;
        channel.credential = Some(format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(key)).into());
    }
    change_choices(&mut channel.shown, form)?;
    Ok(channel)
}

pub fn checked_days(field: &str, days: u32) -> ApiResult<u32> {
    let refused = || ApiError::invalid(field, format!("it takes 1 to {MAX_DAYS} days"));
    (1..=MAX_DAYS).contains(&days).then_some(days).ok_or_else(refused)
}

fn change_choices(channel: &mut Channel, form: ChannelForm) -> ApiResult<()> {
    if let Some(name) = form.name {
        channel.name = checked_name("name", &name)?.to_owned();
    }
    if let Some(events) = form.events {
        if events.contains(&EventKind::Other) {
            let choices = EventKind::CHOICES.map(<&str>::from).join(", ");
            return Err(ApiError::invalid("events", format!("each is one of {choices}")));
        }
        channel.events = EventKind::CHOICES.into_iter().filter(|it| events.contains(it)).collect();
    }
    if let Some(zone) = form.time_zone {
        let unknown = || {
            let cause = "the server knows no such zone; write it as `Europe/Madrid` or `UTC`";
            ApiError::invalid("time_zone", cause)
        };
        let found = daily::zone(zone.trim()).ok_or_else(unknown)?;
        channel.time_zone = found.iana_name().ok_or_else(unknown)?.to_owned();
    }
    channel.brief_hour = form.brief_hour.unwrap_or(channel.brief_hour);
    if channel.brief_hour > 23 {
        return Err(ApiError::invalid("brief_hour", "it takes 0 to 23"));
    }
    channel.unbacked_days =
        checked_days("unbacked_days", form.unbacked_days.unwrap_or(channel.unbacked_days))?;
    channel.silent_days =
        checked_days("silent_days", form.silent_days.unwrap_or(channel.silent_days))?;
    channel.paused = form.paused.unwrap_or(channel.paused);
    channel.language = form.language.unwrap_or(channel.language);
    Ok(())
}

fn change_url(
    channel: &mut StoredChannel,
    url: Option<Secret>,
    token: Option<Secret>,
) -> ApiResult<()> {
    if let Some(url) = url {
        let url = Url::parse(checked_text("url", url.expose().trim())?)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| {
                ApiError::invalid("url", "it takes a whole https:// or http:// address")
            })?;
        if channel.shown.kind == ChannelKind::Ntfy {
            if ntfy_topic(&url).is_none() {
                let cause = "it must end in a topic of 1 to 64 letters, digits, `-` and `_`";
                return Err(ApiError::invalid("url", cause));
            }
            let before = channel.url.as_ref().and_then(|url| Url::parse(url.expose()).ok());
            let has_moved = before.is_some_and(|before| before.origin() != url.origin());
            if has_moved && channel.credential.is_some() && token.is_none() {
                return Err(given_again("token"));
            }
        }
        channel.url = Some(String::from(url).into());
    }
    if let Some(token) = token {
        let token = checked_text("token", token.expose().trim())?;
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ApiError::invalid("token", "it takes ASCII, without spaces"));
        }
        channel.credential = (!token.is_empty()).then(|| token.to_owned().into());
    }
    Ok(())
}

fn change_mail(
    channel: &mut StoredChannel,
    mail: Option<MailSettings>,
    password: Option<Secret>,
) -> ApiResult<()> {
    if let Some(mail) = mail {
        let mail = checked_mail(mail)?;
        let is_exposing = channel.shown.mail.as_ref().is_some_and(|before| {
            before.host != mail.host
                || (before.security != mail.security && mail.security == MailSecurity::Plain)
        });
        if mail.username.is_none() {
            channel.credential = None;
        } else if is_exposing && channel.credential.is_some() && password.is_none() {
            return Err(given_again("password"));
        }
        channel.shown.mail = Some(mail);
    }
    if let Some(password) = password {
        let is_empty = checked_text("password", password.expose())?.is_empty();
        channel.credential = (!is_empty).then_some(password);
    }
    let has_username = channel.shown.mail.as_ref().is_some_and(|mail| mail.username.is_some());
    match (has_username, channel.credential.is_some()) {
        (true, false) => Err(ApiError::invalid("password", "a user name needs one")),
        (false, true) => Err(ApiError::invalid("mail.username", "a password needs one")),
        _ => Ok(()),
    }
}

fn checked_mail(mut mail: MailSettings) -> ApiResult<MailSettings> {
    let typed = checked_text("mail.host", mail.host.trim())?;
    mail.host = match (typed.parse::<IpAddr>(), Host::parse(typed)) {
        (Ok(address), _) => address.to_string(),
        (_, Ok(Host::Ipv6(address))) => address.to_string(),
        (_, Ok(host)) => host.to_string(),
        _ => return Err(ApiError::invalid("mail.host", "it takes a name alone, without a port")),
    };
    if mail.port == Some(0) {
        return Err(ApiError::invalid("mail.port", "it takes 1 to 65535"));
    }
    let username = checked_text("mail.username", mail.username.as_deref().unwrap_or_default())?;
    mail.username = Some(username.trim().to_owned()).filter(|name| !name.is_empty());
    if !(1..=MAX_RECIPIENTS).contains(&mail.to.len()) {
        return Err(ApiError::invalid(
            "mail.to",
            format!("it takes 1 to {MAX_RECIPIENTS} addresses"),
        ));
    }
    let recipients = mail.to.iter_mut().map(|to| ("mail.to", to));
    for (field, address) in [("mail.from", &mut mail.from)].into_iter().chain(recipients) {
        *address = checked_text(field, address.trim())?.to_owned();
        if address.parse::<Mailbox>().is_err() {
            return Err(ApiError::invalid(field, "write it as `name@example.com`"));
        }
    }
    Ok(mail)
}

fn checked_text<'a>(field: &str, text: &'a str) -> ApiResult<&'a str> {
    if text.len() > MAX_TEXT_BYTES || text.contains(is_unprintable) {
        return Err(ApiError::invalid(
            field,
            format!("it takes one line of up to {MAX_TEXT_BYTES} bytes"),
        ));
    }
    Ok(text)
}

/// Otherwise a change could read a credential, by having it sent elsewhere.
fn given_again(field: &str) -> ApiError {
    ApiError::invalid(field, "give it again, since it would go to another server or unencrypted")
}
