//! A button that picks a file.

use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use super::Icon;

pub fn file_button(id: &'static str, name: String, is_busy: bool, onpick: Callback<File>) -> Html {
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // Otherwise the same file could not be chosen again.
        input.set_value("");
        onpick.emit(file);
    };
    html! {
        <label class="button upload" aria-busy={is_busy.to_string()}>
            {Icon::Upgrade.view()}{name}
            <input {id} type="file" {onchange} />
        </label>
    }
}
