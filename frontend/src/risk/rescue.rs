//! Saving a checkout's unbacked work to a file on its machine.

use hangar_api::jobs::{JobKind, Task};
use hangar_api::risk::{Risk, RiskKind};
use yew::prelude::*;

use crate::access::use_is_operator;
use crate::i18n::t;
use crate::jobs::{CheckoutJobs, Obstacle};
use crate::shell::use_portfolio;
use crate::ui::{self, ActionButton, DialogButton, Icon};

/// Being behind a remote loses nothing.
pub fn is_unbacked(risks: &[Risk]) -> bool {
    risks.iter().any(|risk| risk.kind != RiskKind::Behind)
}

#[derive(Properties, PartialEq)]
pub struct RescueProps {
    pub checkout: i64,
    pub machine: String,
    pub rescues: CheckoutJobs,
}

#[component]
pub fn Rescue(RescueProps { checkout, machine, rescues }: &RescueProps) -> Html {
    let portfolio = use_portfolio();
    if !use_is_operator() {
        return Html::default();
    }
    let caption = html! { <>{Icon::Package.view()}{t!("rescue")}</> };
    let class = classes!("button", "small", "rescue");
    let button = match portfolio.machine(machine).and_then(|it| Obstacle::on(it, JobKind::Rescue)) {
        Some(obstacle) => {
            let machine = machine.clone();
            let dialog = move |close| ui::sheet(t!("rescue"), close, obstacle.view(&machine));
            html! { <DialogButton {class} {dialog}>{caption}</DialogButton> }
        }
        None => {
            let change = rescues.send(*checkout, Task::Rescue);
            html! { <ActionButton {class} {change}>{caption}</ActionButton> }
        }
    };
    html! {
        <>
            <div class="rescue-offer">
                {button}{ui::note(t!("rescue-about", machine = machine))}
            </div>
            {rescues.view(*checkout)}
        </>
    }
}
