//! Shows the app to a browser that is signed in, and the sign-in screen to any other.
//!
//! The address is left alone meanwhile, so signing in leads back to it.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::{document, window};
use hangar_api::access::Session;
use hangar_api::refusal::RefusalCode;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::signin::{FailedLink, SigninScreen, code_in};
use crate::api::{self, ApiError};
use crate::i18n::{Language, on_language_change, t};
use crate::shell::Shell;
use crate::{navigation, ui};

const LINK_PATH: &str = "/signin";

enum Access {
    Checking,
    Unknown(ApiError),
    SignedOut(Option<FailedLink>),
    SignedIn(Rc<Session>),
}

#[component]
pub fn Gate() -> Html {
    let access = use_state(|| Access::Checking);
    let language = use_language();
    let check = use_callback(access.setter(), |(), access| {
        let (code, access) = (take_link_code(), access.clone());
        access.set(Access::Checking);
        spawn_local(async move { access.set(find_access(code).await) });
    });
    use_effect_with((check.clone(), access.setter()), |(check, access)| {
        check.emit(());
        let (check, access) = (check.clone(), access.clone());
        let listeners = [
            api::on_session_end(move || access.set(Access::SignedOut(None))),
            // A link pasted into a tab that is at its path already loads no page.
            EventListener::new(&window(), "hashchange", move |_| {
                if is_at_link_path() {
                    check.emit(());
                }
            }),
        ];
        move || drop(listeners)
    });

    let content = match &*access {
        Access::Checking => html! {
            <div class="splash" role="status" aria-label={t!("loading")}>{ui::logo()}</div>
        },
        Access::Unknown(error) => html! { <main class="solo">{ui::failure(error, check)}</main> },
        Access::SignedOut(failed_link) => {
            let access = access.setter();
            let onsignin = move |session| access.set(Access::SignedIn(session));
            html! { <SigninScreen failed_link={failed_link.clone()} {onsignin} /> }
        }
        Access::SignedIn(session) => html! {
            <ContextProvider<Rc<Session>> context={session.clone()}>
                <Shell />
            </ContextProvider<Rc<Session>>>
        },
    };
    // A new key builds everything anew, in the new language.
    html! { <div key={language.code()}>{content}</div> }
}

/// The current language. The control that changed it gets the focus back once it is rebuilt.
#[hook]
fn use_language() -> Language {
    let state = use_state(|| (Language::current(), String::new()));
    use_effect_with(state.setter(), |state| {
        let state = state.clone();
        let listener = on_language_change(move || {
            let focused = document().active_element().map(|element| element.id());
            state.set((Language::current(), focused.unwrap_or_default()));
        });
        move || drop(listener)
    });
    use_effect_with((*state).clone(), |(_, focused)| ui::focus(focused));
    state.0
}

fn is_at_link_path() -> bool {
    window().location().pathname().is_ok_and(|path| path == LINK_PATH)
}

/// The code of a sign-in link, which is removed from the address bar and the history.
fn take_link_code() -> Option<String> {
    if !is_at_link_path() {
        return None;
    }
    let fragment = window().location().hash().unwrap_or_default();
    navigation::replace("/");
    code_in(&fragment)
}

async fn find_access(link_code: Option<String>) -> Access {
    let mut failed_link = None;
    if let Some(code) = link_code {
        match api::sign_in(code.clone()).await {
            Ok(session) => return Access::SignedIn(session.into()),
            Err(error) => failed_link = Some(FailedLink { code, error }),
        }
    }
    // A used link is no obstacle to the browser that used it.
    match api::session().send().await {
        Ok(session) => Access::SignedIn(session.into()),
        Err(error) if failed_link.is_some() || error.is(RefusalCode::Unauthenticated) => {
            Access::SignedOut(failed_link)
        }
        Err(error) => Access::Unknown(error),
    }
}
