//! Keeping a known risk out of the notifications for some days.

use hangar_api::notifications::Snooze;
use jiff::Timestamp;
use yew::prelude::*;

use crate::access::use_is_operator;
use crate::api::{self, Snoozable};
use crate::i18n::{format, t};
use crate::ui::{self, ActionButton, Confirm, DialogButton, Icon};

#[derive(Properties, PartialEq)]
pub struct SnoozerProps {
    pub subject: Snoozable,
    /// The project's or the machine's.
    pub name: String,
    pub until: Option<Timestamp>,
}

/// The button that starts a snooze or, during one, its end and the button that brings that forward.
#[component]
pub fn Snoozer(SnoozerProps { subject, name, until }: &SnoozerProps) -> Html {
    let is_operator = use_is_operator();
    let until = until.filter(|until| !format::is_past(*until));
    let dialog = {
        let (subject, name) = (subject.clone(), name.clone());
        move |onclose| html! { <Question subject={subject.clone()} name={name.clone()} {onclose} /> }
    };
    html! {
        if let Some(until) = until {
            <div class="snoozed">
                <span class="note">
                    {Icon::BellOff.view()}{t!("snooze-quiet-until", date = format::date(until))}
                </span>
                {is_operator.then(|| end(subject.clone()))}
            </div>
        } else if is_operator {
            <DialogButton class="button small snooze" {dialog}>
                {Icon::BellOff.view()}{t!("snooze")}
            </DialogButton>
        }
    }
}

fn end(subject: Snoozable) -> Html {
    html! {
        <ActionButton class="button small end-snooze" change={ui::change(subject, api::end_snooze)}>
            {t!("snooze-end")}
        </ActionButton>
    }
}

#[derive(Properties, PartialEq)]
struct QuestionProps {
    subject: Snoozable,
    name: String,
    onclose: Callback<()>,
}

#[component]
fn Question(QuestionProps { subject, name, onclose }: &QuestionProps) -> Html {
    // The list may shift under an open dialog, which must keep to what it was opened for.
    let opened_for = use_state(|| (subject.clone(), name.clone()));
    let (subject, name) = &*opened_for;
    let days = use_state(|| ui::USUAL_SNOOZE_DAYS);
    let effect = match subject {
        Snoozable::Checkout(_) => t!("snooze-checkout-effect"),
        Snoozable::Machine(_) => t!("snooze-machine-effect"),
    };
    let change = ui::change((subject.clone(), *days), api::snooze);
    html! {
        <Confirm question={t!("snooze-question", name = name)} verb={t!("snooze")} {change} {onclose}>
            <p>{effect}</p>
            {ui::snooze_length(&days)}
        </Confirm>
    }
}

/// When the snooze of a machine's silence ends.
pub fn machine_snooze(snoozes: &[Snooze], machine: &str) -> Option<Timestamp> {
    let found = snoozes.iter().find(|one| one.checkout.is_none() && one.machine == machine);
    found.map(|snooze| snooze.until)
}

pub fn entry(snooze: &Snooze) -> Html {
    let (subject, name, what) = match &snooze.checkout {
        Some(checkout) => (
            Snoozable::Checkout(checkout.id),
            &checkout.name,
            t!("snooze-of-checkout", machine = &snooze.machine),
        ),
        None => (Snoozable::Machine(snooze.machine.clone()), &snooze.machine, t!("notice-silent")),
    };
    html! {
        <li>
            <div class="grow">
                <strong><bdi>{name}</bdi></strong>
                <p class="note facts">
                    <span>{what}</span>
                    <span>{t!("snoozed-until", date = format::date(snooze.until))}</span>
                </p>
            </div>
            {end(subject)}
        </li>
    }
}
