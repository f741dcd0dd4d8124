//! Sends plain text through the channel's SMTP server.

use std::time::Duration;

use hangar_api::notifications::{FailureReason, MailSecurity, MailSettings};
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Mailbox, SinglePart};
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};

use super::{Failure, Outgoing};
use crate::notifications::report::MOST_ITEMS;
use crate::notifications::wording::Message;

const TIMEOUT: Duration = Duration::from_secs(40);

pub async fn send(
    outgoing: &Outgoing,
    settings: &MailSettings,
    message: &Message,
) -> Result<(), Failure> {
    let mail = compose(outgoing, settings, message)
        .ok_or_else(|| Failure::unusable("sender or recipient"))?;
    let parameters = || TlsParameters::new(settings.host.clone()).map_err(|error| failure(&error));
    let tls = match settings.security {
        MailSecurity::Tls => Tls::Wrapper(parameters()?),
        MailSecurity::Starttls => Tls::Required(parameters()?),
        MailSecurity::Plain => Tls::None,
    };
    let mut transport = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(&settings.host)
        .port(settings.port.unwrap_or(settings.security.usual_port()))
        .tls(tls);
    if let Some((username, password)) =
        settings.username.as_ref().zip(outgoing.channel.credential.as_ref())
    {
        transport =
            transport.credentials(Credentials::new(username.clone(), password.expose().to_owned()));
    }
    let transport: AsyncSmtpTransport<Tokio1Executor> = transport.build();
    match tokio::time::timeout(TIMEOUT, transport.send(mail)).await {
        Ok(sent) => sent.map(drop).map_err(|error| failure(&error)),
        Err(_) => Err(Failure::timeout(TIMEOUT)),
    }
}

fn compose(
    outgoing: &Outgoing,
    settings: &MailSettings,
    message: &Message,
) -> Option<lettre::Message> {
    let from: Mailbox = settings.from.parse().ok()?;
    // It keeps an out-of-office reply from coming back.
    let automatic = HeaderValue::new(
        HeaderName::new_from_ascii_str("Auto-Submitted"),
        "auto-generated".to_owned(),
    );
    let mut mail = lettre::Message::builder()
        .message_id(Some(format!("<{}@{}>", outgoing.message_id, from.email.domain())))
        .from(from)
        .subject(&message.title)
        .raw_header(automatic);
    for to in &settings.to {
        mail = mail.to(to.parse().ok()?);
    }
    let text = SinglePart::builder().header(ContentType::TEXT_PLAIN).body(message.text(MOST_ITEMS));
    mail.singlepart(text).ok()
}

fn failure(error: &Error) -> Failure {
    if let Some(code) = error.status().map(u16::from) {
        let (reason, meaning) = match code {
            ..500 => (FailureReason::Unavailable, "it cannot take mail just now"),
            530 => (FailureReason::Unauthorized, "it wants a login or encryption"),
            534 | 535 | 538 => (FailureReason::Unauthorized, "it did not accept the login"),
            550 | 551 | 553 => {
                (FailureReason::Rejected, "it did not accept the sender or a recipient")
            }
            _ => (FailureReason::Rejected, "it refused the message"),
        };
        return Failure::new(reason, format!("The mail server answered {code}: {meaning}"))
            .with_status(code);
    }
    let text = error.to_string();
    if error.is_client() && text.contains("STARTTLS") {
        Failure::new(FailureReason::Tls, "The mail server does not offer STARTTLS")
    } else if error.is_client() && text.contains("authentication") {
        Failure::new(
            FailureReason::Unauthorized,
            "The mail server offers neither PLAIN nor LOGIN on this connection",
        )
    } else if error.is_client() {
        Failure::new(
            FailureReason::Rejected,
            "The mail server lacks an extension that this message needs",
        )
    } else if error.is_response() {
        Failure::new(FailureReason::Unreachable, "What answered does not speak SMTP, or hung up")
    } else if error.is_tls() {
        Failure::new(FailureReason::Tls, "An encrypted connection could not be set up")
    } else {
        Failure::of_connection(error)
    }
}
