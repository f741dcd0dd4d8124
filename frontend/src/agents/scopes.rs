//! What a key may do only once the owner has allowed it.

use hangar_api::agent_keys::{AgentKey, KeyScope, KeyScopes};
use yew::prelude::*;

use crate::api;
use crate::i18n::t;
use crate::ui::{self, ActionButton};

pub fn switches(key: &AgentKey) -> Html {
    html! {
        <>
            {switch(key, KeyScope::Handoff, t!("connect-handoff"), t!("connect-handoff-named", label = &key.label))}
            if key.scopes.contains(&KeyScope::Handoff) && key.agent.machine.is_none() {
                <p class="note warn">{t!("connect-handoff-no-machine")}</p>
            }
            {switch(key, KeyScope::Video, t!("connect-video"), t!("connect-video-named", label = &key.label))}
        </>
    }
}

fn switch(key: &AgentKey, scope: KeyScope, name: String, label: String) -> Html {
    let is_on = key.scopes.contains(&scope);
    let scopes = key
        .scopes
        .iter()
        .copied()
        .filter(|it| *it != scope)
        .chain((!is_on).then_some(scope))
        .collect();
    let change = ui::change((key.id, KeyScopes { scopes }), |(id, scopes)| {
        api::set_agent_key_scopes(id, scopes)
    });
    html! { <ActionButton class={classes!("switch", format!("may-{scope}"))} {label} is_pressed={is_on} {change}>{name}</ActionButton> }
}
