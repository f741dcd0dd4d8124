//! Choosing the projects that a key may see.

use std::collections::BTreeSet;

use hangar_api::projects::ProjectQuery;
use yew::prelude::*;

use crate::api::{self, use_paged};
use crate::i18n::t;
use crate::ui;

pub const SEARCH: &str = "agent-projects";
const MOST_OFFERED: u32 = 5;

#[derive(Properties, PartialEq)]
pub struct ProjectChoiceProps {
    /// Their slugs. `None` for all.
    pub chosen: UseStateHandle<Option<BTreeSet<String>>>,
}

#[component]
pub fn ProjectChoice(ProjectChoiceProps { chosen }: &ProjectChoiceProps) -> Html {
    let reach = |id: &str, name: String, is_limited: bool| {
        let (setter, kept) = (chosen.setter(), (**chosen).clone().unwrap_or_default());
        let choose = move || setter.set(is_limited.then(|| kept.clone()));
        ui::segment(id.into(), name.into(), chosen.is_some() == is_limited, choose)
    };
    html! {
        <div class="field">
            {t!("connect-projects")}
            <div class="segmented full" role="group" aria-label={t!("connect-projects")}>
                {reach("reach-all", t!("connect-all-projects"), false)}
                {reach("reach-some", t!("connect-some-projects"), true)}
            </div>
            if chosen.is_some() {
                <Candidates chosen={chosen.clone()} />
            }
        </div>
    }
}

#[component]
fn Candidates(ProjectChoiceProps { chosen }: &ProjectChoiceProps) -> Html {
    let typed = use_state(String::new);
    let q = ui::filled(&typed);
    let query = ProjectQuery { q, limit: Some(MOST_OFFERED), ..ProjectQuery::default() };
    let found = use_paged(api::projects(&query));
    let slugs = (**chosen).clone().unwrap_or_default();
    let tick = |slug: &String| {
        let mut toggled = slugs.clone();
        if !toggled.remove(slug) {
            toggled.insert(slug.clone());
        }
        let setter = chosen.setter();
        let onchange = move |_| setter.set(Some(toggled.clone()));
        html! {
            <label class="tick" key={slug.as_str()}>
                <input type="checkbox" name={slug.clone()} checked={slugs.contains(slug)} {onchange} />
                <bdi>{slug}</bdi>
            </label>
        }
    };
    let ticks = ui::loaded(&found.list, ui::skeleton("rows", 2), |list| {
        let offered = Vec::from_iter(list.items.iter().map(|card| &card.slug));
        // What was ticked stays in sight through another search.
        let all = offered.iter().copied().chain(slugs.iter().filter(|it| !offered.contains(it)));
        html! {
            <>
                if offered.is_empty() {
                    {ui::blank(t!("connect-no-match"))}
                }
                <div class="agent-projects" aria-busy={found.is_stale.to_string()}>{for all.map(tick)}</div>
            </>
        }
    });
    let value = (*typed).clone();
    let oninput = move |event: InputEvent| typed.set(ui::typed_text(event));
    // Enter would otherwise make the key, in the middle of a search.
    let onkeydown = |press: KeyboardEvent| {
        if press.key() == "Enter" {
            press.prevent_default();
        }
    };
    let (label, hint) = (t!("catalog-search"), t!("catalog-search-hint"));
    html! {
        <>
            <input id={SEARCH} class="input" type="search" aria-label={label} placeholder={hint} autocomplete="off" {value} {oninput} {onkeydown} />
            {ticks}
            if slugs.is_empty() {
                {ui::note(t!("connect-pick-one"))}
            }
        </>
    }
}
