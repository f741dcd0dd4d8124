//! Who counts as the owner, which decides whose each project is.

use gloo::utils::window;
use hangar_api::origin::{IdentityKind, OwnerIdentities, OwnerIdentity, OwnerStatement};
use strum::VariantArray;
use yew::prelude::*;
use yew_router::Routable;

use crate::access::use_is_operator;
use crate::api::{self, Action, use_action, use_remote};
use crate::i18n::t;
use crate::route::Route;
use crate::ui::{self, Select};

const ANCHOR: &str = "owner";

pub fn address() -> String {
    format!("{}#{ANCHOR}", Route::Settings.to_path())
}

#[component]
pub fn Identities() -> Html {
    let is_operator = use_is_operator();
    let identities = use_remote(api::owner());
    let state = use_action::<OwnerIdentities>();
    use_effect_with(identities.ready().is_some(), |_| {
        if window().location().hash().is_ok_and(|hash| hash.strip_prefix('#') == Some(ANCHOR)) {
            ui::focus(ANCHOR);
        }
    });
    let list = ui::loaded(&identities, ui::skeleton("rows", 2), |identities| {
        html! {
            if identities.items.is_empty() {
                {ui::blank(t!("owner-none"))}
            } else {
                <ul class="entries">
                    for identity in &identities.items {
                        {entry(identity, is_operator.then_some(&state))}
                    }
                </ul>
            }
        }
    });
    html! {
        <div id={ANCHOR} class="stack" tabindex="-1">
            {list}
            {ui::inline_error(state.error())}
            if is_operator {
                <ClaimForm />
            }
        </div>
    }
}

fn kind_name(kind: IdentityKind) -> String {
    match kind {
        IdentityKind::Email => t!("identity-email"),
        IdentityKind::Name => t!("field-name"),
        IdentityKind::Account => t!("identity-account"),
    }
}

fn entry(identity: &OwnerIdentity, state: Option<&Action<OwnerIdentities>>) -> Html {
    let button = |verb: String, mine: Option<bool>| {
        let state = state?.clone();
        let statement = OwnerStatement { kind: identity.kind, value: identity.value.clone(), mine };
        Some(html! {
            <button
                type="button"
                class="button small"
                aria-label={format!("{verb}: {}", identity.value)}
                onclick={move |_| state.run(api::state_owner(statement.clone()))}
            >
                {verb.clone()}
            </button>
        })
    };
    let standing = match (identity.stated, identity.mine) {
        (false, _) => t!("identity-inferred"),
        (true, true) => t!("identity-claimed"),
        (true, false) => t!("identity-disowned"),
    };
    html! {
        <li>
            <div class="grow">
                <bdi class={(!identity.mine).then_some("struck")}>{&identity.value}</bdi>
                <p class="note facts"><span>{kind_name(identity.kind)}</span><span>{standing}</span></p>
            </div>
            <div class="actions">
                if identity.stated {
                    {button(t!("field-reset"), None)}
                }
                if identity.mine {
                    {button(t!("identity-disown"), Some(false))}
                } else {
                    {button(t!("identity-claim"), Some(true))}
                }
            </div>
        </li>
    }
}

#[component]
fn ClaimForm() -> Html {
    let kind = use_state(|| IdentityKind::Email);
    let value = use_state(String::new);
    let claim = use_action::<OwnerIdentities>();
    let onsubmit = {
        let (kind, value, claim) = (*kind, value.clone(), claim.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let statement = OwnerStatement { kind, value: (*value).clone(), mine: Some(true) };
            let value = value.setter();
            claim.run(async move {
                api::state_owner(statement).await.inspect(|_| value.set(String::new()))
            });
        }
    };
    let options: Vec<_> =
        IdentityKind::VARIANTS.iter().map(|kind| (kind.to_string(), kind_name(*kind))).collect();
    let (set_kind, set_value) = (kind.setter(), value.setter());
    let onchange = move |id: String| id.parse().into_iter().for_each(|kind| set_kind.set(kind));
    let oninput = move |event: InputEvent| set_value.set(ui::typed_text(event));
    html! {
        <>
            <form id="claim" class="form-row" {onsubmit}>
                <label class="field grow">
                    {t!("identity-new")}
                    <input
                        class="input"
                        value={(*value).clone()}
                        required=true
                        autocomplete="off"
                        autocapitalize="none"
                        {oninput}
                    />
                </label>
                <label class="field">
                    {t!("identity-kind")}
                    <Select
                        class="input"
                        label={t!("identity-kind")}
                        {options}
                        value={kind.to_string()}
                        {onchange}
                    />
                </label>
                <button class="button" aria-busy={claim.is_running().to_string()}>
                    {t!("identity-claim")}
                </button>
            </form>
            {ui::inline_error(claim.error())}
        </>
    }
}
