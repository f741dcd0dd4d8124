//! A project's Memory tab, and the views that it holds.

use strum::{Display, EnumString, VariantArray};
use yew::prelude::*;

use super::decisions::Decisions;
use super::notes::Notes;
use super::preview::Preview;
use crate::commitments::Commitments;
use crate::consent::ProjectConsent;
use crate::deliveries::Deliveries;
use crate::hooks::{CommitHooks, Hooks};
use crate::i18n::t;
use crate::incidents::Incidents;
use crate::navigation::{use_parameters, with_query};
use crate::project::{Tab, TabProps, tab_address};
use crate::sessions::Sessions;
use crate::storage::ProjectStorage;
use crate::ui;

/// In order. A view's name in snake case is the `view` of its address.
#[derive(Debug, Clone, Copy, Default, PartialEq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum View {
    #[default]
    Notes,
    Decisions,
    Commitments,
    Incidents,
    Preview,
    Deliveries,
    Sessions,
    Storage,
    Setup,
}

impl View {
    fn name(self) -> String {
        match self {
            Self::Notes => t!("view-notes"),
            Self::Decisions => t!("view-decisions"),
            Self::Commitments => t!("view-commitments"),
            Self::Incidents => t!("incidents-title"),
            Self::Preview => t!("view-preview"),
            Self::Deliveries => t!("view-deliveries"),
            Self::Sessions => t!("view-sessions"),
            Self::Storage => t!("view-storage"),
            Self::Setup => t!("view-setup"),
        }
    }

    pub fn address(self, slug: &str) -> String {
        let view = (self != Self::default()).then(|| self.to_string());
        with_query(&tab_address(slug, Tab::Memory), &[("view", view)])
    }

    /// The next step of an empty list.
    pub fn button(self, slug: &str, name: String) -> Html {
        html! { <a class="button" href={self.address(slug)}>{name}</a> }
    }
}

#[component]
pub fn Memory(TabProps { project }: &TabProps) -> Html {
    let current: View = use_parameters().get("view").unwrap_or_default();
    let links = (View::VARIANTS.iter())
        .map(|view| ui::view_link(view.name(), view.address(&project.slug), *view == current));
    let content = match current {
        View::Notes => html! { <Notes {project} /> },
        View::Decisions => html! { <Decisions {project} /> },
        View::Commitments => html! { <Commitments {project} /> },
        View::Incidents => html! { <Incidents {project} /> },
        View::Preview => html! { <Preview {project} /> },
        View::Deliveries => html! { <Deliveries {project} /> },
        View::Sessions => html! { <Sessions {project} /> },
        View::Storage => html! { <ProjectStorage {project} /> },
        View::Setup => html! {
            <><Hooks /><ProjectConsent {project} /><CommitHooks {project} /></>
        },
    };
    html! {
        <div class="stack memory">
            <nav class="segmented views" aria-label={t!("views-label")}>{for links}</nav>
            {content}
        </div>
    }
}
