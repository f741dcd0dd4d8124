//! Parts that the forms in dialogs share.

use std::fmt::Display;
use std::str::FromStr;

use yew::prelude::*;

use super::{Select, segment};
use crate::i18n::t;

pub const USUAL_SNOOZE_DAYS: u32 = 7;
const SNOOZE_DAYS: [u32; 4] = [1, USUAL_SNOOZE_DAYS, 30, 90];

pub fn snooze_length(chosen: &UseStateHandle<u32>) -> Html {
    let lengths = SNOOZE_DAYS.map(|days| {
        let (name, setter) = (t!("days", count = days), chosen.setter());
        segment(format!("snooze-{days}"), name.into(), days == **chosen, move || setter.set(days))
    });
    html! { <div class="segmented full" role="group" aria-label={t!("snooze-length")}>{for lengths}</div> }
}

/// Cancel, and the button that submits the form.
pub fn form_actions(verb: String, is_busy: bool, cancel: &Callback<()>) -> Html {
    html! {
        <div class="actions">
            <button type="button" class="button" onclick={cancel.reform(|_| ())}>{t!("cancel")}</button>
            <button type="submit" class="button primary" aria-busy={is_busy.to_string()}>{verb}</button>
        </div>
    }
}

/// Cancel, and the button that agrees to what a dialog shows, if there is anything to agree to.
pub fn final_actions(
    verb: String,
    is_grave: bool,
    is_busy: bool,
    agree: Option<Callback<MouseEvent>>,
    cancel: &Callback<()>,
) -> Html {
    html! {
        <div class="actions">
            <button type="button" class="button" onclick={cancel.reform(|_| ())}>{t!("cancel")}</button>
            <button
                type="button"
                class={classes!("button", if is_grave { "danger" } else { "primary" })}
                aria-busy={is_busy.to_string()}
                aria-disabled={agree.is_none().then_some("true")}
                onclick={agree}
            >
                {verb}
            </button>
        </div>
    }
}

/// Ends a dialog whose work is done. It takes the focus from the button that it replaces.
pub fn close_action(onclose: &Callback<()>) -> Html {
    html! { <Close {onclose} /> }
}

#[derive(Properties, PartialEq)]
struct CloseProps {
    onclose: Callback<()>,
}

#[component]
fn Close(CloseProps { onclose }: &CloseProps) -> Html {
    use_effect_with((), |()| super::focus("close-done"));
    html! {
        <div class="actions">
            <button type="button" id="close-done" class="button primary" onclick={onclose.reform(|_| ())}>
                {t!("close")}
            </button>
        </div>
    }
}

/// One choice of a `<fieldset class="options">`, with what it means.
pub fn radio(
    group: &'static str,
    value: &'static str,
    name: String,
    about: String,
    is_on: bool,
    choose: Callback<()>,
) -> Html {
    html! {
        <label>
            <input
                type="radio"
                id={format!("{group}-{value}")}
                name={group}
                checked={is_on}
                onchange={choose.reform(|_| ())}
            />
            <span><strong>{name}</strong><span class="detail">{about}</span></span>
        </label>
    }
}

/// A menu that looks like a field.
pub fn menu<T: Display + FromStr + 'static>(
    id: String,
    label: String,
    options: impl IntoIterator<Item = (T, String)>,
    chosen: T,
    onchange: Callback<T>,
) -> Html {
    let options = Vec::from_iter(options.into_iter().map(|(it, name)| (it.to_string(), name)));
    let onchange = onchange.filter_reform(|value: String| value.parse().ok());
    let onchange = move |value| _ = onchange.emit(value);
    html! { <Select {id} class="input" {label} {options} value={chosen.to_string()} {onchange} /> }
}

/// The same, under its label.
pub fn menu_field<T: Display + FromStr + 'static>(
    id: String,
    label: String,
    options: impl IntoIterator<Item = (T, String)>,
    chosen: T,
    onchange: Callback<T>,
) -> Html {
    html! {
        <div key={id.clone()} class="field">
            <label for={id.clone()}>{&label}</label>
            {menu(id.clone(), label.clone(), options, chosen, onchange)}
        </div>
    }
}
