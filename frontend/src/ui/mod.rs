//! The parts that screens are made of. None of them knows about projects.

mod actions;
mod avatar;
pub mod charts;
mod controls;
mod copy;
mod dialog;
mod disclosure;
mod download;
mod draft;
mod filtered;
mod forms;
mod icon;
mod qr;
mod roving;
pub mod scores;
mod search;
mod states;
mod text;
mod upload;

use gloo::utils::document;
use jiff::Timestamp;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

pub use self::actions::{ActionButton, Change, Confirm, DialogButton, change};
pub use self::avatar::{Avatar, hue_of};
pub use self::controls::{Select, chip_link, chip_menu, load_more, segment, view_link};
pub use self::copy::{Command, CopyButton};
pub use self::dialog::{Dialog, sheet};
pub use self::disclosure::Disclosure;
pub use self::download::Download;
pub use self::draft::{Draft, filled, typed_text, use_draft};
pub use self::filtered::{Field, Filtered};
pub use self::forms::{
    USUAL_SNOOZE_DAYS, close_action, final_actions, form_actions, menu, menu_field, radio,
    snooze_length,
};
pub use self::icon::{Icon, logo};
pub use self::qr::qr_code;
pub use self::roving::{Roving, use_roving};
pub use self::search::SearchBox;
pub use self::states::{empty, failure, inline_error, loaded, not_found, settled, skeleton};
pub use self::text::{blank, callout, heading, note, overline, tag, untranslated, warning};
pub use self::upload::file_button;
use crate::clock::use_clock;
use crate::i18n::{format, t};

#[derive(Properties, PartialEq)]
pub struct TitleProps {
    pub text: AttrValue,
}

/// Names the browser's tab and its history entry.
#[component]
pub fn Title(TitleProps { text }: &TitleProps) -> Html {
    use_effect_with(text.clone(), |text| document().set_title(&format!("{text} · Hangar")));
    Html::default()
}

pub fn focus(id: &str) {
    if let Some(element) = document().get_element_by_id(id) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

pub fn card(title: String, body: Html) -> Html {
    html! { <section class="card"><h2>{title}</h2>{body}</section> }
}

/// A card with its title and purpose beside it.
pub fn section(title: String, about: String, body: Html) -> Html {
    html! {
        <section class="setting">
            <header><h2>{title}</h2><p>{about}</p></header>
            <div class="card">{body}</div>
        </section>
    }
}

/// One of a screen's subjects: its title and purpose, what can be done about it, and its cards.
pub fn topic(title: String, about: String, actions: Html, body: Html) -> Html {
    html! {
        <section class="stack topic">
            <header>
                <div class="grow"><h2>{title}</h2><p>{about}</p></div>
                <div class="actions">{actions}</div>
            </header>
            {body}
        </section>
    }
}

/// The first items, and the others behind "and 3 more".
pub fn folded<T>(items: &[T], unfolded: usize, list: impl Fn(&[T]) -> Html) -> Html {
    let (first, others) = items.split_at(items.len().min(unfolded));
    html! {
        <>
            {list(first)}
            if !others.is_empty() {
                <details class="fold">
                    <summary>{t!("and-more", count = others.len())}</summary>
                    {list(others)}
                </details>
            }
        </>
    }
}

/// A line of a `<dl class="lines">`.
pub fn fact(name: String, value: Html) -> Html {
    html! { <div><dt>{name}</dt><dd>{value}</dd></div> }
}

/// How long ago, with the exact time on hover.
pub fn time(at: Timestamp) -> Html {
    html! { <Time {at} /> }
}

#[derive(Properties, PartialEq)]
struct TimeProps {
    at: Timestamp,
}

#[component]
fn Time(&TimeProps { at }: &TimeProps) -> Html {
    use_clock();
    html! {
        <time datetime={format::iso(at)} title={format::date_time(at)}>{format::relative(at)}</time>
    }
}

pub fn unknown() -> Html {
    html! { <span class="unknown">{t!("unknown")}</span> }
}

/// A count, which is never shown as zero when it could not be read.
pub fn count(count: Option<u32>) -> Html {
    count.map_or_else(unknown, |count| format::number(count).into())
}

pub fn path(path: &str) -> Html {
    html! { <code class="path" dir="ltr">{path}</code> }
}
