//! What the screens that ask every machine share: Search, Secrets, Disk and Assets.

mod status;

use std::collections::BTreeSet;
use std::rc::Rc;

use hangar_api::inquiries::{Answer, CheckoutRef, NewInquiry, TotalsQuery};
use hangar_api::jobs::Task;
use hangar_api::scan::Problem;
use hangar_api::skipped::{SkipReason, Skipped};
use yew::prelude::*;

pub use self::status::{Status, offline, unanswered};
use crate::api::{Asked, Inquirer};
use crate::i18n::{format, t};
use crate::machines::{self, Absence};
use crate::navigation::{self, use_parameters};
use crate::problems;
use crate::project::use_project_names;
use crate::route::project_address;
use crate::shell::use_portfolio;
use crate::ui::{self, Avatar, Icon};

/// The project and the machine that a screen is narrowed to.
pub type Scope = TotalsQuery;

#[hook]
pub fn use_scope() -> Scope {
    let parameters = use_parameters();
    Scope { project: parameters.get("project"), machine: parameters.get("machine") }
}

#[derive(Properties, PartialEq)]
pub struct FiltersProps {
    pub scope: Scope,
    /// The address of the screen with another scope.
    pub address: Callback<Scope, String>,
}

/// Items of a `<div class="chips">`.
#[component]
pub fn Filters(FiltersProps { scope, address }: &FiltersProps) -> Html {
    let portfolio = use_portfolio();
    let choose = |change: fn(&mut Scope, Option<String>)| {
        let (scope, address) = (scope.clone(), address.clone());
        Callback::from(move |value| {
            let mut scope = scope.clone();
            change(&mut scope, value);
            navigation::go(&address.emit(scope));
        })
    };
    html! {
        <>
            <ProjectFilter chosen={scope.project.clone()} onchange={choose(|scope, slug| scope.project = slug)} />
            {machines::filter(
                portfolio.machine_list(),
                scope.machine.as_deref(),
                choose(|scope, name| scope.machine = name),
            )}
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct ProjectFilterProps {
    /// A slug.
    pub chosen: Option<String>,
    pub onchange: Callback<Option<String>>,
}

#[component]
pub fn ProjectFilter(ProjectFilterProps { chosen, onchange }: &ProjectFilterProps) -> Html {
    let names = use_project_names();
    ui::chip_menu(
        t!("filter-project"),
        t!("filter-any-project"),
        names,
        chosen.as_deref(),
        onchange.clone(),
    )
}

pub fn wanted(task: Task, scope: &Scope) -> NewInquiry {
    NewInquiry {
        task,
        search: None,
        project: scope.project.clone(),
        machine: scope.machine.clone(),
    }
}

/// The button that puts `task` to the machines in `scope`.
pub fn button(id: &'static str, name: String, task: Task, scope: &Scope, by: &Inquirer) -> Html {
    let running = by.asked.as_ref().filter(|asked| asked.is_running());
    let is_busy = running.is_some_and(|Asked { wanted, .. }| wanted.task == task);
    let wanted = wanted(task, scope);
    let onclick = running.is_none().then(|| by.ask.reform(move |_| Some(wanted.clone())));
    html! {
        <button
            type="button"
            {id}
            class="button"
            aria-busy={is_busy.to_string()}
            aria-disabled={(running.is_some() && !is_busy).then_some("true")}
            {onclick}
        >
            {Icon::Refresh.view()}{name}
        </button>
    }
}

/// The head of a checkout's card. `age` tells how old its answer is, and `aside` ends the line.
pub fn heading(checkout: &CheckoutRef, age: Option<String>, aside: Html) -> Html {
    html! {
        <header class="identity">
            <Avatar name={checkout.name.clone()} image={checkout.icon.clone()} />
            <div class="grow">
                <h2><a href={project_address(&checkout.slug)}><bdi>{&checkout.name}</bdi></a></h2>
                <p class="note facts">
                    <span>{Icon::Machine.view()}<bdi>{&checkout.machine}</bdi></span>
                    {ui::path(&checkout.path)}
                    if let Some(age) = age {
                        <span>{age}</span>
                    }
                    <Absence machine={checkout.machine.clone()} />
                </p>
            </div>
            {aside}
        </header>
    }
}

/// A line of a `<dl class="totals">`. Without a value, nothing has been looked at.
pub fn total(name: String, value: Option<String>) -> Html {
    ui::fact(name, value.map_or_else(ui::unknown, Html::from))
}

/// What could not be read, folded away under a warning.
pub fn unread(problems: &[Problem]) -> Html {
    html! {
        if !problems.is_empty() {
            <details class="notice">
                <summary>{Icon::Warning.view()}{t!("answer-partial")}</summary>
                <div>{problems::list(problems)}</div>
            </details>
        }
    }
}

/// Such as "Skipped: binary (12), lockfile (2)".
pub fn skipped(counts: &[Skipped]) -> Html {
    let reasons: Vec<_> = (counts.iter())
        .map(|Skipped { reason, count }| {
            format!("{} ({})", reason_name(*reason), format::number(*count))
        })
        .collect();
    html! {
        if !reasons.is_empty() {
            <span class="skipped">{t!("skipped", reasons = reasons.join(", "))}</span>
        }
    }
}

fn reason_name(reason: SkipReason) -> String {
    match reason {
        SkipReason::Binary => t!("skip-binary"),
        SkipReason::TooLarge => t!("skip-too-large"),
        SkipReason::LongLine => t!("skip-long-line"),
        SkipReason::Vendored => t!("skip-vendored"),
        SkipReason::Lockfile => t!("skip-lockfile"),
        SkipReason::Link => t!("skip-link"),
        SkipReason::Unreadable => t!("skip-unreadable"),
        SkipReason::Placeholder => t!("skip-placeholder"),
        SkipReason::NotFetched => t!("skip-not-fetched"),
        SkipReason::PlatformOwned => t!("skip-platform-owned"),
        SkipReason::OverBudget => t!("skip-over-budget"),
        SkipReason::Other => t!("skip-other"),
    }
}

/// What a viewer gets in place of a screen that shows code or where keys are.
pub fn for_operators(title: String) -> Html {
    html! {
        <>
            <ui::Title text={title.clone()} />
            <header class="heading"><h1>{title}</h1></header>
            {ui::empty(Icon::Key, t!("operators-only"), t!("error-wrong-role"), Html::default())}
        </>
    }
}

/// The heading of a screen or, on a project's page, of the section that shows the same.
pub fn title(is_screen: bool, name: String, about: String, button: Option<Html>) -> Html {
    html! {
        <header class={classes!("heading", "with-actions", (!is_screen).then_some("minor"))}>
            <@{if is_screen { "h1" } else { "h2" }}>{name}</@>
            <p>{about}</p>
            if let Some(button) = button {
                <div class="actions">{button}</div>
            }
        </header>
    }
}

/// One answer for each checkout: one that changed between two pages may be on both.
pub fn distinct<T>(answers: &[Rc<Answer<T>>]) -> impl Iterator<Item = &Rc<Answer<T>>> {
    let mut seen = BTreeSet::new();
    answers.iter().filter(move |answer| seen.insert(answer.checkout.id))
}
