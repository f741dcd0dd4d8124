//! Git's `post-commit` hook in each of a project's checkouts.

use hangar_api::hooks::HookAction;
use hangar_api::jobs::{JobKind, Task};
use hangar_api::projects::ProjectCheckout;
use strum::VariantArray;
use yew::prelude::*;

use super::{commit_task_name, verb};
use crate::access::use_is_operator;
use crate::i18n::t;
use crate::jobs::{Obstacle, use_checkout_jobs};
use crate::project::TabProps;
use crate::shell::use_portfolio;
use crate::ui::{self, ActionButton, DialogButton, Icon};

#[component]
pub fn CommitHooks(TabProps { project }: &TabProps) -> Html {
    let jobs = use_checkout_jobs(JobKind::CommitHook);
    let portfolio = use_portfolio();
    let is_repository = |it: &&ProjectCheckout| it.git.is_some() && it.missing_since.is_none();
    let checkouts = Vec::from_iter(project.checkouts.iter().filter(is_repository));
    if !use_is_operator() || checkouts.is_empty() {
        return Html::default();
    }
    let button = |checkout: &ProjectCheckout, action: HookAction| {
        let (label, machine) = (commit_task_name(action), checkout.machine.clone());
        let class = classes!("button", "small", action.to_string());
        match portfolio.machine(&machine).and_then(|it| Obstacle::on(it, JobKind::CommitHook)) {
            Some(obstacle) => {
                let dialog = move |close| {
                    ui::sheet(commit_task_name(action), close, obstacle.view(&machine))
                };
                html! { <DialogButton {class} {label} {dialog}>{verb(action)}</DialogButton> }
            }
            None => {
                let change = jobs.send(checkout.id, Task::CommitHook { action });
                html! { <ActionButton {class} {label} {change}>{verb(action)}</ActionButton> }
            }
        }
    };
    let list = html! {
        <div class="card">
            <ul id="commit-hooks" class="entries">
                for checkout in checkouts {
                    <li key={checkout.id}>
                        {Icon::Folder.emblem()}
                        <div class="grow">
                            <p><strong><bdi>{&checkout.machine}</bdi></strong></p>
                            {ui::path(&checkout.path)}
                        </div>
                        <div class="actions">
                            {for HookAction::VARIANTS.iter().map(|action| button(checkout, *action))}
                        </div>
                        {jobs.view(checkout.id)}
                    </li>
                }
            </ul>
        </div>
    };
    ui::topic(t!("commit-hook-title"), t!("commit-hook-about"), Html::default(), list)
}
