//! A project's page.

mod actions;
mod activity;
mod checkouts;
mod corrections;
mod dependencies;
pub mod describe;
pub mod description;
mod errands;
mod header;
pub mod health;
mod history;
pub mod labels;
mod origin;
mod overview;
mod repository;
mod runbook;
mod shipping;
mod stack;
mod storage;

use std::rc::Rc;

use gloo::utils::window;
use hangar_api::git::GitFacts;
use hangar_api::projects::Project;
use hangar_api::refusal::RefusalCode;
use strum::{Display, EnumString, VariantArray};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;
use yew_router::Routable;

pub use self::activity::{commits, short_id};
use self::corrections::Corrections;
use self::dependencies::Dependencies;
pub use self::overview::digest;
use crate::access::use_is_operator;
use crate::api::{self, Remote, use_remote};
use crate::apps::Videos;
use crate::i18n::t;
use crate::instructions::Instructions;
use crate::memory::{Journal, Memory, Tasks};
use crate::route::Route;
use crate::ui::{self, Icon, Title};
use crate::{curation, navigation};

/// The page's tabs, in order. A tab's name in snake case ends its address.
#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Tab {
    Overview,
    /// Links to its earlier name still lead to it.
    #[strum(to_string = "memory", serialize = "notes")]
    Memory,
    Tasks,
    Journal,
    Dependencies,
    Activity,
    Instructions,
    Disk,
    /// These two are for an operator only.
    Video,
    Corrections,
}

impl Tab {
    fn name(self) -> String {
        match self {
            Self::Overview => t!("tab-overview"),
            Self::Memory => t!("tab-memory"),
            Self::Tasks => t!("tab-tasks"),
            Self::Journal => t!("tab-journal"),
            Self::Dependencies => t!("tab-dependencies"),
            Self::Activity => t!("tab-activity"),
            Self::Instructions => t!("instructions-tab"),
            Self::Disk => t!("disk-title"),
            Self::Video => t!("video-title"),
            Self::Corrections => t!("tab-corrections"),
        }
    }

    fn view(self, project: &Rc<Project>, is_operator: bool) -> Html {
        match self {
            Self::Overview => overview::view(project, is_operator),
            Self::Memory => html! { <Memory key={project.slug.as_str()} {project} /> },
            Self::Tasks => html! { <Tasks key={project.slug.as_str()} {project} /> },
            Self::Journal => html! { <Journal key={project.slug.as_str()} {project} /> },
            Self::Dependencies => html! { <Dependencies key={project.slug.as_str()} {project} /> },
            Self::Activity => activity::view(project),
            Self::Instructions => html! { <Instructions key={project.slug.as_str()} {project} /> },
            Self::Disk => storage::view(project),
            Self::Video if is_operator => {
                html! { <Videos key={project.slug.as_str()} {project} /> }
            }
            Self::Corrections if is_operator => {
                html! { <Corrections key={project.slug.as_str()} {project} /> }
            }
            Self::Video | Self::Corrections => {
                ui::empty(Icon::Key, self.name(), t!("error-wrong-role"), Html::default())
            }
        }
    }

    fn address(self, project: &Project) -> String {
        tab_address(&project.slug, self)
    }
}

pub fn tab_address(slug: &str, tab: Tab) -> String {
    let slug = slug.to_owned();
    match tab {
        Tab::Overview => Route::Project { slug }.to_path(),
        tab => Route::ProjectTab { slug, tab }.to_path(),
    }
}

/// Each project's slug and name, by name, for a menu.
#[hook]
pub fn use_project_names() -> Vec<(String, String)> {
    let projects = use_remote(api::project_names());
    let projects = projects.ready().into_iter().flat_map(|list| &list.items);
    projects.map(|it| (it.slug.clone(), it.name.clone())).collect()
}

#[derive(Properties, PartialEq)]
pub struct TabProps {
    pub project: Rc<Project>,
}

#[derive(Properties, PartialEq)]
pub struct ProjectProps {
    pub slug: AttrValue,
    pub tab: Tab,
}

#[component]
pub fn ProjectScreen(ProjectProps { slug, tab }: &ProjectProps) -> Html {
    let project = use_remote(api::project(slug));
    let is_operator = use_is_operator();
    // The slug of a project that was merged away leads to the one that took it in.
    let successor = project.ready().filter(|project| project.slug != slug.as_str());
    use_effect_with((successor.cloned(), *tab), |(successor, tab)| {
        if let Some(successor) = successor {
            api::remember(successor);
            let query = window().location().search().unwrap_or_default();
            navigation::replace(&(tab.address(successor) + &query));
        }
    });
    if matches!(&project, Remote::Failed(error) if error.is(RefusalCode::NotFound)) {
        return ui::not_found(t!("not-found-project", slug = slug.as_str()));
    }
    let name = project.ready().map_or(slug.as_str(), |project| &project.name);
    let title = match tab {
        Tab::Overview => name.to_owned(),
        tab => format!("{} · {name}", tab.name()),
    };
    let page = ui::loaded(&project, ui::skeleton("page", 5), |project| {
        html! {
            <>
                {header::view(project, is_operator)}
                {curation::hidden_notice(project, is_operator)}
                <Tabs project={project.clone()} current={*tab} {is_operator} />
                {tab.view(project, is_operator)}
            </>
        }
    });
    html! { <><Title text={title} />{page}</> }
}

#[derive(Properties, PartialEq)]
struct TabsProps {
    project: Rc<Project>,
    current: Tab,
    is_operator: bool,
}

#[component]
fn Tabs(TabsProps { project, current, is_operator }: &TabsProps) -> Html {
    let (current, is_operator, row) = (*current, *is_operator, use_node_ref());
    // On a phone the row scrolls, and a link may lead to a tab beyond its edge.
    use_effect_with((row.clone(), current), |(row, _)| {
        if let Some(row) = row.cast::<Element>()
            && let Ok(Some(tab)) = row.query_selector("[aria-current]")
            && let Some(tab) = tab.dyn_ref::<HtmlElement>()
        {
            row.set_scroll_left(tab.offset_left() - (row.client_width() - tab.offset_width()) / 2);
        }
    });
    let offered = Tab::VARIANTS
        .iter()
        .filter(|tab| is_operator || !matches!(tab, Tab::Video | Tab::Corrections));
    html! {
        <nav ref={row} class="tabs" aria-label={t!("tabs-label")}>
            for tab in offered {
                {ui::view_link(tab.name(), tab.address(project), *tab == current)}
            }
        </nav>
    }
}

/// The repository of the live checkout.
fn live_git(project: &Project) -> Option<&GitFacts> {
    project.checkouts.first()?.git.as_ref()
}
