//! The line that joins a machine to the catalog.

use hangar_api::access::NewMachineCode;
use yew::prelude::*;

use super::status::is_online;
use crate::access::invitation::{arrived, out_of_reach, use_invitation};
use crate::api;
use crate::i18n::t;
use crate::shell::use_portfolio;
use crate::ui::{self, Command};

#[derive(Properties, PartialEq)]
pub struct JoinProps {
    /// The known machine that the newcomer replaces.
    #[prop_or_default]
    pub machine: Option<String>,
    pub onclose: Callback<()>,
}

#[component]
pub fn Join(JoinProps { machine, onclose }: &JoinProps) -> Html {
    let portfolio = use_portfolio();
    let is_personal = use_state(|| false);
    let wanted = NewMachineCode { machine: machine.clone(), personal: *is_personal };
    let onchange = {
        let is_personal = is_personal.clone();
        Callback::from(move |_| is_personal.set(!*is_personal))
    };
    let invitation = use_invitation(wanted, api::create_machine_code);
    let mut newcomers = invitation.newcomers.iter().filter_map(|token| token.machine.as_ref());
    if let Some(name) = newcomers.find(|name| machine.as_ref().is_none_or(|known| known == *name)) {
        let text = match portfolio.machine(name).filter(|machine| is_online(machine)) {
            Some(machine) => t!("join-working", count = machine.checkouts),
            None => t!("join-logged-in"),
        };
        return arrived(t!("join-arrived", machine = name), text, onclose);
    }
    invitation.view(|code| {
        let line = html! {
            <>
                <Command text={code.command.expose().to_owned()} />
                if let Some(machine) = machine {
                    {ui::note(t!("join-replaces", machine = machine))}
                }
                <label class="note-reach">
                    <input id="join-personal" type="checkbox" checked={*is_personal} onchange={&onchange} />
                    {t!("join-personal")}
                </label>
                {invitation.expiry(code.expires_at)}
            </>
        };
        html! {
            if code.local_only {
                {out_of_reach(t!("join-out-of-reach"))}
                <details class="fold">
                    <summary>{t!("join-here")}</summary>
                    <div class="stack">{line}</div>
                </details>
            } else {
                <p>{t!("join-how")}</p>
                {line}
                <p class="awaiting note"><span class="lamp lit" />{t!("join-waiting")}</p>
            }
        }
    })
}
