//! The Machines screen.

use hangar_api::machines::Machine;
use yew::prelude::*;

use super::events::Events;
use super::{actions, card, in_service, os_name};
use crate::access::{Tokens, add_phone, use_is_operator};
use crate::api::{self, use_remote};
use crate::i18n::{format, t};
use crate::jobs::Queue;
use crate::notifications::machine_snooze;
use crate::shell::use_portfolio;
use crate::ui::{self, Icon, Title};

#[component]
pub fn MachinesScreen() -> Html {
    let is_operator = use_is_operator();
    let portfolio = use_portfolio();
    let snoozes = use_remote(api::snoozes());
    let snoozes = snoozes.ready().map_or(&[][..], |list| &list.items);
    let machines = ui::loaded(&portfolio.machines, ui::skeleton("blocks", 2), |list| {
        if in_service(&list.items).next().is_none() {
            let (title, hint) = (t!("machines-none"), t!("machines-none-hint"));
            return ui::empty(Icon::Machine, title, hint, Html::default());
        }
        let mut machines: Vec<_> = in_service(&list.items).collect();
        // Not by presence, so that no card moves when a laptop sleeps.
        machines.sort_by_key(|machine| machine.worker.is_none());
        let cards = machines.into_iter().map(|machine| {
            card::view(machine, machine_snooze(snoozes, &machine.name), is_operator)
        });
        html! { <div id="machines">{for cards}</div> }
    });
    let retired: Vec<_> = (portfolio.machine_list().iter())
        .filter_map(|machine| retired(machine, is_operator))
        .collect();
    html! {
        <>
            <Title text={t!("machines-title")} />
            <header class="heading with-actions">
                <h1>{t!("machines-title")}</h1>
                <p>{t!("machines-about")}</p>
                if is_operator {
                    <div class="actions">{add_phone()}{actions::add()}</div>
                }
            </header>
            {machines}
            <div class="two-columns even">
                <div class="stack">
                    <section id="jobs" class="card"><h2>{t!("jobs-title")}</h2><Queue /></section>
                    if is_operator {
                        {ui::card(t!("devices-title"), html! { <Tokens devices=true /> })}
                    }
                </div>
                <div class="stack">
                    {ui::card(t!("events-title"), html! { <Events /> })}
                    if !retired.is_empty() {
                        {ui::card(
                            t!("machines-retired"),
                            html! { <ul id="retired" class="entries">{for retired}</ul> },
                        )}
                    }
                </div>
            </div>
        </>
    }
}

fn retired(machine: &Machine, is_operator: bool) -> Option<Html> {
    let date = format::date(machine.retired_at?);
    Some(html! {
        <li key={machine.name.as_str()}>
            {Icon::Unplugged.emblem()}
            <div class="grow">
                <strong><bdi>{&machine.name}</bdi></strong>
                <p class="note facts">
                    if let Some(os) = os_name(machine.os) {
                        <span>{os}</span>
                    }
                    <span>{t!("machine-retired-on", date = date)}</span>
                </p>
            </div>
            if is_operator {
                {actions::reconnect(machine)}
            }
        </li>
    })
}
