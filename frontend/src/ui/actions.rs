//! Buttons that change something on the server, at once or after a question.

use std::pin::Pin;

use yew::prelude::*;

use super::{Dialog, final_actions, inline_error};
use crate::api::{ApiError, use_action};
use crate::i18n::t;

/// Makes the request, each time that it is asked to.
pub type Change = Callback<(), Pin<Box<dyn Future<Output = Result<(), ApiError>>>>>;

/// The change that calls `request` with a copy of `input`.
pub fn change<I, T, F>(input: I, request: impl Fn(I) -> F + 'static) -> Change
where
    I: Clone + 'static,
    F: Future<Output = Result<T, ApiError>> + 'static,
{
    Callback::from(move |()| -> Pin<Box<dyn Future<Output = _>>> {
        let reply = request(input.clone());
        Box::pin(async move { reply.await.map(drop) })
    })
}

#[derive(Properties, PartialEq)]
pub struct ActionButtonProps {
    pub class: Classes,
    /// Its name, where its content does not say enough.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    #[prop_or_default]
    pub is_pressed: Option<bool>,
    #[prop_or_default]
    pub tabindex: Option<AttrValue>,
    pub change: Change,
    pub children: Html,
}

/// It may stand in a crowded row, so a failure is told in a dialog.
#[component]
pub fn ActionButton(props: &ActionButtonProps) -> Html {
    let action = use_action::<()>();
    let onclick = {
        let (action, change) = (action.clone(), props.change.clone());
        move |_| action.run(change.emit(()))
    };
    let dismiss = {
        let action = action.clone();
        Callback::from(move |()| action.reset())
    };
    html! {
        <>
            <button
                type="button"
                class={props.class.clone()}
                aria-label={props.label.clone()}
                title={props.label.clone()}
                aria-pressed={props.is_pressed.map(|is_pressed| is_pressed.to_string())}
                aria-busy={action.is_running().to_string()}
                tabindex={props.tabindex.clone()}
                {onclick}
            >
                {props.children.clone()}
            </button>
            if action.error().is_some() {
                {super::sheet(t!("error-not-done"), dismiss, inline_error(action.error()))}
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct ConfirmProps {
    pub question: AttrValue,
    /// What the button that agrees says.
    pub verb: AttrValue,
    /// Whether it takes something away.
    #[prop_or_default]
    pub is_grave: bool,
    /// Whether there is anything to agree to.
    #[prop_or(true)]
    pub is_ready: bool,
    pub change: Change,
    /// It was refused, or has been done.
    pub onclose: Callback<()>,
    /// What will happen.
    pub children: Html,
}

#[component]
pub fn Confirm(props: &ConfirmProps) -> Html {
    let action = use_action::<()>();
    let agree = {
        let (action, change, close) = (action.clone(), props.change.clone(), props.onclose.clone());
        move |_| action.run_then(change.emit(()), &close)
    };
    let agree = props.is_ready.then(|| Callback::from(agree));
    html! {
        <Dialog class="confirm" label={&props.question} onclose={&props.onclose}>
            <h2>{&props.question}</h2>
            {props.children.clone()}
            {inline_error(action.error())}
            {final_actions(props.verb.to_string(), props.is_grave, action.is_running(), agree, &props.onclose)}
        </Dialog>
    }
}

#[derive(Properties, PartialEq)]
pub struct DialogButtonProps {
    pub class: Classes,
    /// Its name, where its content does not say enough.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    /// Makes the dialog, given the way to close it.
    pub dialog: Callback<Callback<()>, Html>,
    pub children: Html,
}

#[component]
pub fn DialogButton(props: &DialogButtonProps) -> Html {
    let is_open = use_state_eq(|| false);
    let show = use_callback(is_open.setter(), |show, is_open| is_open.set(show));
    html! {
        <>
            <button
                type="button"
                class={props.class.clone()}
                aria-label={props.label.clone()}
                title={props.label.clone()}
                aria-haspopup="dialog"
                onclick={show.reform(|_| true)}
            >
                {props.children.clone()}
            </button>
            if *is_open {
                {props.dialog.emit(show.reform(|()| false))}
            }
        </>
    }
}
