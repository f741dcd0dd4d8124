//! Adding a channel, or changing one.

use hangar_api::notifications::{Channel, ChannelKind, SavedChannel};
use hangar_api::refusal::RefusalCode;
use strum::VariantArray;
use yew::prelude::*;

use super::draft::Draft;
use super::fields::{Fields, id_of, message_language};
use super::labels::{kind_hint, kind_name};
use crate::api::{self, ApiError, use_action};
use crate::i18n::{Language, format, t};
use crate::ui::{self, Command};

#[derive(Properties, PartialEq)]
pub struct FormProps {
    /// Without it, a new one.
    #[prop_or_default]
    pub channel: Option<Channel>,
    pub onclose: Callback<()>,
}

#[component]
pub fn Form(FormProps { channel, onclose }: &FormProps) -> Html {
    let draft = ui::use_draft(|| match channel {
        Some(channel) => Draft::of(channel),
        None => Draft::new(message_language(Language::current()), format::time_zone()),
    });
    let save = use_action::<SavedChannel>();
    let at_fault = save.error().and_then(ApiError::field).map(str::to_owned);
    let secret = save.outcome().and_then(|saved| saved.signing_secret.as_ref());
    let wanted_focus = secret.map(|_| "secret-done".to_owned()).or(at_fault.as_deref().map(id_of));
    use_effect_with(wanted_focus, |id| id.as_deref().into_iter().for_each(ui::focus));
    if let Some(secret) = secret {
        let body = html! {
            <>
                <p>{t!("channel-secret-about")}</p>
                <Command text={secret.expose().to_owned()} />
                <div class="actions">
                    <button type="button" id="secret-done" class="button primary" onclick={onclose.reform(|_| ())}>
                        {t!("channel-secret-done")}
                    </button>
                </div>
            </>
        };
        return ui::sheet(t!("channel-secret"), onclose.clone(), body);
    }
    let onsubmit = {
        let id = channel.as_ref().map(|channel| channel.id);
        let (draft, save, onclose) = (draft.clone(), save.clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let (request, onclose) = (api::save_channel(id, draft.form()), onclose.clone());
            save.run(async move {
                request.await.inspect(|saved| {
                    if saved.signing_secret.is_none() {
                        onclose.emit(());
                    }
                })
            });
        }
    };
    let fields = Fields {
        draft: draft.clone(),
        at_fault,
        is_new: channel.is_none(),
        has_credential: channel.as_ref().is_some_and(|channel| channel.has_credential),
    };
    let (title, verb) = match channel {
        Some(channel) => (t!("channel-change-named", name = &channel.name), t!("save")),
        None => (t!("channel-add"), t!("channel-add-verb")),
    };
    let body = html! {
        <form class="stack channel-form" {onsubmit}>
            {fields.is_new.then(|| kinds(&fields))}
            {ui::note(kind_hint(draft.kind))}
            {fields.name()}
            <div class="stack">{fields.destination()}</div>
            {fields.events()}
            {fields.language()}
            {refusal(save.error())}
            {ui::form_actions(verb, save.is_running(), onclose)}
        </form>
    };
    ui::sheet(title, onclose.clone(), body)
}

fn kinds(fields: &Fields) -> Html {
    let choose = fields.draft.edit(|draft, kind| draft.kind = kind);
    let buttons = ChannelKind::VARIANTS.iter().map(|&kind| {
        let (is_on, choose) = (kind == fields.draft.kind, choose.clone());
        ui::segment(format!("kind-{kind}"), kind_name(kind).into(), is_on, move || {
            choose.emit(kind)
        })
    });
    html! { <div class="segmented full" role="group" aria-label={t!("channel-kind")}>{for buttons}</div> }
}

/// The usual words for a name in use speak of machines and tokens.
fn refusal(error: Option<&ApiError>) -> Html {
    match error {
        Some(error) if error.is(RefusalCode::NameTaken) || error.is(RefusalCode::LabelTaken) => {
            html! { <p class="inline-error" role="alert">{t!("channel-name-taken")}</p> }
        }
        other => ui::inline_error(other),
    }
}
