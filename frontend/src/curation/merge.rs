//! Choosing a project to merge into another.

use std::rc::Rc;

use hangar_api::projects::{Project, ProjectCard, ProjectQuery};
use yew::prelude::*;

use crate::api::{self, use_paged};
use crate::i18n::{format, t};
use crate::ui::{self, Avatar, Confirm};

const MOST_CANDIDATES: u32 = 7;
const SEARCH: &str = "merge-search";

#[derive(Properties, PartialEq)]
pub struct MergeProps {
    /// The one that stays.
    pub project: Rc<Project>,
    pub onclose: Callback<()>,
}

#[component]
pub fn Merge(MergeProps { project, onclose }: &MergeProps) -> Html {
    let typed = use_state(String::new);
    let chosen = use_state(|| None::<Rc<ProjectCard>>);
    let found = use_paged(api::projects(&ProjectQuery {
        q: ui::filled(&typed),
        copies: Some(true),
        limit: Some(MOST_CANDIDATES),
        ..ProjectQuery::default()
    }));
    use_effect_with((), |()| ui::focus(SEARCH));
    if let Some(other) = &*chosen {
        let question = t!("merge-question", from = &other.name, into = &project.name);
        let slugs = (project.slug.clone(), other.slug.clone());
        let change = ui::change(slugs, |(slug, from)| api::merge(slug, from));
        return html! {
            <Confirm {question} verb={t!("merge")} {change} {onclose}>
                <p>{t!("merge-effect")}</p>
                {place(other)}
            </Confirm>
        };
    }
    let choose = Callback::from(move |card| chosen.set(Some(card)));
    let candidates = ui::loaded(&found.list, ui::skeleton("rows", 3), |list| {
        let others: Vec<_> = list.items.iter().filter(|card| card.slug != project.slug).collect();
        html! {
            if others.is_empty() {
                {ui::blank(t!("merge-none"))}
            } else {
                <div class="choices">{for others.iter().map(|card| candidate(card, &choose))}</div>
            }
        }
    });
    let oninput = {
        let typed = typed.setter();
        move |event: InputEvent| typed.set(ui::typed_text(event))
    };
    let body = html! {
        <>
            <input
                id={SEARCH}
                class="input"
                type="search"
                aria-label={t!("catalog-search")}
                placeholder={t!("catalog-search-hint")}
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                value={(*typed).clone()}
                {oninput}
            />
            <div class="candidates" aria-busy={found.is_stale.to_string()}>{candidates}</div>
        </>
    };
    ui::sheet(t!("merge-title", name = &project.name), onclose.clone(), body)
}

fn candidate(card: &Rc<ProjectCard>, choose: &Callback<Rc<ProjectCard>>) -> Html {
    let chosen = card.clone();
    html! {
        <button key={card.slug.as_str()} type="button" onclick={choose.reform(move |_| chosen.clone())}>
            <Avatar name={card.name.clone()} image={card.icon.clone()} />
            <span class="grow"><strong dir="auto">{&card.name}</strong>{place(card)}</span>
        </button>
    }
}

fn place(card: &ProjectCard) -> Html {
    html! {
        <span class="note facts">
            if !card.machines.is_empty() {
                <bdi>{format::list(&card.machines)}</bdi>
            }
            {ui::path(&card.path)}
        </span>
    }
}
