//! A search box whose text is part of the address.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::Icon;
use crate::navigation;

const TYPING_PAUSE_MS: u32 = 150;

#[derive(Properties, PartialEq)]
pub struct SearchBoxProps {
    pub label: AttrValue,
    pub hint: AttrValue,
    /// What the address holds now.
    pub searched: Option<String>,
    /// The address of another search.
    pub address: Callback<Option<String>, String>,
}

#[component]
pub fn SearchBox(props: &SearchBoxProps) -> Html {
    // What was typed and is not in the address yet.
    let draft = use_state(|| None::<String>);
    let wanted =
        draft.as_ref().map(|text| props.address.emit((!text.is_empty()).then(|| text.clone())));
    let is_refining = props.searched.is_some();
    use_effect_with((wanted, is_refining, draft.setter()), move |(wanted, _, draft)| {
        let draft = draft.clone();
        let pause = wanted.clone().map(|address| {
            Timeout::new(TYPING_PAUSE_MS, move || {
                // One entry in the history for a search, not one for each letter.
                if is_refining {
                    navigation::replace(&address);
                } else {
                    navigation::go(&address);
                }
                draft.set(None);
            })
        });
        move || drop(pause)
    });
    let value = draft.as_ref().or(props.searched.as_ref()).cloned().unwrap_or_default();
    let oninput = move |event: InputEvent| {
        draft.set(Some(super::typed_text(event)));
    };
    html! {
        <div class="search" role="search">
            {Icon::Search.view()}
            <input
                id="search"
                class="input"
                type="search"
                aria-label={props.label.clone()}
                placeholder={props.hint.clone()}
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                {value}
                {oninput}
            />
        </div>
    }
}
