//! The sign-in screen.

use std::rc::Rc;

use hangar_api::access::Session;
use hangar_api::refusal::RefusalCode;
use yew::prelude::*;

use crate::api::{self, ApiError, use_action};
use crate::i18n::t;
use crate::settings::language_switch;
use crate::ui::{self, Command, Title};

/// A link that was opened and did not sign the browser in.
#[derive(Clone, PartialEq)]
pub struct FailedLink {
    pub code: String,
    pub error: ApiError,
}

#[derive(Properties, PartialEq)]
pub struct SigninProps {
    pub failed_link: Option<FailedLink>,
    pub onsignin: Callback<Rc<Session>>,
}

#[component]
pub fn SigninScreen(SigninProps { failed_link, onsignin }: &SigninProps) -> Html {
    // A link that failed through no fault of its own is still good, and its code is kept.
    let unspent = failed_link.as_ref().filter(|link| !link.error.is(RefusalCode::InvalidCode));
    let typed = use_state(|| unspent.map(|link| link.code.clone()).unwrap_or_default());
    let signin = use_action::<Session>();
    use_effect_with(signin.outcome().cloned(), {
        let onsignin = onsignin.clone();
        move |session| session.iter().for_each(|session| onsignin.emit(session.clone()))
    });
    let oninput = {
        let typed = typed.setter();
        move |event: InputEvent| typed.set(ui::typed_text(event))
    };
    let onsubmit = {
        let (typed, signin) = (typed.clone(), signin.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            signin.run(api::sign_in(code_in(&typed).unwrap_or_default()));
        }
    };
    let link_error = failed_link.as_ref().filter(|_| !signin.is_running()).map(|link| &link.error);
    html! {
        <main class="solo signin">
            <Title text={t!("signin-title")} />
            {ui::logo()}
            <h1>{t!("signin-heading")}</h1>
            <form class="card" {onsubmit}>
                <label class="field">
                    {t!("signin-code")}
                    <input
                        id="signin-code"
                        class="input"
                        value={(*typed).clone()}
                        required=true
                        autofocus=true
                        autocomplete="one-time-code"
                        autocapitalize="characters"
                        spellcheck="false"
                        {oninput}
                    />
                </label>
                {ui::inline_error(signin.error().or(link_error))}
                <button class="button primary" aria-busy={signin.is_running().to_string()}>
                    {t!("signin-title")}
                </button>
            </form>
            <section class="signin-help">
                <p>{t!("signin-how")}</p>
                <Command text="hangar signin" />
                <p>{t!("signin-how-compose")}</p>
                <Command text="docker compose exec server hangar signin" />
            </section>
            {language_switch()}
        </main>
    }
}

/// The code in a link, in a fragment, or on its own.
pub fn code_in(text: &str) -> Option<String> {
    let code = text.rsplit('#').next()?.trim();
    (!code.is_empty()).then(|| code.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_may_come_with_its_link() {
        for text in ["AB12-CD34", " http://nas:4173/signin#AB12-CD34\n", "#AB12-CD34"] {
            assert_eq!(code_in(text).as_deref(), Some("AB12-CD34"));
        }
        assert_eq!(code_in("http://nas:4173/signin#"), None);
    }
}
