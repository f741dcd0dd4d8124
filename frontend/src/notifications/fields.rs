//! The fields of the channel form.

use hangar_api::notifications::{ChannelKind, EventKind, MAX_DAYS, MailSecurity, MessageLanguage};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::draft::Draft;
use super::labels::event_name;
use crate::i18n::{Language, t};
use crate::ui::{self, Select};

type Text = fn(&mut Draft) -> &mut String;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Required,
    Optional,
    /// Masked, and never filled in with the browser's saved password.
    Secret,
    Number {
        least: u32,
        most: u32,
    },
}

pub struct Fields {
    pub draft: ui::Draft<Draft>,
    /// The field that the server refused, by its name there.
    pub at_fault: Option<String>,
    pub is_new: bool,
    pub has_credential: bool,
}

pub fn id_of(field: &str) -> String {
    format!("channel-{}", field.replace(['.', '_'], "-"))
}

impl Fields {
    fn invalid(&self, field: &str) -> Option<&'static str> {
        (self.at_fault.as_deref() == Some(field)).then_some("true")
    }

    fn input(&self, field: &str, entry: Entry, hint: String, text: Text) -> Html {
        let (kind, least, most) = match entry {
            Entry::Number { least, most } => ("number", Some(least), Some(most)),
            Entry::Secret => ("password", None, None),
            Entry::Required | Entry::Optional => ("text", None, None),
        };
        let oninput = self.draft.typed(move |draft, typed| *text(draft) = typed);
        html! {
            <input
                id={id_of(field)}
                class="input"
                type={kind}
                min={least.map(|least| least.to_string())}
                max={most.map(|most| most.to_string())}
                required={entry == Entry::Required || (most.is_some() && hint.is_empty())}
                aria-invalid={self.invalid(field)}
                autocomplete={if entry == Entry::Secret { "new-password" } else { "off" }}
                autocapitalize="none"
                spellcheck="false"
                placeholder={hint.clone()}
                value={text(&mut (*self.draft).clone()).clone()}
                {oninput}
            />
        }
    }

    fn tick(
        &self,
        id: String,
        name: String,
        is_on: bool,
        set: impl Fn(&mut Draft, bool) + 'static,
    ) -> Html {
        let onchange = self.draft.edit(move |draft, event: Event| {
            set(draft, event.target_unchecked_into::<HtmlInputElement>().checked());
        });
        html! { <label class="tick"><input {id} type="checkbox" checked={is_on} {onchange} />{name}</label> }
    }

    fn credential_hint(&self) -> String {
        if self.has_credential { t!("channel-kept") } else { String::new() }
    }

    pub fn name(&self) -> Html {
        let input =
            self.input("name", Entry::Required, t!("channel-name-hint"), |draft| &mut draft.name);
        labelled(t!("channel-name"), input)
    }

    pub fn destination(&self) -> Html {
        let draft = &*self.draft;
        if draft.kind == ChannelKind::Email {
            return self.mail();
        }
        let (entry, hint) = if self.is_new {
            (Entry::Required, "https://…".into())
        } else {
            (Entry::Optional, t!("channel-kept"))
        };
        let token =
            self.input("token", Entry::Secret, self.credential_hint(), |draft| &mut draft.token);
        html! {
            <>
                {labelled(t!("channel-url"), self.input("url", entry, hint, |draft| &mut draft.url))}
                if draft.kind == ChannelKind::Ntfy && !draft.drops_token {
                    {labelled(t!("channel-token"), token)}
                }
                if draft.kind == ChannelKind::Ntfy && self.has_credential {
                    {self.tick(id_of("drop-token"), t!("channel-drop-token"), draft.drops_token, |draft, is_on| draft.drops_token = is_on)}
                }
                if draft.kind == ChannelKind::Webhook && !self.is_new {
                    {self.tick(id_of("renew_secret"), t!("channel-renew"), draft.renews_secret, |draft, is_on| draft.renews_secret = is_on)}
                }
            </>
        }
    }

    fn mail(&self) -> Html {
        let draft = &*self.draft;
        let securities = [
            (MailSecurity::Starttls, "STARTTLS".into()),
            (MailSecurity::Tls, "TLS".into()),
            (MailSecurity::Plain, t!("mail-plain")),
        ];
        let security = html! {
            <Select
                id={id_of("mail.security")}
                class="input"
                label={t!("mail-security")}
                options={securities.map(|(value, name)| (value.to_string(), name)).to_vec()}
                value={draft.security.to_string()}
                onchange={self.draft.edit(|draft, value: String| draft.security = value.parse().unwrap_or(draft.security))}
            />
        };
        let ports = Entry::Number { least: 1, most: u16::MAX.into() };
        let host = self.input("mail.host", Entry::Required, "smtp.example.com".into(), |draft| {
            &mut draft.host
        });
        let port =
            self.input("mail.port", ports, draft.security.usual_port().to_string(), |draft| {
                &mut draft.port
            });
        let username = self.input("mail.username", Entry::Optional, t!("mail-no-login"), |draft| {
            &mut draft.username
        });
        let password = self
            .input("password", Entry::Secret, self.credential_hint(), |draft| &mut draft.password);
        let from = self.input("mail.from", Entry::Required, "hangar@example.com".into(), |draft| {
            &mut draft.from
        });
        let to = html! {
            <textarea
                id={id_of("mail.to")}
                class="input"
                rows="2"
                required=true
                aria-invalid={self.invalid("mail.to")}
                autocapitalize="none"
                spellcheck="false"
                value={draft.to.clone()}
                oninput={self.draft.typed(|draft, to| draft.to = to)}
            />
        };
        html! {
            <>
                {labelled(t!("mail-host"), host)}
                <div class="pair">{labelled(t!("mail-security"), security)}{labelled(t!("mail-port"), port)}</div>
                if draft.security == MailSecurity::Plain {
                    <p class="callout warn">{t!("mail-plain-warning")}</p>
                }
                <div class="pair">{labelled(t!("mail-username"), username)}{labelled(t!("mail-password"), password)}</div>
                {labelled(t!("mail-from"), from)}
                {labelled(t!("mail-to"), to)}
            </>
        }
    }

    pub fn events(&self) -> Html {
        let rows = EventKind::CHOICES.map(|event| {
            let is_on = self.draft.events.contains(&event);
            let set = move |draft: &mut Draft, is_on: bool| {
                draft.events.retain(|other| *other != event);
                draft.events.extend(is_on.then_some(event));
            };
            html! {
                <div>
                    {self.tick(format!("event-{event}"), event_name(event), is_on, set)}
                    {is_on.then(|| self.threshold(event))}
                </div>
            }
        });
        html! { <fieldset class="notices"><legend>{t!("channel-events")}</legend>{for rows}</fieldset> }
    }

    fn threshold(&self, event: EventKind) -> Html {
        let days = |field, text| {
            let input =
                self.input(field, Entry::Number { least: 1, most: MAX_DAYS }, String::new(), text);
            html! { <label class="threshold">{t!("threshold-after")}{input}{t!("threshold-days")}</label> }
        };
        match event {
            EventKind::Unbacked => days("unbacked_days", |draft| &mut draft.unbacked_days),
            EventKind::SilentMachine => days("silent_days", |draft| &mut draft.silent_days),
            EventKind::Brief => html! {
                <div class="pair">
                    {labelled(
                        t!("threshold-hour"),
                        self.input("brief_hour", Entry::Number { least: 0, most: 23 }, String::new(), |draft| &mut draft.brief_hour),
                    )}
                    {labelled(
                        t!("threshold-zone"),
                        self.input("time_zone", Entry::Required, "Europe/Madrid".into(), |draft| &mut draft.time_zone),
                    )}
                </div>
            },
            EventKind::Advisory
            | EventKind::Secret
            | EventKind::Proposal
            | EventKind::Update
            | EventKind::Other => Html::default(),
        }
    }

    pub fn language(&self) -> Html {
        let choose = self.draft.edit(|draft, language| draft.language = language);
        let buttons = Language::ALL.map(|language| {
            let (value, choose) = (message_language(language), choose.clone());
            let name = html! { <span lang={language.code()}>{language.name()}</span> };
            ui::segment(
                format!("messages-{value}"),
                name,
                value == self.draft.language,
                move || choose.emit(value),
            )
        });
        html! {
            <div class="toolbar">
                <span class="field">{t!("channel-language")}</span>
                <div class="segmented" role="group" aria-label={t!("channel-language")}>{for buttons}</div>
            </div>
        }
    }
}

pub fn message_language(language: Language) -> MessageLanguage {
    match language {
        Language::English => MessageLanguage::En,
        Language::Spanish => MessageLanguage::Es,
    }
}

fn labelled(caption: String, control: Html) -> Html {
    html! { <label class="field">{caption}{control}</label> }
}
