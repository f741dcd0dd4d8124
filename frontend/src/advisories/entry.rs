//! One advisory, and the upgrade that answers it.

use std::rc::Rc;

use hangar_api::advisories::{Advisory, ProjectRef};
use yew::prelude::*;

use super::dismiss::{Dismiss, Manner};
use super::severity;
use crate::access::use_is_operator;
use crate::i18n::{format, t};
use crate::ui::{DialogButton, Icon};

/// Such as "Upgrade to 4.17.21 clears 3 of 4".
pub fn upgrade(upgrade: Option<&str>, advisories: &[Advisory]) -> Html {
    let cleared = advisories.iter().filter(|advisory| advisory.cleared_by_upgrade).count();
    match upgrade.filter(|_| cleared > 0) {
        Some(version) => html! {
            <span class="upgrade good">
                {Icon::Upgrade.view()}
                {t!("upgrade-clears", version = version, count = cleared, total = advisories.len())}
            </span>
        },
        None => html! { <span class="upgrade blank">{t!("upgrade-none")}</span> },
    }
}

/// What it is, in the database's words.
pub fn headline(advisory: &Advisory) -> Html {
    html! {
        <p class="advisory-name">
            {severity::tag(advisory.severity, advisory.score)}{" "}
            if advisory.summary.is_empty() {
                <span class="unknown">{t!("advisory-no-summary")}</span>
            } else {
                <bdi lang="en">{&advisory.summary}</bdi>
            }
        </p>
    }
}

pub fn link(advisory: &Advisory) -> Html {
    let href = advisory.url.starts_with("https://").then(|| advisory.url.clone());
    html! {
        <span>
            <a class="link osv" {href} target="_blank" rel="noopener noreferrer">
                {&advisory.id}{Icon::External.view()}
            </a>
        </span>
    }
}

#[derive(Properties, PartialEq)]
pub struct EntryProps {
    pub advisory: Advisory,
    /// Those that have it.
    pub projects: Rc<[ProjectRef]>,
    /// The project that the screen is about, if it is about one.
    pub project: Option<String>,
}

#[component]
pub fn Entry(EntryProps { advisory, projects, project }: &EntryProps) -> Html {
    let is_operator = use_is_operator();
    let button = |manner: Manner, class: &'static str, icon: Icon| {
        let label = format!("{} {}", manner.verb(), advisory.id);
        let (advisory, projects, project) = (advisory.clone(), projects.clone(), project.clone());
        let dialog = move |onclose| {
            html! {
                <Dismiss
                    advisory={advisory.clone()}
                    projects={projects.clone()}
                    project={project.clone()}
                    {manner}
                    {onclose}
                />
            }
        };
        html! {
            <DialogButton class={classes!("button", "small", "ghost", class)} {label} {dialog}>
                {icon.view()}{manner.verb()}
            </DialogButton>
        }
    };
    html! {
        <li class="advisory">
            <div class="grow">
                {headline(advisory)}
                <p class="note facts">
                    {link(advisory)}
                    for alias in &advisory.aliases {
                        <span>{alias}</span>
                    }
                    if let Some(at) = advisory.published_at {
                        <span>{format::date(at)}</span>
                    }
                    if let Some(version) = &advisory.fixed {
                        <span class="fix">{t!("advisory-fixed", version = version)}</span>
                    } else {
                        <span class="fix warn">{t!("advisory-unfixed")}</span>
                    }
                </p>
            </div>
            if is_operator {
                <div class="actions">
                    {button(Manner::Snooze, "snooze", Icon::Clock)}
                    {button(Manner::Dismiss, "dismiss", Icon::Hidden)}
                </div>
            }
        </li>
    }
}
