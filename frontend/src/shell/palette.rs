//! ⌘K: go to any screen or project by typing part of its name.

use gloo::utils::document;
use hangar_api::MAX_PAGE_SIZE;
use hangar_api::projects::{ProjectCard, ProjectQuery};
use js_sys::JsString;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;
use yew_router::Routable;

use super::destinations::{Destination, destinations};
use super::typed::is_plain_words;
use crate::access::use_is_operator;
use crate::api::{self, Remote, use_paged};
use crate::i18n::t;
use crate::route::{Route, project_address};
use crate::ui::{self, Avatar, Dialog, Icon};
use crate::{navigation, search};

const MOST_PROJECTS: u32 = 8;

#[derive(Clone, PartialEq)]
enum Target {
    Address(String),
    /// Text to look for in the code.
    Search(String),
}

impl Target {
    fn open(self) {
        match self {
            Self::Address(address) => navigation::go(&address),
            Self::Search(text) => {
                search::hand_over(text);
                navigation::go(&Route::Search.to_path());
            }
        }
    }
}

struct Choice {
    target: Target,
    picture: Html,
    name: String,
    detail: Option<String>,
}

#[derive(Properties, PartialEq)]
pub struct PaletteProps {
    pub onclose: Callback<()>,
}

#[component]
pub fn Palette(PaletteProps { onclose }: &PaletteProps) -> Html {
    let is_operator = use_is_operator();
    let typed = use_state(String::new);
    let highlighted = use_state_eq(|| 0_usize);
    let is_submitted = use_state_eq(|| false);
    let words = typed.trim();
    // Text that must stay out of an address is matched here instead, against names alone.
    let is_sent = is_plain_words(words);
    let projects = use_paged(api::projects(&ProjectQuery {
        q: (is_sent && !words.is_empty()).then(|| words.to_owned()),
        limit: Some(if is_sent { MOST_PROJECTS } else { MAX_PAGE_SIZE }),
        ..ProjectQuery::default()
    }));
    let is_waiting = projects.is_stale || projects.list == Remote::Loading;

    let mut choices = screens_named(words, is_operator);
    let screens = choices.len();
    let wanted = fold(words);
    let cards = projects.list.ready().into_iter().flat_map(|list| &list.items);
    let cards = cards.filter(|card| is_sent || fold(&card.name).contains(&wanted));
    choices.extend(cards.take(MOST_PROJECTS as usize).map(|card| project(card)));
    let named = choices.len();
    if is_operator && !search::is_too_short(words) {
        choices.push(code_search(words));
    }
    let count = choices.len();
    let current = (*highlighted).min(count.saturating_sub(1));
    let open = onclose.reform(Target::open);

    // Enter may outrun the server: it then waits, rather than open what an earlier search found.
    let is_settled = !is_waiting || current < screens;
    let decision = (*is_submitted && is_settled)
        .then(|| choices.get(current).map(|choice| choice.target.clone()));
    use_effect_with(decision, {
        let (open, is_submitted) = (open.clone(), is_submitted.setter());
        move |decision| match decision {
            Some(Some(target)) => open.emit(target.clone()),
            Some(None) => is_submitted.set(false),
            None => {}
        }
    });
    use_effect_with(current, |current| reveal(*current));

    let oninput = {
        let (typed, highlighted) = (typed.setter(), highlighted.setter());
        let is_submitted = is_submitted.setter();
        move |event: InputEvent| {
            typed.set(ui::typed_text(event));
            highlighted.set(0);
            is_submitted.set(false);
        }
    };
    let onkeydown = {
        let highlighted = highlighted.setter();
        move |press: KeyboardEvent| {
            match press.key().as_str() {
                _ if press.is_composing() => return,
                "ArrowDown" if count > 0 => highlighted.set((current + 1) % count),
                "ArrowUp" if count > 0 => highlighted.set((current + count - 1) % count),
                "Enter" => is_submitted.set(true),
                _ => return,
            }
            press.prevent_default();
        }
    };
    let mut options: Vec<Html> = (choices.into_iter().enumerate())
        .map(|(index, choice)| option(index, choice, index == current, &open, highlighted.setter()))
        .collect();
    let search_options = options.split_off(named);
    let project_options = options.split_off(screens);
    html! {
        <Dialog class="palette" label={t!("palette-label")} {onclose}>
            <div class="palette-search">
                {Icon::Search.view()}
                <input
                    role="combobox"
                    aria-label={t!("palette-label")}
                    aria-controls="palette-choices"
                    aria-autocomplete="list"
                    aria-expanded={(count > 0).to_string()}
                    aria-activedescendant={(count > 0).then(|| option_id(current))}
                    placeholder={t!("palette-label")}
                    autocomplete="off"
                    autocapitalize="none"
                    spellcheck="false"
                    enterkeyhint="go"
                    {oninput}
                    {onkeydown}
                />
                <button type="button" class="button small" onclick={onclose.reform(|_| ())}>
                    {t!("close")}
                </button>
            </div>
            <div
                id="palette-choices"
                role="listbox"
                tabindex="-1"
                aria-label={t!("palette-results")}
                aria-busy={is_waiting.to_string()}
                hidden={count == 0}
            >
                {group(t!("palette-screens"), options)}
                {group(t!("catalog-title"), project_options)}
                {group(t!("palette-code"), search_options)}
            </div>
            <div class="palette-status" role="status">
                if let Remote::Failed(error) = &projects.list {
                    {ui::inline_error(Some(error))}
                } else if count == 0 && !is_waiting {
                    <p>{t!("palette-nothing", text = words)}</p>
                }
            </div>
            <p class="palette-keys note" aria-hidden="true">
                <span><kbd>{"↑"}</kbd><kbd>{"↓"}</kbd>{t!("palette-key-move")}</span>
                <span><kbd>{"↵"}</kbd>{t!("palette-key-open")}</span>
                <span><kbd>{"Esc"}</kbd>{t!("close")}</span>
            </p>
        </Dialog>
    }
}

