//! What an operator can do to a machine.

use hangar_api::jobs::{Job, JobKind, NewJob, Task};
use hangar_api::machines::Machine;
use yew::prelude::*;

use super::join::Join;
use crate::api::{self, use_action};
use crate::i18n::t;
use crate::jobs::{Followed, Obstacle};
use crate::ui::{self, Confirm, DialogButton, Icon};

pub fn add() -> Html {
    let dialog = |onclose: Callback<()>| {
        ui::sheet(t!("machine-add"), onclose.clone(), html! { <Join {onclose} /> })
    };
    html! {
        <DialogButton class="button primary add-machine" {dialog}>
            {Icon::Plus.view()}{t!("machine-add")}
        </DialogButton>
    }
}

#[derive(Properties, PartialEq)]
pub struct RescanProps {
    pub machine: Machine,
}

/// The button, and how the rescan that it asked for is going.
#[component]
pub fn Rescan(RescanProps { machine }: &RescanProps) -> Html {
    let create = use_action::<Job>();
    let name = machine.name.clone();
    let content = html! { <>{Icon::Refresh.view()}{t!("rescan")}</> };
    if let Some(obstacle) = Obstacle::on(machine, JobKind::Rescan) {
        let dialog = move |onclose| ui::sheet(t!("rescan"), onclose, obstacle.view(&name));
        return html! { <DialogButton class="button small rescan" {dialog}>{content}</DialogButton> };
    }
    let job = NewJob { task: Task::Rescan, machine: Some(name), checkout: None };
    let onclick = {
        let create = create.clone();
        move |_| create.run(api::create_job(job.clone()))
    };
    let dismiss = {
        let create = create.clone();
        Callback::from(move |_| create.reset())
    };
    html! {
        <>
            <button type="button" class="button small rescan" {onclick}>{content}</button>
            <div class="errand" role="status">
                {ui::inline_error(create.error())}
                if let Some(job) = create.outcome() {
                    <Followed {job} {dismiss} />
                }
            </div>
        </>
    }
}

pub fn reconnect(machine: &Machine) -> Html {
    let name = machine.name.clone();
    let dialog = move |onclose: Callback<()>| {
        let title = t!("machine-reconnect-named", machine = &name);
        ui::sheet(title, onclose.clone(), html! { <Join machine={name.clone()} {onclose} /> })
    };
    html! {
        <DialogButton class="button small reconnect" {dialog}>{t!("machine-reconnect")}</DialogButton>
    }
}

pub fn retire(machine: &Machine) -> Html {
    let (name, unbacked) = (machine.name.clone(), machine.unbacked);
    let dialog = move |onclose: Callback<()>| {
        let question = t!("retire-question", machine = &name);
        let change = ui::change(name.clone(), api::retire_machine);
        html! {
            <Confirm {question} verb={t!("retire")} is_grave=true {change} {onclose}>
                <p>{t!("retire-effect")}</p>
                if unbacked > 0 {
                    {ui::warning(t!("retire-unbacked", count = unbacked))}
                } else {
                    <p class="callout">{t!("retire-no-unbacked")}</p>
                }
            </Confirm>
        }
    };
    html! { <DialogButton class="button small retire" {dialog}>{t!("retire")}</DialogButton> }
}
