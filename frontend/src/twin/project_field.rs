//! A field for a project's slug, which suggests those that match.

use hangar_api::projects::ProjectQuery;
use yew::prelude::*;

use crate::api::{self, use_paged};
use crate::i18n::t;
use crate::ui;

const MOST_SUGGESTED: u32 = 20;

#[derive(Properties, PartialEq)]
pub struct ProjectFieldProps {
    pub id: &'static str,
    pub value: String,
    /// If not, an empty one means all projects.
    #[prop_or_default]
    pub required: bool,
    pub onchange: Callback<String>,
}

#[component]
pub fn ProjectField(
    ProjectFieldProps { id, value, required, onchange }: &ProjectFieldProps,
) -> Html {
    let q = Some(value.clone()).filter(|typed| !typed.is_empty());
    let found = use_paged(api::projects(&ProjectQuery {
        q,
        limit: Some(MOST_SUGGESTED),
        ..ProjectQuery::default()
    }));
    let list = format!("{id}-suggestions");
    html! {
        <label class="field">
            {t!("twin-project")}
            <input
                id={*id}
                class="input"
                list={list.clone()}
                autocomplete="off"
                autocapitalize="none"
                required={*required}
                placeholder={(!required).then(|| t!("note-everywhere"))}
                value={value.clone()}
                oninput={onchange.reform(|event| ui::typed_text(event).trim().to_owned())}
            />
            <datalist id={list}>
                for card in found.list.ready().into_iter().flat_map(|list| &list.items) {
                    <option value={card.slug.clone()}>{&card.name}</option>
                }
            </datalist>
        </label>
    }
}
