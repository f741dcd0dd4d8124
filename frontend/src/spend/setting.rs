//! The dialog that changes a cap, a rate or the time zone.

use hangar_api::spend::{CallFamily, MAX_CAP, Rate, SpendChange};
use yew::prelude::*;

use crate::api::{self, use_action};
use crate::i18n::t;
use crate::ui::{self, DialogButton, use_draft};

const FIELDS: [&str; 2] = ["setting", "second-setting"];

/// With the value that it has.
#[derive(Clone, PartialEq)]
pub enum Setting {
    Cap(CallFamily, Option<u32>),
    Rate(String, Option<Rate>),
    TimeZone(String),
}

impl Setting {
    fn title(&self) -> String {
        match self {
            Self::Cap(..) => t!("cap-change"),
            Self::Rate(..) => t!("rate-change"),
            Self::TimeZone(_) => t!("zone-change"),
        }
    }

    fn labels(&self) -> (Vec<String>, String) {
        match self {
            Self::Cap(family, _) => (
                vec![t!("cap-field", family = family.to_string())],
                t!("cap-field-about", factory = family.factory_cap()),
            ),
            Self::Rate(..) => (vec![t!("rate-input"), t!("rate-output")], t!("rate-about")),
            Self::TimeZone(_) => (vec![t!("zone-field")], t!("zone-about")),
        }
    }

    fn texts(&self) -> [String; 2] {
        match self {
            Self::Cap(_, Some(cap)) => [cap.to_string(), String::new()],
            Self::Rate(_, Some(rate)) => [rate.input, rate.output].map(|it| it.to_string()),
            Self::TimeZone(name) => [name.clone(), String::new()],
            Self::Cap(_, None) | Self::Rate(_, None) => <_>::default(),
        }
    }

    /// What is no number is sent as one that the server refuses.
    fn change(&self, typed: &[String; 2]) -> SpendChange {
        let ([first, second], mut change) =
            (typed.each_ref().map(|it| it.trim()), SpendChange::default());
        match self {
            Self::Cap(family, _) => {
                let cap = (!first.is_empty()).then(|| first.parse().unwrap_or(MAX_CAP + 1));
                change.caps.insert(family.to_string(), cap);
            }
            Self::Rate(model, _) => {
                let [input, output] = [first, second].map(|it| it.parse().unwrap_or(-1.0));
                let is_blank = first.is_empty() && second.is_empty();
                change.rates.insert(model.clone(), (!is_blank).then_some(Rate { input, output }));
            }
            Self::TimeZone(_) => change.time_zone = Some(first.to_owned()),
        }
        change
    }
}

pub fn button(setting: Setting) -> Html {
    let title = setting.title();
    let dialog = move |onclose| html! { <Form setting={setting.clone()} {onclose} /> };
    html! { <DialogButton class="button small change" {dialog}>{title}</DialogButton> }
}

#[derive(Properties, PartialEq)]
struct FormProps {
    setting: Setting,
    onclose: Callback<()>,
}

#[component]
fn Form(FormProps { setting, onclose }: &FormProps) -> Html {
    let draft = use_draft(|| setting.texts());
    let action = use_action::<()>();
    use_effect_with((), |()| ui::focus(FIELDS[0]));
    let onsubmit = {
        let (setting, draft, action, onclose) =
            (setting.clone(), draft.clone(), action.clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let request = api::change_spend(setting.change(&[0, 1].map(|it| draft[it].clone())));
            action.run_then(request, &onclose);
        }
    };
    let (kind, step) = match setting {
        Setting::Cap(..) => ("number", Some("1")),
        Setting::Rate(..) => ("number", Some("any")),
        Setting::TimeZone(_) => ("text", None),
    };
    let (labels, about) = setting.labels();
    let fields = labels.into_iter().zip(FIELDS).enumerate().map(|(index, (label, id))| {
        html! {
            <label class="field">
                {label}
                <input
                    {id}
                    class="input"
                    type={kind}
                    min={step.map(|_| "0")}
                    {step}
                    value={draft[index].clone()}
                    oninput={draft.typed(move |draft, text| draft[index] = text)}
                />
            </label>
        }
    });
    let form = html! {
        <form class="stack" {onsubmit}>
            {for fields}
            {ui::note(about)}
            {ui::inline_error(action.error())}
            {ui::form_actions(t!("save"), action.is_running(), onclose)}
        </form>
    };
    ui::sheet(setting.title(), onclose.clone(), form)
}
