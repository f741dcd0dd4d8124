//! What a form holds before it is sent.

use std::ops::Deref;

use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

/// Read it in the callback that sends it: a key can come before the last one has been rendered.
#[derive(Clone)]
pub struct Draft<T>(UseStateHandle<T>);

#[hook]
pub fn use_draft<T, F>(initial: F) -> Draft<T>
where
    T: 'static,
    F: FnOnce() -> T,
{
    Draft(use_state(initial))
}

impl<T: Clone + 'static> Draft<T> {
    /// Puts each value that it is given into the draft.
    pub fn edit<V>(&self, set: impl Fn(&mut T, V) + 'static) -> Callback<V> {
        let draft = self.0.clone();
        Callback::from(move |value| {
            let mut changed = (*draft).clone();
            set(&mut changed, value);
            draft.set(changed);
        })
    }

    /// The same, for the text of an `<input>` or a `<textarea>`.
    pub fn typed(&self, set: impl Fn(&mut T, String) + 'static) -> Callback<InputEvent> {
        self.edit(set).reform(typed_text)
    }
}

pub fn typed_text(event: InputEvent) -> String {
    match event.target_dyn_into::<HtmlTextAreaElement>() {
        Some(area) => area.value(),
        None => event.target_unchecked_into::<HtmlInputElement>().value(),
    }
}

/// What was typed, trimmed, unless that leaves nothing.
pub fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

impl<T> Deref for Draft<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
