//! The Hidden screen.

use hangar_api::curation::Exclusion;
use hangar_api::projects::{ProjectCard, ProjectQuery, ProjectSort};
use yew::prelude::*;

use super::set_hidden;
use crate::access::use_is_operator;
use crate::api::{self, use_paged, use_remote};
use crate::i18n::{format, t};
use crate::route::project_address;
use crate::ui::{self, ActionButton, Avatar, Icon};

#[component]
pub fn HiddenScreen() -> Html {
    let is_operator = use_is_operator();
    let projects = use_paged(api::projects(&ProjectQuery {
        hidden: Some(true),
        copies: Some(true),
        sort: Some(ProjectSort::Name),
        ..ProjectQuery::default()
    }));
    let exclusions = use_remote(api::exclusions());
    let hidden = ui::loaded(&projects.list, ui::skeleton("rows", 2), |list| {
        let rows = list.items.iter().map(|card| hidden(card, is_operator));
        html! { <>{entries("hidden", rows, t!("hidden-none"))}{ui::load_more(&projects)}</> }
    });
    let excluded = ui::loaded(&exclusions, ui::skeleton("rows", 2), |list| {
        let rows = list.items.iter().map(|exclusion| excluded(exclusion, is_operator));
        entries("excluded", rows, t!("excluded-none"))
    });
    html! {
        <>
            {ui::heading(t!("hidden-title"), t!("hidden-about"))}
            {ui::section(t!("hidden-projects"), t!("hide-effect"), hidden)}
            {ui::section(t!("excluded-projects"), t!("excluded-about"), excluded)}
        </>
    }
}

fn entries(id: &'static str, rows: impl ExactSizeIterator<Item = Html>, none: String) -> Html {
    if rows.len() == 0 {
        return ui::blank(none);
    }
    html! { <ul {id} class="entries">{for rows}</ul> }
}

fn hidden(card: &ProjectCard, is_operator: bool) -> Html {
    html! {
        <li key={card.slug.as_str()}>
            <Avatar name={card.name.clone()} image={card.icon.clone()} />
            <div class="grow">
                <a class="link" href={project_address(&card.slug)}>
                    <strong><bdi>{&card.name}</bdi></strong>
                </a>
                <p class="note facts">
                    if let Some(machine) = card.machines.first() {
                        <bdi>{machine}</bdi>
                    }
                    {ui::path(&card.path)}
                </p>
            </div>
            if is_operator {
                <ActionButton
                    class="button small"
                    label={t!("restore-named", name = &card.name)}
                    change={set_hidden(&card.slug, false)}
                >
                    {t!("restore")}
                </ActionButton>
            }
        </li>
    }
}

fn excluded(exclusion: &Exclusion, is_operator: bool) -> Html {
    html! {
        <li key={exclusion.slug.as_str()}>
            {Icon::Ban.emblem()}
            <div class="grow">
                <p class="named">
                    <strong><bdi>{&exclusion.name}</bdi></strong>
                    <span class="note">
                        {t!("excluded-on", date = format::date(exclusion.excluded_at))}
                    </span>
                </p>
                for place in &exclusion.checkouts {
                    <p class="note facts"><bdi>{&place.machine}</bdi>{ui::path(&place.path)}</p>
                }
            </div>
            if is_operator {
                <ActionButton
                    class="button small"
                    label={t!("readmit-named", name = &exclusion.name)}
                    change={ui::change(exclusion.slug.clone(), api::readmit)}
                >
                    {t!("readmit")}
                </ActionButton>
            }
        </li>
    }
}
