//! Each step's name, what shows that it is done, and how to do it.

use hangar_api::bridge::{Bridge, BridgeStep};
use hangar_api::hooks::HookState;
use yew::prelude::*;

use crate::agents::AgentsView;
use crate::i18n::{format, t};
use crate::ui::{Command, DialogButton};
use crate::{consent, spend};

pub fn name(step: BridgeStep) -> String {
    match step {
        BridgeStep::Project => t!("bridge-project"),
        BridgeStep::Model => t!("bridge-model"),
        BridgeStep::Agent => t!("bridge-agent"),
        BridgeStep::Hooks => t!("bridge-hooks"),
        BridgeStep::Sessions => t!("bridge-sessions"),
    }
}

fn on_machines<'a>(all: impl Iterator<Item = (&'a str, &'a String)>) -> String {
    format::list(all.map(|(name, machine)| t!("agent-on-machine", agent = name, machine = machine)))
}

pub fn proof(step: BridgeStep, bridge: &Bridge) -> String {
    match step {
        BridgeStep::Project => t!("bridge-projects", count = bridge.projects),
        BridgeStep::Model => {
            on_machines(bridge.models.iter().map(|it| (&*it.connected.model, &it.name)))
        }
        BridgeStep::Agent => t!("bridge-keys", count = bridge.used_keys),
        BridgeStep::Hooks => {
            on_machines(bridge.agents.iter().map(|it| (it.agent.name(), &it.machine)))
        }
        BridgeStep::Sessions if bridge.unread.is_empty() => t!("bridge-all-read"),
        BridgeStep::Sessions => {
            t!("bridge-some-read", agents = format::list(bridge.unread.iter().map(|it| it.name())))
        }
    }
}

pub fn how(step: BridgeStep, bridge: &Bridge, is_operator: bool) -> Html {
    let link = |view: AgentsView, name| html! { if is_operator { <p><a class="button" href={view.address()}>{name}</a></p> } };
    match step {
        BridgeStep::Project => {
            html! { <><p>{t!("bridge-project-how")}</p><Command text="hangar up ~/code" /></> }
        }
        BridgeStep::Model => {
            html! { <><p>{t!("bridge-model-how")}</p>{spend::how_to_connect()}</> }
        }
        BridgeStep::Agent if bridge.keys == 0 => {
            html! { <><p>{t!("bridge-agent-how")}</p><Command text="hangar connect" /></> }
        }
        BridgeStep::Agent => html! { <p>{t!("bridge-agent-unused")}</p> },
        BridgeStep::Hooks if bridge.agents.is_empty() => html! { <p>{t!("bridge-no-agent")}</p> },
        BridgeStep::Sessions if bridge.unread.is_empty() => {
            html! { <p>{t!("bridge-no-agent")}</p> }
        }
        BridgeStep::Hooks => {
            let lacking = bridge
                .agents
                .iter()
                .filter(|it| it.hooks.as_ref().is_none_or(|it| it.state != HookState::Installed));
            html! {
                <>
                    <p>{t!("bridge-hooks-how", agents = on_machines(lacking.map(|it| (it.agent.name(), &it.machine))))}</p>
                    <Command text="hangar hooks --install" />
                    {link(AgentsView::Hooks, t!("bridge-see-hooks"))}
                </>
            }
        }
        BridgeStep::Sessions => {
            let unread = bridge.unread.clone();
            let dialog = move |onclose| consent::allow_all(&unread, onclose);
            html! {
                <>
                    <p>{t!("bridge-sessions-how")}</p>
                    if is_operator {
                        <p><DialogButton class="button primary remember" {dialog}>{t!("consent-allow-all")}</DialogButton></p>
                    }
                </>
            }
        }
    }
}
