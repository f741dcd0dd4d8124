//! Text to take to a terminal.

use gloo::timers::callback::Timeout;
use gloo::utils::{body, document, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{HtmlDocument, HtmlElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::Icon;
use crate::i18n::t;

const CONFIRMATION_MS: u32 = 2000;

#[derive(Properties, PartialEq)]
pub struct CommandProps {
    /// What the button copies.
    pub text: AttrValue,
    /// A shorter form to show in its place, line by line.
    #[prop_or_default]
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    None,
    Copied,
    Blocked,
}

impl Attempt {
    fn caption(self) -> Html {
        let (icon, label) = match self {
            Self::None => (Icon::Copy, t!("copy")),
            Self::Copied => (Icon::Check, t!("copied")),
            Self::Blocked => (Icon::Warning, t!("copy-blocked")),
        };
        html! { <>{icon.view()}<span aria-live="polite">{label}</span></> }
    }

    fn tone(self) -> Option<&'static str> {
        (self == Self::Copied).then_some("good")
    }
}

#[hook]
fn use_copy(text: &AttrValue) -> (Attempt, Callback<MouseEvent>) {
    let attempt = use_state(|| Attempt::None);
    use_effect_with((*attempt, attempt.setter()), |(attempt, setter)| {
        let setter = setter.clone();
        let timer = (*attempt == Attempt::Copied)
            .then(|| Timeout::new(CONFIRMATION_MS, move || setter.set(Attempt::None)));
        move || drop(timer)
    });
    let onclick = {
        let (text, attempt) = (text.clone(), attempt.setter());
        move |_| {
            let (text, attempt) = (text.clone(), attempt.clone());
            spawn_local(async move {
                attempt.set(if copy(&text).await { Attempt::Copied } else { Attempt::Blocked });
            });
        }
    };
    (*attempt, onclick.into())
}

#[derive(Properties, PartialEq)]
pub struct CopyButtonProps {
    pub text: AttrValue,
}

/// For a text that is shown beside it.
#[component]
pub fn CopyButton(CopyButtonProps { text }: &CopyButtonProps) -> Html {
    let (attempt, onclick) = use_copy(text);
    html! {
        <button type="button" class={classes!("button", attempt.tone())} {onclick}>{attempt.caption()}</button>
    }
}

#[component]
pub fn Command(CommandProps { text, lines }: &CommandProps) -> Html {
    let (attempt, onclick) = use_copy(text);
    html! {
        <div class="command">
            <code dir="ltr">
                if lines.is_empty() || attempt == Attempt::Blocked {
                    <span>{text}</span>
                } else {
                    for line in lines {
                        <span>{line}</span>
                    }
                }
            </code>
            <button
                type="button"
                class={classes!("button", "small", attempt.tone())}
                title={text.clone()}
                {onclick}
            >
                {attempt.caption()}
            </button>
        </div>
    }
}

async fn copy(text: &str) -> bool {
    // Browsers offer the clipboard API only over HTTPS and on localhost.
    let clipboard = window().navigator().clipboard();
    if !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok() {
        return true;
    }
    copy_by_selection(text).unwrap_or(false)
}

fn copy_by_selection(text: &str) -> Result<bool, JsValue> {
    let focused = document().active_element();
    let area: HtmlTextAreaElement = document().create_element("textarea")?.unchecked_into();
    area.set_class_name("offstage");
    area.set_read_only(true);
    area.set_value(text);
    // Nothing outside a modal dialog can be selected.
    let dialog = document().query_selector("dialog[open]")?;
    dialog.unwrap_or_else(|| body().into()).append_child(&area)?;
    area.select();
    let copied = document().unchecked_into::<HtmlDocument>().exec_command("copy");
    area.remove();
    if let Some(focused) = focused {
        focused.unchecked_into::<HtmlElement>().focus()?;
    }
    copied
}
