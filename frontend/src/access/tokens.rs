//! The tokens in force, and revoking one.

use std::rc::Rc;

use hangar_api::access::{Session, TokenInfo};
use yew::prelude::*;

use super::role_name;
use crate::api::{self, Action, use_action, use_remote};
use crate::i18n::{format, t};
use crate::ui::{self, Dialog, Icon};

#[component]
pub fn Tokens() -> Html {
    let own_id = use_context::<Rc<Session>>().map(|session| session.token_id);
    let tokens = use_remote(api::tokens());
    let doomed = use_state(|| None::<TokenInfo>);
    let revoke = use_action::<()>();
    let ask = {
        let (doomed, revoke) = (doomed.setter(), revoke.clone());
        Callback::from(move |token| {
            revoke.reset();
            doomed.set(Some(token));
        })
    };
    let list = ui::loaded(&tokens, ui::skeleton("rows", 2), |tokens| {
        let rows = tokens.items.iter().map(|token| row(token, own_id == Some(token.id), &ask));
        html! { <ul id="tokens" class="entries">{for rows}</ul> }
    });
    html! {
        <>
            {list}
            if let Some(token) = &*doomed {
                {confirmation(token, own_id == Some(token.id), &revoke, doomed.setter())}
            }
        </>
    }
}

fn row(token: &TokenInfo, is_own: bool, ask: &Callback<TokenInfo>) -> Html {
    let last_use = match token.last_used_at {
        Some(at) => t!("token-used", when = format::relative(at)),
        None => t!("token-unused"),
    };
    let machine = token.machine.as_ref().filter(|name| **name != token.label);
    let asked = token.clone();
    html! {
        <li key={token.id}>
            <span class="emblem">
                {if token.browser { Icon::Machine } else { Icon::Key }.view()}
            </span>
            <div class="grow">
                <div class="named">
                    <strong><bdi>{&token.label}</bdi></strong>
                    <span class="tag">{role_name(token.role)}</span>
                    if is_own {
                        <span class="tag good">{t!("token-this-browser")}</span>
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
            <button
                type="button"
                class="button small"
                aria-label={t!("token-revoke-named", label = &token.label)}
                onclick={ask.reform(move |_| asked.clone())}
            >
                {t!("token-revoke")}
            </button>
        </li>
    }
}

fn confirmation(
    token: &TokenInfo,
    is_own: bool,
    revoke: &Action<()>,
    doomed: UseStateSetter<Option<TokenInfo>>,
) -> Html {
    let close = Callback::from(move |()| doomed.set(None));
    let confirm = {
        let (id, revoke, close) = (token.id, revoke.clone(), close.clone());
        move |_| {
            let close = close.clone();
            revoke.run(async move { api::revoke_token(id).await.inspect(|()| close.emit(())) });
        }
    };
    let question = t!("token-revoke-question", label = &token.label);
    html! {
        <Dialog class="confirm" label={question.clone()} onclose={close.clone()}>
            <h2>{question}</h2>
            <p>{if is_own { t!("token-revoke-own") } else { t!("token-revoke-effect") }}</p>
            {ui::inline_error(revoke.error())}
            <div class="actions">
                <button type="button" class="button" onclick={close.reform(|_| ())}>
                    {t!("cancel")}
                </button>
                <button
                    type="button"
                    class="button danger"
                    aria-busy={revoke.is_running().to_string()}
                    onclick={confirm}
                >
                    {t!("token-revoke")}
                </button>
            </div>
        </Dialog>
    }
}
