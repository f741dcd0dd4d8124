//! One channel, and what can be done to it.

use hangar_api::notifications::{Channel, ChannelForm, Delivery, EventKind};
use yew::prelude::*;

use super::deliveries;
use super::form::Form;
use super::labels::{event_name, kind_icon, kind_name};
use crate::api::{self, Action, use_action};
use crate::i18n::t;
use crate::ui::{self, ActionButton, Confirm, DialogButton, Icon};

#[derive(Properties, PartialEq)]
pub struct CardProps {
    pub channel: Channel,
}

#[component]
pub fn Card(CardProps { channel }: &CardProps) -> Html {
    let test = use_action::<Delivery>();
    let id = channel.id;
    let send_test = {
        let test = test.clone();
        move |_| test.run(api::test_channel(id))
    };
    let change = {
        let channel = channel.clone();
        move |onclose| html! { <Form channel={channel.clone()} {onclose} /> }
    };
    let toggled = ChannelForm { paused: Some(!channel.paused), ..ChannelForm::default() };
    let toggle = ui::change(toggled, move |form| api::save_channel(Some(id), form));
    html! {
        <article class="card machine-card channel" aria-label={channel.name.clone()}>
            <header class="identity">
                {kind_icon(channel.kind).emblem()}
                <div class="grow">
                    <div class="named">
                        <h2 dir="auto">{&channel.name}</h2>
                        if channel.paused {
                            {ui::tag(Some("warn"), t!("channel-paused"))}
                        }
                    </div>
                    <p class="note facts">
                        <span>{kind_name(channel.kind)}</span>
                        if let Some(mail) = &channel.mail {
                            <bdi>{mail.to.join(", ")}</bdi>
                        }
                    </p>
                </div>
            </header>
            <div class="chips">
                for event in &channel.events {
                    <span class="chip">{chosen(channel, *event)}</span>
                }
                if channel.events.is_empty() {
                    <span class="note warn">{t!("channel-no-events")}</span>
                }
            </div>
            <div class="outcome" role="status">{outcome(channel, &test)}</div>
            <div class="actions">
                <button
                    type="button"
                    class="button small send-test"
                    aria-busy={test.is_running().to_string()}
                    onclick={send_test}
                >
                    {Icon::Bell.view()}{t!("channel-test")}
                </button>
                <DialogButton class="button small change" dialog={change}>{t!("channel-change")}</DialogButton>
                <ActionButton class="button small pause" change={toggle}>
                    {if channel.paused { t!("channel-resume") } else { t!("channel-pause") }}
                </ActionButton>
                {remove(channel)}
            </div>
        </article>
    }
}

fn chosen(channel: &Channel, event: EventKind) -> String {
    let threshold = match event {
        EventKind::Unbacked => t!("days", count = channel.unbacked_days),
        EventKind::SilentMachine => t!("days", count = channel.silent_days),
        EventKind::Brief => format!("{}:00 {}", channel.brief_hour, channel.time_zone),
        EventKind::Advisory
        | EventKind::Secret
        | EventKind::Proposal
        | EventKind::Update
        | EventKind::Other => {
            return event_name(event);
        }
    };
    format!("{} · {threshold}", event_name(event))
}

/// Of the test that was asked for here, until a later message says more.
fn outcome(channel: &Channel, test: &Action<Delivery>) -> Html {
    if test.is_running() {
        return html! { <p class="callout turning">{Icon::Refresh.view()}{t!("channel-testing")}</p> };
    }
    if test.error().is_some() {
        return ui::inline_error(test.error());
    }
    let last = channel.last_delivery.as_ref();
    let tested = test.outcome().filter(|tested| last.is_none_or(|last| last.id <= tested.id));
    match (tested.map(|tested| &tested.failure), last) {
        (Some(None), _) => ui::callout(Some("good"), Icon::Check, t!("channel-test-sent")),
        (Some(Some(failure)), _) => html! {
            <p class="inline-error"><strong>{t!("channel-test-failed")}</strong>{" "}{deliveries::failure(failure)}</p>
        },
        (None, Some(last)) => html! {
            <>
                <p class="note named">
                    {t!("channel-last")}
                    {deliveries::state(last)}
                    {ui::time(last.finished_at.unwrap_or(last.created_at))}
                </p>
                if let Some(failure) = &last.failure {
                    <p class="inline-error">{deliveries::failure(failure)}</p>
                }
            </>
        },
        (None, None) => ui::note(t!("deliveries-none")),
    }
}

fn remove(channel: &Channel) -> Html {
    let (id, name) = (channel.id, channel.name.clone());
    let dialog = move |onclose: Callback<()>| {
        let question = t!("channel-remove-question", name = &name);
        let change = ui::change(id, api::remove_channel);
        html! {
            <Confirm {question} verb={t!("channel-remove")} is_grave=true {change} {onclose}>
                <p>{t!("channel-remove-effect")}</p>
            </Confirm>
        }
    };
    html! { <DialogButton class="button small remove" {dialog}>{t!("channel-remove")}</DialogButton> }
}