/// Screens with a word that starts with `text`. A match inside a word would bury the projects.
fn screens_named(text: &str, is_operator: bool) -> Vec<Choice> {
    let wanted = format!(" {}", fold(text));
    destinations(is_operator)
        .into_iter()
        .filter(|destination| format!(" {}", fold(&destination.name)).contains(&wanted))
        .map(|Destination { route, icon, name }| Choice {
            target: Target::Address(route.to_path()),
            picture: icon.emblem(),
            name,
            detail: None,
        })
        .collect()
}

/// Without case or accents. The browser has the Unicode tables, so the app need not carry them.
fn fold(text: &str) -> String {
    let decomposed = String::from(JsString::from(text).to_lower_case().normalize("NFD"));
    decomposed.chars().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter)).collect()
}

fn project(card: &ProjectCard) -> Choice {
    Choice {
        target: Target::Address(project_address(&card.slug)),
        picture: html! { <Avatar name={card.name.clone()} image={card.icon.clone()} /> },
        name: card.name.clone(),
        detail: Some(card.description.as_ref().unwrap_or(&card.path).clone()),
    }
}

fn code_search(text: &str) -> Choice {
    Choice {
        target: Target::Search(text.to_owned()),
        picture: Icon::Code.emblem(),
        name: t!("palette-search", text = text),
        detail: None,
    }
}

fn option_id(index: usize) -> String {
    format!("palette-choice-{index}")
}

fn option(
    index: usize,
    choice: Choice,
    is_current: bool,
    open: &Callback<Target>,
    highlighted: UseStateSetter<usize>,
) -> Html {
    html! {
        <div
            id={option_id(index)}
            role="option"
            aria-selected={is_current.to_string()}
            onclick={open.reform(move |_| choice.target.clone())}
            onpointermove={move |_| highlighted.set(index)}
        >
            {choice.picture}
            <strong dir="auto">{choice.name}</strong>
            <span class="note" dir="auto">{choice.detail}</span>
        </div>
    }
}

fn group(name: String, options: Vec<Html>) -> Html {
    html! {
        if !options.is_empty() {
            <div role="group" aria-label={name.clone()}>
                <div class="overline" aria-hidden="true">{name}</div>
                {for options}
            </div>
        }
    }
}

fn reveal(index: usize) {
    if let Some(option) = document().get_element_by_id(&option_id(index)) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        option.scroll_into_view_with_scroll_into_view_options(&options);
    }
}
