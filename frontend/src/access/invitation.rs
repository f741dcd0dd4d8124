//! A one-time code for another device, and noticing when it has been used.

use std::cell::Cell;
use std::rc::Rc;

use hangar_api::access::TokenInfo;
use jiff::Timestamp;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::api::{self, ApiError, use_remote};
use crate::i18n::{format, t};
use crate::ui::{self, Command, Icon};

pub struct Invitation<T> {
    /// None while it is being made.
    code: Option<Result<T, ApiError>>,
    /// The tokens made since.
    pub newcomers: Vec<TokenInfo>,
    pub renew: Callback<()>,
}

/// Makes a code at once, and another on `renew` or when something else is `wanted`.
#[hook]
pub fn use_invitation<W, T, F>(wanted: W, create: impl FnOnce(W) -> F + 'static) -> Invitation<T>
where
    W: Clone + PartialEq + 'static,
    T: Clone + 'static,
    F: Future<Output = Result<T, ApiError>> + 'static,
{
    let round = use_state(|| 0_u32);
    let request = (wanted, *round);
    let reply = use_state(|| None);
    // The id of the newest token there was before the first code.
    let baseline = use_mut_ref(|| None::<i64>);
    let tokens = use_remote(api::tokens());
    use_effect_with(request.clone(), {
        let (reply, baseline) = (reply.setter(), baseline.clone());
        move |request| {
            let is_wanted = Rc::new(Cell::new(true));
            let (request, still_wanted) = (request.clone(), is_wanted.clone());
            spawn_local(async move {
                let code = async {
                    let newest =
                        api::tokens().send().await?.items.iter().map(|token| token.id).max();
                    baseline.borrow_mut().get_or_insert(newest.unwrap_or_default());
                    create(request.0.clone()).await
                };
                let code = code.await;
                if still_wanted.get() {
                    reply.set(Some((request, code)));
                }
            });
            move || is_wanted.set(false)
        }
    });
    let baseline = *baseline.borrow();
    let newcomers = (tokens.ready().into_iter().flat_map(|list| &list.items))
        .filter(|token| baseline.is_some_and(|newest| token.id > newest));
    Invitation {
        code: reply.as_ref().filter(|(asked, _)| *asked == request).map(|(_, code)| code.clone()),
        newcomers: newcomers.cloned().collect(),
        renew: Callback::from(move |()| round.set(*round + 1)),
    }
}

impl<T> Invitation<T> {
    pub fn view(&self, ready: impl FnOnce(&T) -> Html) -> Html {
        match &self.code {
            None => ui::skeleton("rows", 3),
            Some(Err(error)) => ui::failure(error, self.renew.clone()),
            Some(Ok(code)) => ready(code),
        }
    }

    pub fn expiry(&self, at: Timestamp) -> Html {
        html! {
            <p class="expiry note">
                if format::is_past(at) {
                    <span class="warn">{t!("code-expired")}</span>
                } else {
                    <span>{t!("code-expires", expiry = format::date_time(at))}</span>
                }
                <button type="button" class="text-button" onclick={self.renew.reform(|_| ())}>
                    {t!("code-renew")}
                </button>
            </p>
        }
    }
}

/// Stands in for a code that no other device could use.
pub fn out_of_reach(cause: String) -> Html {
    html! {
        <div class="out-of-reach stack">
            <p class="callout warn" role="alert">{Icon::Warning.view()}{cause}</p>
            <p>{t!("reach-network")}</p>
            <Command text="hangar up --network" />
            {ui::note(t!("reach-otherwise"))}
        </div>
    }
}

pub fn arrived(title: String, text: String, onclose: &Callback<()>) -> Html {
    html! { <Arrived {title} {text} {onclose} /> }
}

#[derive(Properties, PartialEq)]
struct ArrivedProps {
    title: String,
    text: String,
    onclose: Callback<()>,
}

/// Its button takes the focus from the controls that it replaces.
#[component]
fn Arrived(ArrivedProps { title, text, onclose }: &ArrivedProps) -> Html {
    use_effect_with((), |()| ui::focus("arrived-done"));
    let done = html! {
        <button type="button" id="arrived-done" class="button primary" onclick={onclose.reform(|_| ())}>
            {t!("token-done")}
        </button>
    };
    let news = ui::empty(Icon::Check, title.clone(), text.clone(), done);
    html! { <div class="calm arrived" role="alert">{news}</div> }
}
