//! A project's Tasks tab.

use std::rc::Rc;

use hangar_api::tasks::{ProjectTask, TaskChange, TaskQuery, TaskState};
use yew::prelude::*;

use super::task_form::TaskForm;
use super::{agent_name, or_purged};
use crate::access::use_is_operator;
use crate::api::{self, use_paged};
use crate::commitments::case_button;
use crate::forgetting;
use crate::i18n::t;
use crate::navigation::use_parameters;
use crate::project::{Tab, TabProps, tab_address};
use crate::ui::{self, ActionButton, DialogButton, Filtered, Icon};

#[component]
pub fn Tasks(TabProps { project }: &TabProps) -> Html {
    let slug = project.slug.clone();
    let query = TaskQuery { closed: use_parameters().switch("closed"), ..TaskQuery::default() };
    let paged = use_paged(api::tasks(&TaskQuery { project: Some(slug.clone()), ..query.clone() }));
    let is_operator = use_is_operator();
    let is_closed = query.closed.is_some();
    let list = Filtered { path: tab_address(&slug, Tab::Tasks), query };
    let dialog = move |onclose| html! { <TaskForm project={slug.clone()} {onclose} /> };

    let tasks = ui::loaded(&paged.list, ui::skeleton("rows", 3), |list| match list.total {
        0 if is_closed => {
            ui::empty(Icon::List, t!("tasks-none-closed"), t!("tasks-empty-about"), html! {})
        }
        0 => ui::empty(Icon::List, t!("tasks-empty"), t!("tasks-empty-about"), html! {}),
        _ => html! {
            <div class="card">
                <ul class="entries memory-rows">{for list.items.iter().map(|task| row(task, is_operator))}</ul>
            </div>
        },
    });
    html! {
        <div class="stack memory">
            <div class="toolbar">
                <div class="chips">
                    {list.choice(t!("tasks-unfinished"), None, |query| &mut query.closed)}
                    {list.choice(t!("tasks-closed"), Some(true), |query| &mut query.closed)}
                </div>
                if is_operator {
                    <DialogButton class="button primary add-task" {dialog}>
                        {Icon::Plus.view()}{t!("task-add")}
                    </DialogButton>
                }
            </div>
            {tasks}
            {ui::load_more(&paged)}
        </div>
    }
}

pub fn standing(task: &ProjectTask) -> Html {
    let (tone, words) = match (task.state, task.holder.as_ref().map(agent_name)) {
        (TaskState::InProgress, Some(agent)) => (Some("warn"), t!("task-held", agent = agent)),
        (TaskState::Open | TaskState::InProgress, _) => (None, t!("task-open")),
        (TaskState::Done, Some(agent)) => (Some("good"), t!("task-done-by", agent = agent)),
        (TaskState::Done, None) => (Some("good"), t!("task-done")),
        (TaskState::Discarded, _) => (None, t!("task-discarded")),
    };
    ui::tag(tone, words)
}

fn row(task: &Rc<ProjectTask>, is_operator: bool) -> Html {
    let added = match &task.created_by {
        Some(agent) => t!("task-by-agent", agent = agent_name(agent)),
        None => t!("task-by-owner"),
    };
    html! {
        <li key={task.id.clone()}>
            <div class="grow">
                <p class="summary-line" dir="auto">{or_purged(&task.title)}</p>
                <div class="named">
                    {standing(task)}
                    <span class="facts note"><span>{added}</span><span>{ui::time(task.created_at)}</span></span>
                </div>
                for (heading, body) in [(t!("task-description"), &task.description), (t!("task-result"), &task.result)] {
                    if let Some(body) = body {
                        <details class="fold">
                            <summary>{heading}</summary>
                            <p class="written" dir="auto">{body}</p>
                        </details>
                    }
                }
            </div>
            <div class="actions">
                if is_operator {
                    {actions(task)}
                }
                {case_button(&task.id, t!("case-button"))}
                if is_operator {
                    {forgetting::item_button(&task.id, &task.title, false)}
                }
            </div>
        </li>
    }
}

fn actions(task: &Rc<ProjectTask>) -> Html {
    let button = |class: &'static str, name: String, state| {
        let wanted = TaskChange {
            revision: Some(task.revision),
            state: Some(state),
            ..TaskChange::default()
        };
        let change = ui::change((task.id.clone(), wanted), api::change_task);
        html! { <ActionButton class={classes!("button", "small", class)} {change}>{name}</ActionButton> }
    };
    let shown = task.clone();
    let dialog = move |onclose| html! { <TaskForm project={shown.project.slug.clone()} task={shown.clone()} {onclose} /> };
    html! {
        <>
            if matches!(task.state, TaskState::Done | TaskState::Discarded) {
                {button("reopen", t!("task-reopen"), TaskState::Open)}
            } else {
                if task.state == TaskState::InProgress {
                    {button("release", t!("task-release"), TaskState::Open)}
                }
                {button("finish", t!("task-finish"), TaskState::Done)}
                <DialogButton class="button small edit" {dialog}>{t!("memory-edit")}</DialogButton>
                {button("discard", t!("memory-discard"), TaskState::Discarded)}
            }
        </>
    }
}
