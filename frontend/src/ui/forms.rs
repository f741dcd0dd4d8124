//! Parts that the forms in dialogs share.

use yew::prelude::*;

use super::segment;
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
