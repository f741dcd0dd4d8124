//! The Inbox by keyboard. A key presses a button of the card that has the focus, and of no other.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::i18n::t;

pub fn legend() -> Html {
    let keys = [
        ("J", t!("inbox-key-next")),
        ("K", t!("inbox-key-previous")),
        ("A", t!("proposal-approve")),
        ("E", t!("memory-edit")),
        ("D", t!("memory-discard")),
        ("U", t!("memory-undo")),
    ];
    html! {
        <p class="inbox-keys note">
            for (key, action) in keys {
                <span><kbd>{key}</kbd>{action}</span>
            }
        </p>
    }
}

fn all(selector: &str) -> Vec<HtmlElement> {
    let Ok(found) = document().query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.item(index)?.dyn_into().ok()).collect()
}

fn focused_card() -> Option<Element> {
    document().active_element()?.closest(".proposal").ok()?
}

pub fn listen() -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "keydown", options, |event| {
        if let Some(press) = event.dyn_ref::<KeyboardEvent>()
            && !(press.ctrl_key() || press.meta_key() || press.alt_key())
            && all("dialog[open]").is_empty()
            && obey(&press.key().to_lowercase(), press.repeat()).is_some()
        {
            press.prevent_default();
        }
    })
}

fn obey(key: &str, is_held: bool) -> Option<()> {
    let (cards, focused) = (all(".proposal"), focused_card());
    let at = cards.iter().position(|card| Some(&**card) == focused.as_ref());
    let button = match key {
        "j" => return cards.get(at.map_or(0, |at| at + 1))?.focus().ok(),
        "k" => return cards.get(at.unwrap_or(0).saturating_sub(1))?.focus().ok(),
        // A key held down must not decide one proposal after another.
        _ if is_held => return None,
        "a" => ".approve",
        "e" => ".edit",
        "d" => ".discard",
        "u" => ".undo",
        _ => return None,
    };
    let own = |card: &HtmlElement| card.query_selector(button).ok().flatten();
    // Deciding moves the focus on, so what there is to undo lies behind it.
    let reach = if key == "u" { 0 } else { at? };
    let found = cards[reach..=at?].iter().rev().find_map(|card| Some((card, own(card)?)))?;
    found.0.focus().ok()?;
    found.1.unchecked_into::<HtmlElement>().click();
    Some(())
}

/// After a decision by keyboard, gives the focus to the next card that waits.
pub fn move_on_from(card_id: &str) {
    let cards = all(".proposal");
    let Some(at) = cards.iter().position(|card| card.id() == card_id) else { return };
    let is_by_keyboard = !all(".proposal:focus-visible, .proposal :focus-visible").is_empty();
    let next = cards[at + 1..].iter().find(|card| card.matches(":not(.decided)") == Ok(true));
    if is_by_keyboard {
        let _ = next.unwrap_or(&cards[at]).focus();
    }
}
