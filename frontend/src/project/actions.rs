//! What an operator can do to a project.

use hangar_api::jobs::{Opener, Task};
use yew::prelude::*;
use yew_router::Routable;

use super::describe::Describe;
use super::errands::{self, use_errands};
use super::{TabProps, storage};
use crate::curation::{self, Merge};
use crate::i18n::t;
use crate::jobs::task_name;
use crate::navigation::with_query;
use crate::route::Route;
use crate::shell::use_portfolio;
use crate::ui::{self, ActionButton, Icon};

/// The dialog that is open.
#[derive(Clone, PartialEq)]
enum Step {
    Menu,
    ChooseCheckout(Task),
    Describe,
    Merge,
    Exclude,
}

#[component]
pub fn Actions(TabProps { project }: &TabProps) -> Html {
    let step = use_state_eq(|| None::<Step>);
    let show = use_callback(step.setter(), |next, step| step.set(next));
    let close = show.reform(|()| None);
    let portfolio = use_portfolio();
    let errands = use_errands(&project.slug);
    let send = {
        let (send, close) = (errands.send.clone(), close.clone());
        Callback::from(move |order| {
            close.emit(());
            send.emit(order);
        })
    };
    let ask = |task: Task| match errands::obvious_checkouts(project, &task, &portfolio) {
        Some(checkouts) => send.reform(move |_: MouseEvent| (task.clone(), checkouts.clone())),
        None => show.reform(move |_| Some(Step::ChooseCheckout(task.clone()))),
    };
    let menu = || {
        let open = |with, icon, about| {
            let task = Task::Open { with };
            item(&with.to_string(), icon, task_name(&task), about, ask(task))
        };
        let link = |route: Route, icon, name, about| {
            let href = with_query(&route.to_path(), &storage::scope(project));
            html! { <a {href}>{caption(icon, name, about)}</a> }
        };
        let hide = {
            let (hide, close) = (curation::set_hidden(&project.slug, true), close.clone());
            ui::change(close, move |close| {
                let request = hide.emit(());
                async move { request.await.inspect(|()| close.emit(())) }
            })
        };
        let (merge, exclude) =
            (show.reform(|_| Some(Step::Merge)), show.reform(|_| Some(Step::Exclude)));
        html! {
            <div class="choices">
                {open(Opener::Folder, Icon::Folder, t!("open-folder-about"))}
                {open(Opener::Terminal, Icon::Terminal, t!("open-terminal-about"))}
                {link(Route::Search, Icon::Code, t!("project-search"), t!("project-search-about"))}
                {link(Route::Secrets, Icon::Key, t!("secrets-title"), t!("project-secrets-about"))}
                {link(Route::Handoff, Icon::Swap, t!("task-handoff"), t!("project-handoff-about"))}
                {item("describe", Icon::Spark, t!("task-describe"), t!("describe-about"), show.reform(|_| Some(Step::Describe)))}
                {item("merge", Icon::Merge, t!("merge"), t!("merge-about"), merge)}
                if !project.hidden {
                    <ActionButton class="hide" change={hide}>
                        {caption(Icon::Hidden, t!("hide"), t!("hide-effect"))}
                    </ActionButton>
                }
                {item("exclude", Icon::Ban, t!("exclude"), t!("exclude-about"), exclude)}
            </div>
        }
    };
    // Keyed, so that each dialog opens afresh and takes the focus.
    let dialog = step.as_ref().map(|step| match step {
        Step::Menu => ("menu", ui::sheet(project.name.clone(), close.clone(), menu())),
        Step::ChooseCheckout(task) => {
            let choices = errands::choices(project, task, &portfolio, &send);
            ("checkout", ui::sheet(task_name(task), close.clone(), choices))
        }
        Step::Describe => ("describe", html! { <Describe {project} onclose={&close} /> }),
        Step::Merge => ("merge", html! { <Merge {project} onclose={&close} /> }),
        Step::Exclude => ("exclude", curation::confirm_exclusion(project, close.clone())),
    });
    let editor = Task::Open { with: Opener::Editor };
    html! {
        <>
            <div class="project-actions" role="group" aria-label={t!("actions")}>
                <button type="button" id="open-editor" class="button primary" onclick={ask(editor)}>
                    {t!("open-editor")}
                </button>
                <button type="button" id="rescan" class="button" onclick={ask(Task::Rescan)}>
                    {Icon::Refresh.view()}<span>{t!("rescan")}</span>
                </button>
                <ActionButton
                    class="button square star"
                    label={t!("favourite")}
                    is_pressed={project.favourite}
                    change={curation::set_favourite(&project.slug, !project.favourite)}
                >
                    {Icon::Star.view()}
                </ActionButton>
                <button
                    type="button"
                    id="more-actions"
                    class="button square"
                    aria-label={t!("actions-more")}
                    title={t!("actions-more")}
                    aria-haspopup="dialog"
                    onclick={show.reform(|_| Some(Step::Menu))}
                >
                    {Icon::Dots.view()}
                </button>
            </div>
            <div class="errands" role="status">{errands.view}</div>
            if let Some((key, dialog)) = dialog {
                <key={key}>{dialog}</>
            }
        </>
    }
}

fn item(
    class: &str,
    icon: Icon,
    name: String,
    about: String,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! {
        <button type="button" class={class.to_owned()} {onclick}>{caption(icon, name, about)}</button>
    }
}

fn caption(icon: Icon, name: String, about: String) -> Html {
    html! {
        <>
            {icon.emblem()}
            <span class="grow"><strong>{name}</strong><span class="note">{about}</span></span>
        </>
    }
}
