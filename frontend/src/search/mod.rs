//! The Search screen. What is searched for may be a key, so it is never in an address or stored.

mod hits;
mod results;

use std::cell::RefCell;

use gloo::events::EventListener;
use gloo::utils::window;
use hangar_api::inquiries::NewInquiry;
use hangar_api::jobs::{JobKind, Task};
use hangar_api::search::{MIN_SEARCH_CHARS, SearchQuery};
use yew::prelude::*;
use yew_router::Routable;

use self::results::Results;
use crate::api::{ApiError, use_inquirer};
use crate::i18n::t;
use crate::inquiry::{self, Filters, Scope, Status, use_scope};
use crate::navigation::{self, use_parameters, with_query};
use crate::route::Route;
use crate::shell::use_portfolio;
use crate::ui::{self, Icon};

const FIELD: &str = "code-search";
/// How the server starts a refusal of the text, which means nothing to someone at the screen.
const REFUSED_FIELD: &str = "`search.text` is not valid: ";
const HANDED: &str = "hangar:search-handed";

thread_local! {
    static HANDED_TEXT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Has the Search screen look for `text`, now if it is shown or else when it opens.
pub fn hand_over(text: String) {
    HANDED_TEXT.set(Some(text));
    if let Ok(event) = Event::new(HANDED) {
        let _ = window().dispatch_event(&event);
    }
}

fn address(scope: &Scope, language: Option<&str>) -> String {
    with_query(&with_query(&Route::Search.to_path(), scope), &[("language", language)])
}

#[component]
pub fn SearchScreen() -> Html {
    let scope = use_scope();
    let language: Option<String> = use_parameters().get("language");
    let portfolio = use_portfolio();
    let inquirer = use_inquirer();
    let typed = use_state(String::new);
    // With a count, so that the same text can be searched for again.
    let submitted = use_state(|| None::<(String, u32)>);
    let regex = use_state(|| false);
    let case_sensitive = use_state(|| false);

    use_effect_with((typed.setter(), submitted.setter()), |(typed, submitted)| {
        let (typed, submitted) = (typed.clone(), submitted.clone());
        let take = move || {
            if let Some(text) = HANDED_TEXT.take() {
                typed.set(text.clone());
                submitted.set(Some((text, 0)));
            }
        };
        take();
        let listener = EventListener::new(&window(), HANDED, move |_| take());
        move || drop(listener)
    });
    // After the navigation has given the focus to the screen.
    use_effect_with((), |()| wasm_bindgen_futures::spawn_local(async { ui::focus(FIELD) }));

    let is_short = submitted.as_ref().is_some_and(|(text, _)| is_too_short(text));
    let round = submitted.as_ref().map_or(0, |(_, round)| *round);
    let wanted = submitted.as_ref().filter(|_| !is_short).map(|(text, _)| NewInquiry {
        search: Some(SearchQuery {
            text: text.clone(),
            regex: *regex,
            case_sensitive: *case_sensitive,
            language: language.clone(),
            all: false,
        }),
        ..inquiry::wanted(Task::Search, &scope)
    });
    use_effect_with((wanted, round), {
        let ask = inquirer.ask.clone();
        move |(wanted, _)| ask.emit(wanted.clone())
    });

    let onsubmit = {
        let (typed, submitted) = (typed.clone(), submitted.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            submitted.set(Some(((*typed).clone(), round.wrapping_add(1))));
        }
    };
    let oninput = {
        let typed = typed.setter();
        move |event: InputEvent| typed.set(ui::typed_text(event))
    };
    let languages = (portfolio.overview.ready().into_iter().flat_map(|all| &all.languages))
        .map(|total| (total.name.clone(), total.name.clone()));
    let by_language = Callback::from({
        let scope = scope.clone();
        move |name: Option<String>| navigation::go(&address(&scope, name.as_deref()))
    });
    let rescoped = Callback::from({
        let language = language.clone();
        move |scope| address(&scope, language.as_deref())
    });
    let asked = inquirer.asked.as_ref();
    let fault = (asked.and_then(|asked| asked.error.as_ref()))
        .filter(|error| error.field() == Some("search.text"));
    let is_invalid = is_short || fault.is_some();
    html! {
        <>
            {ui::heading(t!("search-title"), t!("search-about"))}
            <form class="code-search" role="search" autocomplete="off" {onsubmit}>
                <div class="search">
                    {Icon::Search.view()}
                    <input
                        id={FIELD}
                        class="input"
                        type="search"
                        aria-label={t!("search-label")}
                        aria-invalid={is_invalid.then_some("true")}
                        aria-describedby={is_invalid.then_some("search-fault")}
                        placeholder={t!("search-label")}
                        autocomplete="off"
                        autocapitalize="none"
                        autocorrect="off"
                        spellcheck="false"
                        enterkeyhint="search"
                        value={(*typed).clone()}
                        {oninput}
                    />
                </div>
                <button type="submit" class="button primary">{t!("search-submit")}</button>
            </form>
            <div class="chips" role="group" aria-label={t!("filters")}>
                {toggle("search-regex", t!("search-regex"), &regex)}
                {toggle("search-case", t!("search-case"), &case_sensitive)}
                {ui::chip_menu(
                    t!("filter-language"),
                    t!("filter-any-language"),
                    languages.collect(),
                    language.as_deref(),
                    by_language,
                )}
                <Filters scope={scope.clone()} address={rescoped} />
            </div>
            if is_invalid {
                {refusal(fault)}
            } else {
                {Status::of(&inquirer, JobKind::Search, &scope)}
                if let Some(asked) = asked {
                    if let Some(inquiry) = &asked.inquiry {
                        <Results
                            key={inquiry.id}
                            wanted={asked.wanted.clone()}
                            answers={asked.hits.clone()}
                            is_running={asked.is_running()}
                            is_partial={asked.error.is_some() || inquiry::unanswered(inquiry)}
                        />
                    }
                } else {
                    {ui::empty(Icon::Code, t!("search-idle"), t!("search-idle-hint"), Html::default())}
                }
            }
        </>
    }
}

pub fn is_too_short(text: &str) -> bool {
    text.chars().count() < MIN_SEARCH_CHARS
}

fn toggle(id: &'static str, name: String, state: &UseStateHandle<bool>) -> Html {
    let (is_on, state) = (**state, state.setter());
    html! {
        <button
            type="button"
            {id}
            class={classes!("chip", "toggle", is_on.then_some("on"))}
            aria-pressed={is_on.to_string()}
            onclick={move |_| state.set(!is_on)}
        >
            {name}
        </button>
    }
}

/// Without a `fault` from the server, the text is too short.
fn refusal(fault: Option<&ApiError>) -> Html {
    html! {
        <p id="search-fault" class="inline-error" role="alert">
            if let Some(fault) = fault {
                {t!("search-refused")}
                <code class="detail" lang="en" dir="ltr">{fault.detail().map(|text| text.trim_start_matches(REFUSED_FIELD))}</code>
            } else {
                {t!("search-too-short", count = MIN_SEARCH_CHARS)}
            }
        </p>
    }
}
