//! The box that searches what was said. A search reads every conversation, so it waits for Enter.

use hangar_api::handoff::MAX_SEARCH_CHARS;
use yew::prelude::*;

use crate::i18n::t;
use crate::ui::{self, Icon, use_draft};

#[derive(Properties, PartialEq)]
pub struct SearchProps {
    pub onsearch: Callback<Option<String>>,
}

#[component]
pub fn Search(SearchProps { onsearch }: &SearchProps) -> Html {
    let typed = use_draft(String::new);
    let oninput = {
        let (keep, onsearch) = (typed.edit(|typed, text| *typed = text), onsearch.clone());
        move |event| {
            let text = ui::typed_text(event);
            if text.is_empty() {
                onsearch.emit(None);
            }
            keep.emit(text);
        }
    };
    let onsubmit = {
        let typed = typed.clone();
        onsearch.reform(move |event: SubmitEvent| {
            event.prevent_default();
            ui::filled(&typed)
        })
    };
    html! {
        <form class="code-search" role="search" autocomplete="off" {onsubmit}>
            <div class="search">
                {Icon::Search.view()}
                <input
                    id="said"
                    class="input"
                    type="search"
                    aria-label={t!("handoff-search")}
                    placeholder={t!("handoff-search")}
                    maxlength={MAX_SEARCH_CHARS.to_string()}
                    autocapitalize="none"
                    spellcheck="false"
                    enterkeyhint="search"
                    value={(*typed).clone()}
                    {oninput}
                />
            </div>
            <button type="submit" class="button">{t!("search-submit")}</button>
        </form>
    }
}
