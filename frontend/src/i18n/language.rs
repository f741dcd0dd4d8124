//! Which language the reader wants.

use gloo::events::EventListener;
use gloo::utils::{document, document_element, window};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlDocument};

const COOKIE: &str = "hangar_language";
const COOKIE_SECONDS: u32 = 400 * 86_400;
const CHANGED: &str = "hangar:language-changed";

macro_rules! messages {
    ($code:literal) => {
        messages!($code: "common", "connect", "access", "catalog", "project", "risk", "facts", "dependencies", "copies", "corrections", "machines", "jobs", "curation", "inquiries", "search", "secrets", "disk", "instructions", "memory", "decisions", "checks", "commitments", "forgetting", "storage", "deliveries", "sessions", "hooks", "consent", "rescue", "packages", "advisories", "notifications", "handoff", "runs", "spend", "finding", "bridge", "twin", "apps")
    };
    ($code:literal: $($file:literal),*) => {
        concat!($(include_str!(concat!("../../locales/", $code, "/", $file, ".ftl"))),*)
    };
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    English,
    Spanish,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Spanish];

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Spanish => "es",
        }
    }

    /// What its speakers call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Spanish => "Español",
        }
    }

    pub(super) fn messages(self) -> &'static str {
        match self {
            Self::English => messages!("en"),
            Self::Spanish => messages!("es"),
        }
    }

    pub fn preferred() -> Self {
        let cookies = document().unchecked_into::<HtmlDocument>().cookie().unwrap_or_default();
        Self::negotiate(&cookies, &browser_languages())
    }

    pub fn current() -> Self {
        let tag = document_element().get_attribute("lang").unwrap_or_default();
        Self::from_tag(&tag).unwrap_or(Self::English)
    }

    /// Switches to this language, and remembers it.
    pub fn choose(self) {
        let cookie =
            format!("{COOKIE}={}; Path=/; Max-Age={COOKIE_SECONDS}; SameSite=Lax", self.code());
        let _ = document().unchecked_into::<HtmlDocument>().set_cookie(&cookie);
        super::activate(self);
        if let Ok(event) = Event::new(CHANGED) {
            let _ = window().dispatch_event(&event);
        }
    }

    /// The tag for numbers and dates, which follow the reader's region.
    pub(super) fn locale(self) -> String {
        self.regional_tag(&browser_languages()).to_owned()
    }

    fn from_tag(tag: &str) -> Option<Self> {
        let code = tag.split('-').next()?;
        Self::ALL.into_iter().find(|language| language.code().eq_ignore_ascii_case(code))
    }

    fn negotiate(cookies: &str, browser: &[String]) -> Self {
        let chosen = cookies
            .split(';')
            .filter_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('='));
        let mut tags = chosen.chain(browser.iter().map(String::as_str));
        tags.find_map(Self::from_tag).unwrap_or(Self::English)
    }

    /// `Intl` throws on a malformed tag, and some browsers report one, such as `en-US@posix`.
    fn regional_tag(self, browser: &[String]) -> &str {
        let is_region = |text: &str| match text.len() {
            2 => text.bytes().all(|byte| byte.is_ascii_alphabetic()),
            3 => text.bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        };
        let is_usable = |tag: &&String| {
            tag.split_once('-')
                .is_some_and(|(code, region)| code == self.code() && is_region(region))
        };
        browser.iter().find(is_usable).map_or(self.code(), String::as_str)
    }
}

fn browser_languages() -> Vec<String> {
    window().navigator().languages().iter().filter_map(|tag| tag.as_string()).collect()
}

pub fn on_language_change(callback: impl Fn() + 'static) -> EventListener {
    EventListener::new(&window(), CHANGED, move |_| callback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cookie_comes_before_the_browser_and_english_last() {
        let browser = ["fr-CA".to_owned(), "es-MX".to_owned(), "en".to_owned()];
        assert_eq!(Language::negotiate("a=b; hangar_language=en", &browser), Language::English);
        assert_eq!(Language::negotiate("hangar_language=tlh", &browser), Language::Spanish);
        assert_eq!(Language::negotiate("", &browser[..1]), Language::English);
    }

    #[test]
    fn only_a_well_formed_region_is_kept() {
        let browser = ["en-US@posix".to_owned(), "es-419".to_owned()];
        assert_eq!(Language::English.regional_tag(&browser), "en");
        assert_eq!(Language::Spanish.regional_tag(&browser), "es-419");
    }
}
