//! The tokens in force, and revoking one.

use std::rc::Rc;

use hangar_api::access::{Session, TokenInfo};
use yew::prelude::*;

use super::role_name;
use crate::api::{self, use_remote};
use crate::i18n::{format, t};
use crate::ui::{self, Confirm, DialogButton, Icon};

#[derive(Properties, PartialEq)]
pub struct TokensProps {
    /// Lists the signed-in browsers, and not the other tokens.
    #[prop_or_default]
    pub devices: bool,
}

#[component]
pub fn Tokens(TokensProps { devices }: &TokensProps) -> Html {
    let own_id = use_context::<Rc<Session>>().map(|session| session.token_id);
    let tokens = use_remote(api::tokens());
    ui::loaded(&tokens, ui::skeleton("rows", 2), |tokens| {
        let listed = tokens.items.iter().filter(|token| token.browser == *devices);
        let rows = listed.map(|token| row(token, own_id == Some(token.id)));
        html! { <ul id={if *devices { "devices" } else { "tokens" }} class="entries">{for rows}</ul> }
    })
}

fn row(token: &TokenInfo, is_own: bool) -> Html {
    let last_use = match token.last_used_at {
        Some(at) => t!("token-used", when = format::relative(at)),
        None => t!("token-unused"),
    };
    let name = token.device.as_ref().unwrap_or(&token.label);
    let machine = token.machine.as_ref().filter(|name| **name != token.label);
    let (id, question) = (token.id, t!("token-revoke-question", label = name));
    let dialog = move |onclose: Callback<()>| {
        let change = ui::change(id, api::revoke_token);
        html! {
            <Confirm question={question.clone()} verb={t!("token-revoke")} is_grave=true {change} {onclose}>
                <p>{if is_own { t!("token-revoke-own") } else { t!("token-revoke-effect") }}</p>
            </Confirm>
        }
    };
    html! {
        <li key={token.id}>
            <span class="emblem">{if token.browser { Icon::Phone } else { Icon::Key }.view()}</span>
            <div class="grow">
                <div class="named">
                    <strong><bdi>{name}</bdi></strong>
                    {ui::tag(None, role_name(token.role))}
                    if is_own {
                        {ui::tag(Some("good"), t!("token-this-browser"))}
                    }
                </div>
                <p class="note facts">
                    if let Some(machine) = machine {
                        <bdi>{machine}</bdi>
                    }
                    <span>{t!("token-created", date = format::date(token.created_at))}</span>
                    <span>{last_use}</span>
                </p>
            </div>
            <DialogButton class="button small" label={t!("token-revoke-named", label = name)} {dialog}>
                {t!("token-revoke")}
            </DialogButton>
        </li>
    }
}
