//! The flags that `notify add` and `notify change` share, and the secrets that they ask for.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hangar_api::access::Secret;
use hangar_api::notifications::{
    Channel, ChannelForm, ChannelKind, EventKind, MailSecurity, MailSettings, MessageLanguage,
};
use jiff::tz::TimeZone;

use crate::commands::one_of;
use crate::failure::{Exit, Failure};
use crate::terminal::prompt;

/// In place of a secret, which would otherwise stay in the shell's history.
const ASK: &str = "-";

#[derive(clap::Args)]
pub struct Settings {
    /// What to call it [default: its kind]
    #[arg(long)]
    name: Option<String>,
    /// What it is told of, with commas between [default: all but brief]
    #[arg(long, value_delimiter = ',', value_parser = event())]
    events: Option<Vec<EventKind>>,
    /// The language of its messages [default: en]
    #[arg(long, value_parser = one_of::<MessageLanguage>())]
    language: Option<MessageLanguage>,
    /// Days after which work counts as unbacked [default: 7]
    #[arg(long, value_name = "DAYS")]
    unbacked_days: Option<u32>,
    /// Days after which a machine counts as silent [default: 4]
    #[arg(long, value_name = "DAYS")]
    silent_days: Option<u32>,
    /// The hour of the daily brief, from 0 to 23 [default: 8]
    #[arg(long, value_name = "HOUR")]
    brief_hour: Option<u32>,
    /// That hour's zone, such as Europe/Madrid [default: this machine's]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    /// Send nothing but tests
    #[arg(long)]
    pause: bool,
    /// The webhook's or the topic's URL; `-` asks for it, or reads a line of standard input
    #[arg(long)]
    url: Option<String>,
    /// ntfy's access token; `-` asks for it, or reads the next line
    #[arg(long, value_name = "TOKEN")]
    access_token: Option<String>,
    #[command(flatten)]
    mail: Mail,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "E-mail")]
struct Mail {
    /// The mail server's name
    #[arg(long, value_name = "HOST")]
    smtp_host: Option<String>,
    /// Its port [default: 465 with tls, 587 with starttls, 25 with plain]
    #[arg(long, value_name = "PORT")]
    smtp_port: Option<u16>,
    /// Its encryption [default: tls on port 465, else starttls]
    #[arg(long, value_name = "KIND", value_parser = one_of::<MailSecurity>())]
    smtp_security: Option<MailSecurity>,
    /// The user to log in as; empty for no login
    #[arg(long, value_name = "USER")]
    smtp_user: Option<String>,
    /// That user's password; `-` asks for it, or reads a line of standard input
    #[arg(long, value_name = "PASSWORD")]
    smtp_password: Option<String>,
    /// The sender's address
    #[arg(long, value_name = "ADDRESS")]
    from: Option<String>,
    /// A recipient's address; repeat it for more
    #[arg(long, value_name = "ADDRESS")]
    to: Vec<String>,
}

fn event() -> impl TypedValueParser<Value = EventKind> {
    PossibleValuesParser::new(EventKind::CHOICES.map(<&str>::from))
        .try_map(|word| word.parse::<EventKind>())
}

impl Settings {
    pub fn for_new(mut self, kind: ChannelKind) -> Result<ChannelForm, Failure> {
        self.name.get_or_insert_with(|| kind.to_string());
        self.time_zone =
            self.time_zone.or_else(|| TimeZone::system().iana_name().map(str::to_owned));
        if kind != ChannelKind::Email {
            self.url.get_or_insert_with(|| ASK.to_owned());
        } else if self.mail.smtp_user.as_ref().is_some_and(|user| !user.is_empty()) {
            self.mail.smtp_password.get_or_insert_with(|| ASK.to_owned());
        }
        Ok(ChannelForm { kind: Some(kind), ..self.into_form(kind, None)? })
    }

    pub fn for_change(self, channel: &Channel) -> Result<ChannelForm, Failure> {
        self.into_form(channel.kind, channel.mail.clone())
    }

    fn into_form(
        mut self,
        kind: ChannelKind,
        before: Option<MailSettings>,
    ) -> Result<ChannelForm, Failure> {
        let (is_mail, has_mail_flags) = (kind == ChannelKind::Email, self.mail != Mail::default());
        for (flags, is_misplaced) in [
            ("--url", self.url.is_some() && is_mail),
            ("--access-token", self.access_token.is_some() && kind != ChannelKind::Ntfy),
            ("--smtp-…, --from or --to", has_mail_flags && !is_mail),
        ] {
            if is_misplaced {
                let message = format!("A channel of kind `{kind}` takes no {flags}");
                return Err(Failure::new(Exit::Refused, message, "Leave it out"));
            }
        }
        let password = self.mail.smtp_password.take();
        let has_mail = is_mail && (has_mail_flags || before.is_none());
        Ok(ChannelForm {
            mail: has_mail.then(|| self.mail.over(before)).transpose()?,
            url: secret(self.url, "URL")?,
            token: secret(self.access_token, "access token")?,
            password: secret(password, "SMTP password")?,
            name: self.name,
            paused: self.pause.then_some(true),
            events: self.events,
            language: self.language,
            unbacked_days: self.unbacked_days,
            silent_days: self.silent_days,
            brief_hour: self.brief_hour,
            time_zone: self.time_zone,
            ..ChannelForm::default()
        })
    }
}

impl Mail {
    fn over(self, before: Option<MailSettings>) -> Result<MailSettings, Failure> {
        let is_tls_port = self.smtp_port == Some(MailSecurity::Tls.usual_port());
        let before = before.unwrap_or(MailSettings {
            host: String::new(),
            port: None,
            security: if is_tls_port { MailSecurity::Tls } else { MailSecurity::Starttls },
            username: None,
            from: String::new(),
            to: Vec::new(),
        });
        let settings = MailSettings {
            host: self.smtp_host.unwrap_or(before.host),
            port: self.smtp_port.or(before.port),
            security: self.smtp_security.unwrap_or(before.security),
            username: self.smtp_user.or(before.username),
            from: self.from.unwrap_or(before.from),
            to: if self.to.is_empty() { before.to } else { self.to },
        };
        if settings.host.is_empty() || settings.from.is_empty() || settings.to.is_empty() {
            let message = "An e-mail channel needs a mail server, a sender and a recipient";
            return Err(Failure::new(Exit::Refused, message, "Give --smtp-host, --from and --to"));
        }
        Ok(settings)
    }
}

fn secret(given: Option<String>, what: &str) -> Result<Option<Secret>, Failure> {
    if given.as_deref() != Some(ASK) {
        return Ok(given.map(Secret::from));
    }
    let typed = prompt::secret(&format!("The {what} (not shown)"));
    typed.filter(|line| !line.is_empty()).map(|line| Some(line.into())).ok_or_else(|| {
        let hint = "Type it when asked, or send it as a line of standard input";
        Failure::new(Exit::Refused, format!("No {what} was given"), hint)
    })
}
