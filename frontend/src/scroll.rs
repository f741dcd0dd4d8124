//! Going back returns to where the screen was left.
//!
//! The browser tries this too, but sometimes before the screen is drawn, and then gets only as far
//! as the screen that is being left is tall.

use std::cell::RefCell;
use std::collections::HashMap;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use yew::prelude::*;

const FRAME_MS: u32 = 16;
const MOST_TRIES: u32 = 20;

thread_local! {
    static LEFT_AT: RefCell<HashMap<String, f64>> = RefCell::default();
}

fn address() -> String {
    window().location().href().unwrap_or_default()
}

/// To be called just before the address changes.
pub fn remember() {
    let top = window().scroll_y().unwrap_or_default();
    LEFT_AT.with_borrow_mut(|left_at| left_at.insert(address(), top));
}

#[hook]
pub fn use_restoration() {
    use_effect_with((), |()| {
        let listener = EventListener::new(&window(), "popstate", |_| {
            if let Some(top) = LEFT_AT.with_borrow_mut(|left_at| left_at.remove(&address())) {
                restore(address(), top, MOST_TRIES);
            }
        });
        move || drop(listener)
    });
}

/// Tries again while the screen is still too short.
fn restore(returned_to: String, top: f64, tries: u32) {
    Timeout::new(FRAME_MS, move || {
        if address() == returned_to {
            window().scroll_to_with_x_and_y(0.0, top);
            if tries > 1 && window().scroll_y().is_ok_and(|reached| reached + 1.0 < top) {
                restore(returned_to, top, tries - 1);
            }
        }
    })
    .forget();
}
