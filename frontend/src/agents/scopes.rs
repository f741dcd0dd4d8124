//! What a key may do only once the owner has allowed it.

use hangar_api::agent_keys::{AgentKey, KeyScope, KeyScopes};
use yew::prelude::*;

use crate::api;
use crate::i18n::t;
use crate::ui::{self, ActionButton};

pub fn handoff_switch(key: &AgentKey) -> Html {
    let is_on = key.scopes.contains(&KeyScope::Handoff);
    let others = key.scopes.iter().copied().filter(|scope| *scope != KeyScope::Handoff);
    let scopes = others.chain((!is_on).then_some(KeyScope::Handoff)).collect();
    let change = ui::change((key.id, KeyScopes { scopes }), |(id, scopes)| {
        api::set_agent_key_scopes(id, scopes)
    });
    html! {
        <>
            <ActionButton class="switch" label={t!("connect-handoff-named", label = &key.label)} is_pressed={is_on} {change}>
                {t!("connect-handoff")}
            </ActionButton>
            if is_on && key.agent.machine.is_none() {
                <p class="note warn">{t!("connect-handoff-no-machine")}</p>
            }
        </>
    }
}
