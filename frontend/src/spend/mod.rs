//! The Spend screen: today's use of each cap, the last 30 days, and the models behind them.

mod caps;
mod history;
mod setting;

use hangar_api::spend::{Spend, SpendChange};
use yew::prelude::*;

use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::i18n::t;
use crate::ui::{self, ActionButton, Command, Icon};

#[component]
pub fn SpendScreen() -> Html {
    let spend = use_remote(api::spend());
    let is_operator = use_is_operator();
    let body = ui::loaded(&spend, ui::skeleton("rows", 3), |spend| {
        let toggle = ui::change(
            SpendChange { paused: Some(!spend.paused), ..<_>::default() },
            api::change_spend,
        );
        let pause = html! {
            if is_operator {
                <ActionButton class="button pause" change={toggle}>
                    {if spend.paused { t!("spend-resume") } else { t!("spend-pause") }}
                </ActionButton>
            }
        };
        let connected =
            ui::section(t!("spend-machines"), t!("spend-machines-about"), machines(spend));
        html! {
            <>
                <div class="progress-of" role="status">
                    if spend.paused {
                        <p class="callout warn" id="paused">{Icon::Ban.view()}{t!("spend-paused")}</p>
                    }
                </div>
                if spend.machines.is_empty() {
                    {connected.clone()}
                }
                {ui::topic(t!("spend-today"), t!("spend-today-about"), pause, caps::view(spend, is_operator))}
                {ui::section(t!("spend-history"), t!("spend-history-about"), history::view(spend, is_operator))}
                if !spend.machines.is_empty() {
                    {connected}
                }
            </>
        }
    });
    html! {
        <div class="stack memory spend">
            {ui::heading(t!("spend-title"), t!("spend-about"))}
            {body}
        </div>
    }
}

pub fn how_to_connect() -> Html {
    html! {
        <div class="obstacle no-model">
            <p>{t!("model-none")}</p>
            <Command text="hangar ai connect anthropic" />
            {ui::note(t!("model-others"))}
        </div>
    }
}

fn machines(spend: &Spend) -> Html {
    html! {
        <div class="card" id="model-machines">
            if spend.machines.is_empty() {
                {how_to_connect()}
            } else {
                <ul class="entries">
                    for it in &spend.machines {
                        <li key={it.name.as_str()}>
                            {Icon::Machine.emblem()}
                            <div class="grow">
                                <p class="named">
                                    <strong><bdi>{&it.name}</bdi></strong>
                                    if !it.online {
                                        {ui::tag(Some("warn"), t!("spend-offline"))}
                                    }
                                </p>
                                <p class="facts note"><bdi>{&it.connected.model}</bdi><bdi>{&it.connected.provider}</bdi></p>
                            </div>
                        </li>
                    }
                </ul>
            }
        </div>
    }
}
