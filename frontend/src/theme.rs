//! Light or dark. `static/theme.js` applies the stored choice before the first paint.

use gloo::utils::{document_element, window};

const STORAGE_KEY: &str = "hangar-theme";
const ATTRIBUTE: &str = "data-theme";

#[derive(Clone, Copy, PartialEq)]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::System, Self::Light, Self::Dark];

    pub fn id(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }

    pub fn current() -> Self {
        let id = document_element().get_attribute(ATTRIBUTE);
        Self::ALL
            .into_iter()
            .find(|theme| id.as_deref() == Some(theme.id()))
            .unwrap_or(Self::System)
    }

    pub fn choose(self) {
        let _ = document_element().set_attribute(ATTRIBUTE, self.id());
        // Where storage is blocked, the choice lasts until the page is closed.
        if let Ok(Some(storage)) = window().local_storage() {
            let _ = storage.set_item(STORAGE_KEY, self.id());
        }
    }
}
