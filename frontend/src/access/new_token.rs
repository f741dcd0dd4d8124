//! Making a token.

use gloo::utils::window;
use hangar_api::access::{CreatedToken, NewToken, Role};
use yew::prelude::*;

use super::{loopback_note, role_field};
use crate::api::{self, use_action};
use crate::i18n::t;
use crate::ui::{self, Command};

#[component]
pub fn NewTokenForm() -> Html {
    let label = use_state(String::new);
    let role = use_state(|| Role::Machine);
    let create = use_action::<CreatedToken>();
    let oninput = {
        let label = label.setter();
        move |event: InputEvent| label.set(ui::typed_text(event))
    };
    let onsubmit = {
        let (label, role, create) = (label.clone(), *role, create.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let token = NewToken { role, label: label.trim().to_owned(), machine: None };
            let label = label.setter();
            create.run(async move {
                api::create_token(token).await.inspect(|_| label.set(String::new()))
            });
        }
    };
    let dismiss = {
        let create = create.clone();
        Callback::from(move |_| create.reset())
    };
    let caption = if *role == Role::Machine { t!("token-machine-name") } else { t!("token-label") };
    html! {
        <>
            <form id="new-token" class="form-row" {onsubmit}>
                <label class="field grow">
                    {caption}
                    <input
                        class="input"
                        value={(*label).clone()}
                        required=true
                        autocomplete="off"
                        {oninput}
                    />
                </label>
                {role_field(&[Role::Machine, Role::Viewer, Role::Operator], &role)}
                <button class="button" aria-busy={create.is_running().to_string()}>
                    {t!("token-create")}
                </button>
            </form>
            {ui::inline_error(create.error())}
            <div role="status">{create.outcome().map(|created| secret(created, dismiss))}</div>
        </>
    }
}

fn secret(created: &CreatedToken, dismiss: Callback<MouseEvent>) -> Html {
    let token = created.token.expose();
    let origin = window().location().origin().unwrap_or_default();
    let scan = format!("hangar scan ~/code --save --server {origin} --token {token}");
    html! {
        <div class="secret">
            <p>{t!("token-ready", label = &created.info.label)}</p>
            <Command text={token.to_owned()} />
            if created.info.role == Role::Machine {
                <p>{t!("token-scan-line")}</p>
                <Command text={scan} />
                {loopback_note(&origin)}
            }
            <button type="button" class="button small" onclick={dismiss}>{t!("token-done")}</button>
        </div>
    }
}
