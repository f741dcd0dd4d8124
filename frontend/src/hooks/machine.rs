//! One machine's table of agents, with the buttons that install and remove their hooks.

use std::collections::BTreeSet;

use hangar_api::deliveries::AgentStanding;
use hangar_api::hooks::{HookAction, HookState};
use hangar_api::jobs::{Job, JobKind, NewJob, Task};
use hangar_api::machines::Machine;
use hangar_api::programs::AgentProgram;
use yew::prelude::*;

use super::{standing, task_name, verb};
use crate::access::use_is_operator;
use crate::api::{self, use_action};
use crate::i18n::t;
use crate::jobs::{Followed, Obstacle};
use crate::machines::Absence;
use crate::ui::{self, DialogButton, Icon};

#[derive(Properties, PartialEq)]
pub struct MachineHooksProps {
    pub machine: Machine,
    pub agents: Vec<AgentStanding>,
    /// Those whose history may be read in no project.
    pub unread: BTreeSet<AgentProgram>,
}

#[component]
pub fn MachineHooks(MachineHooksProps { machine, agents, unread }: &MachineHooksProps) -> Html {
    let is_operator = use_is_operator();
    let create = use_action::<Job>();
    let button = |action: HookAction, agent: Option<AgentProgram>| {
        let label = task_name(action, agent);
        let caption = if agent.is_some() { verb(action) } else { label.clone() };
        let class = classes!("button", "small", action.to_string());
        let name = machine.name.clone();
        if let Some(obstacle) = Obstacle::on(machine, JobKind::Hooks) {
            let title = label.clone();
            let dialog = move |onclose| ui::sheet(title.clone(), onclose, obstacle.view(&name));
            return html! { <DialogButton {class} {label} {dialog}>{caption}</DialogButton> };
        }
        let job =
            NewJob { task: Task::Hooks { action, agent }, machine: Some(name), checkout: None };
        let create = create.clone();
        let onclick = move |_| create.run(api::create_job(job.clone()));
        html! { <button type="button" {class} aria-label={label} {onclick}>{caption}</button> }
    };
    let rows = agents.iter().map(|it| {
        let buttons = actions(it).iter().map(|action| button(*action, Some(it.agent)));
        standing::row(it, unread.contains(&it.agent), is_operator.then(|| buttons.collect()))
    });
    let wants_hooks =
        agents.is_empty() || agents.iter().any(|it| actions(it).contains(&HookAction::Install));
    let dismiss = {
        let create = create.clone();
        Callback::from(move |_| create.reset())
    };
    html! {
        <section class="card machine-hooks">
            <header class="identity">
                {Icon::Machine.emblem()}
                <div class="grow named">
                    <h3><bdi>{&machine.name}</bdi></h3>
                    <span class="note"><Absence machine={machine.name.clone()} /></span>
                </div>
                if is_operator && wants_hooks {
                    {button(HookAction::Install, None)}
                }
            </header>
            if agents.is_empty() {
                {ui::blank(t!("hooks-no-agent"))}
            } else {
                <table class="verified">{standing::head(is_operator)}{for rows}</table>
            }
            <div class="sent" role="status">
                {ui::inline_error(create.error())}
                if let Some(job) = create.outcome() {
                    <Followed {job} {dismiss} />
                }
            </div>
        </section>
    }
}

/// Those that could change something.
fn actions(standing: &AgentStanding) -> &'static [HookAction] {
    match standing.hooks.as_ref().map(|hooks| hooks.state) {
        Some(HookState::NotInstalled | HookState::Blocked) => &[HookAction::Install],
        Some(HookState::Installed | HookState::AwaitingTrust | HookState::Disabled) => {
            &[HookAction::Remove]
        }
        Some(HookState::Broken | HookState::Other) | None => {
            &[HookAction::Install, HookAction::Remove]
        }
    }
}
