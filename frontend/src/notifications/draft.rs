//! A channel as it is being typed.

use hangar_api::notifications::{
    Channel, ChannelForm, ChannelKind, DEFAULT_BRIEF_HOUR, DEFAULT_SILENT_DAYS,
    DEFAULT_UNBACKED_DAYS, EventKind, MailSecurity, MailSettings, MessageLanguage,
};

use crate::ui::filled;

#[derive(Clone, PartialEq)]
pub struct Draft {
    pub kind: ChannelKind,
    pub name: String,
    /// The server never gives back these three, so empty leaves them as they are.
    pub url: String,
    pub token: String,
    pub password: String,
    pub drops_token: bool,
    pub renews_secret: bool,
    pub host: String,
    pub port: String,
    pub security: MailSecurity,
    pub username: String,
    pub from: String,
    /// One on each line, since a name may hold a comma.
    pub to: String,
    pub events: Vec<EventKind>,
    pub language: MessageLanguage,
    pub unbacked_days: String,
    pub silent_days: String,
    pub brief_hour: String,
    pub time_zone: String,
}

impl Draft {
    pub fn new(language: MessageLanguage, time_zone: String) -> Self {
        Self {
            kind: ChannelKind::Webhook,
            name: String::new(),
            url: String::new(),
            token: String::new(),
            password: String::new(),
            drops_token: false,
            renews_secret: false,
            host: String::new(),
            port: String::new(),
            security: MailSecurity::Starttls,
            username: String::new(),
            from: String::new(),
            to: String::new(),
            events: EventKind::DEFAULTS.into(),
            language,
            unbacked_days: DEFAULT_UNBACKED_DAYS.to_string(),
            silent_days: DEFAULT_SILENT_DAYS.to_string(),
            brief_hour: DEFAULT_BRIEF_HOUR.to_string(),
            time_zone,
        }
    }

    pub fn of(channel: &Channel) -> Self {
        let draft = Self {
            kind: channel.kind,
            name: channel.name.clone(),
            events: channel.events.clone(),
            unbacked_days: channel.unbacked_days.to_string(),
            silent_days: channel.silent_days.to_string(),
            brief_hour: channel.brief_hour.to_string(),
            ..Self::new(channel.language, channel.time_zone.clone())
        };
        let Some(mail) = channel.mail.clone() else { return draft };
        Self {
            host: mail.host,
            port: mail.port.map(|port| port.to_string()).unwrap_or_default(),
            security: mail.security,
            username: mail.username.unwrap_or_default(),
            from: mail.from,
            to: mail.to.join("\n"),
            ..draft
        }
    }

    /// Only what its kind takes, whatever was typed while another was chosen.
    pub fn form(&self) -> ChannelForm {
        let is_mail = self.kind == ChannelKind::Email;
        let token = if self.drops_token { Some(String::new()) } else { filled(&self.token) };
        let has_login = is_mail && filled(&self.username).is_some() && !self.password.is_empty();
        let has_brief = self.events.contains(&EventKind::Brief);
        ChannelForm {
            name: Some(self.name.trim().to_owned()),
            kind: Some(self.kind),
            url: filled(&self.url).filter(|_| !is_mail).map(Into::into),
            token: token.filter(|_| self.kind == ChannelKind::Ntfy).map(Into::into),
            mail: is_mail.then(|| self.mail()),
            password: has_login.then(|| self.password.clone().into()),
            renew_secret: self.renews_secret,
            paused: None,
            events: Some(
                EventKind::CHOICES.into_iter().filter(|it| self.events.contains(it)).collect(),
            ),
            language: Some(self.language),
            unbacked_days: self.unbacked_days.parse().ok(),
            silent_days: self.silent_days.parse().ok(),
            brief_hour: self.brief_hour.parse().ok(),
            // Unseen without the brief, where a refusal of it could not be mended.
            time_zone: filled(&self.time_zone).filter(|_| has_brief),
        }
    }

    fn mail(&self) -> MailSettings {
        MailSettings {
            host: self.host.trim().to_owned(),
            port: self.port.parse().ok(),
            security: self.security,
            username: filled(&self.username),
            from: self.from.trim().to_owned(),
            to: self.to.lines().filter_map(filled).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_holds_only_what_its_kind_takes() {
        let typed = Draft {
            url: " https://push.example/news ".into(),
            token: "t".into(),
            username: "ann".into(),
            password: " p ".into(),
            to: "\"Lee, Ann\" <ann@example.com>\n\n bo@example.com".into(),
            ..Draft::new(MessageLanguage::En, "UTC".into())
        };
        let slack = Draft { kind: ChannelKind::Slack, ..typed.clone() }.form();
        assert_eq!(slack.url.unwrap().expose(), "https://push.example/news");
        assert_eq!((slack.token, slack.mail, slack.password), (None, None, None));

        let mail = Draft { kind: ChannelKind::Email, ..typed }.form();
        assert_eq!((mail.url, mail.token), (None, None));
        assert_eq!(mail.password.unwrap().expose(), " p ");
        assert_eq!(mail.mail.unwrap().to, ["\"Lee, Ann\" <ann@example.com>", "bo@example.com"]);
    }
}
