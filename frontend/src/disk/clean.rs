//! Deleting regenerable folders, after a preview.

use std::collections::BTreeSet;
use std::rc::Rc;

use hangar_api::disk::{Ground, ProjectDisk};
use hangar_api::inquiries::Answer;
use hangar_api::jobs::{JobKind, Task};
use yew::prelude::*;

use super::checkout::folder;
use crate::i18n::{format, t};
use crate::jobs::{CheckoutJobs, Obstacle};
use crate::machines::is_online;
use crate::shell::use_portfolio;
use crate::ui::{self, Confirm, DialogButton, Icon};

pub fn button(answer: &Rc<Answer<ProjectDisk>>, cleans: &CheckoutJobs) -> Html {
    let (answer, cleans) = (answer.clone(), cleans.clone());
    let dialog = move |onclose| {
        html! { <Preview answer={answer.clone()} cleans={cleans.clone()} {onclose} /> }
    };
    html! {
        <DialogButton class="button small clean" {dialog}>{Icon::Bin.view()}{t!("clean")}</DialogButton>
    }
}

#[derive(Properties, PartialEq)]
struct PreviewProps {
    answer: Rc<Answer<ProjectDisk>>,
    cleans: CheckoutJobs,
    onclose: Callback<()>,
}

#[component]
fn Preview(PreviewProps { answer, cleans, onclose }: &PreviewProps) -> Html {
    let portfolio = use_portfolio();
    // As it was when this opened, so that a new measurement adds no folder unseen.
    let answer = use_state(|| answer.clone());
    let spared = use_state(BTreeSet::<String>::new);
    let Answer { checkout, found, .. } = &**answer;
    let machine = portfolio.machine(&checkout.machine);
    if let Some(obstacle) = machine.and_then(|machine| Obstacle::on(machine, JobKind::Clean)) {
        return ui::sheet(t!("clean"), onclose.clone(), obstacle.view(&checkout.machine));
    }
    let chosen = || found.regenerable.iter().filter(|folder| !spared.contains(&folder.id));
    let bytes = chosen().fold(0, |sum: u64, folder| sum.saturating_add(folder.bytes));
    let folders: Vec<_> = chosen().map(|folder| folder.id.clone()).collect();
    let toggle = |id: &String| {
        let (id, spared) = (id.clone(), spared.clone());
        move |_| {
            let mut next = (*spared).clone();
            if !next.remove(&id) {
                next.insert(id.clone());
            }
            spared.set(next);
        }
    };
    html! {
        <Confirm
            question={t!("clean-question", project = &checkout.name, machine = &checkout.machine)}
            verb={t!("clean-verb", size = format::bytes(bytes))}
            is_grave=true
            is_ready={!folders.is_empty()}
            change={cleans.send(checkout.id, Task::Clean { folders })}
            {onclose}
        >
            <p>{t!("clean-effect")}</p>
            {ui::path(&checkout.path)}
            <ul class="entries doomed">
                for one in &found.regenerable {
                    <li>
                        <label>
                            <input
                                type="checkbox"
                                checked={!spared.contains(&one.id)}
                                onchange={toggle(&one.id)}
                            />
                            {folder(one, &found.path)}
                        </label>
                    </li>
                }
            </ul>
            if chosen().any(|folder| folder.ground == Ground::Ignored) {
                {ui::warning(t!("clean-caution"))}
            }
            if machine.is_some_and(|machine| !is_online(machine)) {
                {ui::note(t!("clean-will-wait", machine = &checkout.machine))}
            }
        </Confirm>
    }
}
