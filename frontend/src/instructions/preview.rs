//! Changing instruction files, after a look at what would change.

use hangar_api::inquiries::CheckoutRef;
use hangar_api::instructions::{BlockState, FileChange, InstructionAction, Plan};
use hangar_api::jobs::{JobKind, Task};
use yew::prelude::*;

use super::{Checked, cards};
use crate::i18n::{format, t};
use crate::jobs::{CheckoutJobs, Obstacle};
use crate::machines::is_online;
use crate::shell::use_portfolio;
use crate::ui::{self, Confirm, DialogButton, Icon};

pub fn action_name(action: InstructionAction) -> String {
    match action {
        InstructionAction::Fix => t!("instructions-fix"),
        InstructionAction::Init => t!("instructions-init"),
        InstructionAction::Sync => t!("instructions-sync"),
    }
}

pub fn written(done: &Plan) -> String {
    t!("instructions-written", files = format::list(done.changes.iter().map(|it| &it.file)))
}

pub fn buttons(answer: &Checked, edits: &CheckoutJobs) -> Html {
    let has_block =
        answer.found.files.iter().any(|it| it.block.is_some_and(|it| it != BlockState::Absent));
    // With a block, all that `init` could add to `sync` is a CLAUDE.md.
    let is_offered = |plan: &&Plan| {
        plan.action != InstructionAction::Init
            || !has_block
            || plan.changes.iter().any(|it| it.is_created)
    };
    let button = |plan: &Plan| {
        let (icon, class) = match plan.action {
            InstructionAction::Fix => (Icon::Check, "fix"),
            InstructionAction::Init => (Icon::Plus, "init"),
            InstructionAction::Sync => (Icon::Refresh, "sync"),
        };
        let name = action_name(plan.action);
        let (plan, checkout, edits) = (plan.clone(), answer.checkout.clone(), edits.clone());
        let dialog = move |onclose| {
            html! { <Preview plan={plan.clone()} checkout={checkout.clone()} edits={edits.clone()} {onclose} /> }
        };
        html! {
            <DialogButton key={class} class={classes!("button", "small", class)} {dialog}>
                {icon.view()}{name}
            </DialogButton>
        }
    };
    html! { <div class="plans">{for answer.found.plans.iter().filter(is_offered).map(button)}</div> }
}

#[derive(Properties, PartialEq)]
struct PreviewProps {
    plan: Plan,
    checkout: CheckoutRef,
    edits: CheckoutJobs,
    onclose: Callback<()>,
}

#[component]
fn Preview(PreviewProps { plan, checkout, edits, onclose }: &PreviewProps) -> Html {
    let portfolio = use_portfolio();
    // As it was when this opened, so that what is agreed to is what was read.
    let plan = use_state(|| plan.clone());
    let (name, machine) = (action_name(plan.action), portfolio.machine(&checkout.machine));
    if let Some(obstacle) = &plan.obstacle {
        let body = html! {
            <>
                <p>{t!("instructions-refused")}</p>
                <p class="detail" lang="en">{format!("{}. {}.", obstacle.error, obstacle.hint)}</p>
            </>
        };
        return ui::sheet(name, onclose.clone(), body);
    }
    let obstacle = machine.and_then(|machine| {
        Obstacle::on(machine, JobKind::EditInstructions)
            .or((!is_online(machine)).then_some(Obstacle::Offline))
    });
    let task = Task::EditInstructions { action: plan.action, plan: plan.id.clone() };
    html! {
        <Confirm
            question={name}
            verb={t!("instructions-write", machine = &checkout.machine)}
            is_ready={obstacle.is_none()}
            change={edits.send(checkout.id, task)}
            {onclose}
        >
            <p>{t!("instructions-effect")}</p>
            <div class="planned" role="region" aria-label={t!("instructions-preview")} tabindex="0">
                {for plan.changes.iter().map(change)}
            </div>
            {obstacle.map(|obstacle| obstacle.view(&checkout.machine))}
        </Confirm>
    }
}

fn change(change: &FileChange) -> Html {
    html! {
        <section>
            <h3 class="named">
                {ui::path(&change.file)}
                if change.is_created {
                    {ui::tag(Some("good"), t!("instructions-new-file"))}
                }
            </h3>
            for one in &change.replacements {
                <div class="replaced">
                    <span class="note">{t!("instructions-line", line = one.line)}</span>
                    {cards::replacement(&one.from, Some(&one.to))}
                </div>
            }
            for line in &change.lines {
                <@{if line.is_new { "ins" } else { "div" }} class="written" lang="en" dir="ltr">
                    <code>{&line.text}</code>
                </@>
            }
            if change.dropped > 0 {
                {ui::note(t!("instructions-dropped", count = change.dropped))}
            }
        </section>
    }
}
