//! Search, filters, order and layout.

use gloo::timers::callback::Timeout;
use hangar_api::agents::agent_name;
use hangar_api::machines::Machine;
use hangar_api::projects::{Overview, ProjectQuery, ProjectSort};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::listing::{Layout, Listing};
use crate::i18n::t;
use crate::project::labels::state_name;
use crate::ui::{self, Icon, Select};
use crate::{machines, navigation};

const TYPING_PAUSE_MS: u32 = 150;

#[derive(Properties, PartialEq)]
pub struct SearchBoxProps {
    pub listing: Listing,
}

#[component]
pub fn SearchBox(SearchBoxProps { listing }: &SearchBoxProps) -> Html {
    let searched = listing.query.q.clone().unwrap_or_default();
    // What was typed and is not in the address yet.
    let draft = use_state(|| None::<String>);
    use_effect_with(
        ((*draft).clone(), listing.clone(), draft.setter()),
        |(text, listing, draft)| {
            let (listing, draft) = (listing.clone(), draft.clone());
            let pause = text.clone().map(|text| {
                Timeout::new(TYPING_PAUSE_MS, move || {
                    let address =
                        listing.with(|query| query.q = (!text.is_empty()).then_some(text));
                    // One entry in the history for a search, not one for each letter.
                    match listing.query.q {
                        Some(_) => navigation::replace(&address),
                        None => navigation::go(&address),
                    }
                    draft.set(None);
                })
            });
            move || drop(pause)
        },
    );
    let value = (*draft).clone().unwrap_or(searched);
    let oninput = move |event: InputEvent| {
        draft.set(Some(event.target_unchecked_into::<HtmlInputElement>().value()));
    };
    html! {
        <div class="search" role="search">
            {Icon::Search.view()}
            <input
                id="search"
                class="input"
                type="search"
                aria-label={t!("catalog-search")}
                placeholder={t!("catalog-search-hint")}
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                {value}
                {oninput}
            />
        </div>
    }
}

pub fn view(listing: &Listing, overview: Option<&Overview>, machines: &[Machine]) -> Html {
    let query = &listing.query;
    let all = Listing {
        query: ProjectQuery { q: query.q.clone(), ..listing.unfiltered().query },
        ..*listing
    };
    let by_machine = on_choice(listing, |query, machine| query.machine = machine);
    html! {
        <div class="toolbar">
            <div class="chips" role="group" aria-label={t!("filters")}>
                {ui::chip_link(t!("filter-all"), None, all.address(), all == *listing)}
                {overview.map(|overview| filters(listing, overview))}
                {machines::filter(machines, query.machine.as_deref(), by_machine)}
            </div>
            <div class="arrangement">{order(listing)}{layouts(listing)}</div>
        </div>
    }
}

fn on_choice<T: 'static>(listing: &Listing, change: fn(&mut ProjectQuery, T)) -> Callback<T> {
    let listing = listing.clone();
    Callback::from(move |value| navigation::go(&listing.with(|query| change(query, value))))
}

fn filters(listing: &Listing, overview: &Overview) -> Html {
    let query = &listing.query;
    let needs_attention = query.attention.is_some();
    let attention = listing.with(|query| query.attention = (!needs_attention).then_some(true));
    let states = overview.states.iter().map(|total| {
        let is_on = query.state == Some(total.state);
        let address = listing.with(|query| query.state = (!is_on).then_some(total.state));
        ui::chip_link(state_name(total.state), None, address, is_on)
    });
    let languages = overview.languages.iter().map(|total| (total.name.clone(), total.name.clone()));
    let agents =
        overview.agents.iter().map(|total| (total.id.clone(), agent_name(&total.id).into()));
    let count = Some(overview.attention);
    html! {
        <>
            {ui::chip_link(t!("filter-attention"), count, attention, needs_attention)}
            {for states}
            if !overview.languages.is_empty() {
                {ui::chip_menu(
                    t!("filter-language"),
                    t!("filter-any-language"),
                    languages.collect(),
                    query.language.as_deref(),
                    on_choice(listing, |query, language| query.language = language),
                )}
            }
            if !overview.agents.is_empty() {
                {ui::chip_menu(
                    t!("filter-agent"),
                    t!("filter-any-agent"),
                    agents.collect(),
                    query.agent.as_deref(),
                    on_choice(listing, |query, agent| query.agent = agent),
                )}
            }
        </>
    }
}

fn order(listing: &Listing) -> Html {
    let is_searching = listing.query.q.is_some();
    let default = if is_searching { ProjectSort::Relevance } else { ProjectSort::Recent };
    let current = listing.query.sort.unwrap_or(default);
    let options: Vec<_> = [
        (ProjectSort::Relevance, t!("sort-relevance")),
        (ProjectSort::Recent, t!("sort-recent")),
        (ProjectSort::Name, t!("sort-name")),
        (ProjectSort::Risk, t!("sort-risk")),
        (ProjectSort::Commits, t!("sort-commits")),
    ]
    .into_iter()
    .filter(|(sort, _)| *sort != ProjectSort::Relevance || is_searching || *sort == current)
    .map(|(sort, name)| (sort.to_string(), name))
    .collect();
    let onchange = on_choice(listing, |query, sort| query.sort = sort)
        .reform(move |value: String| value.parse().ok().filter(|sort| *sort != default));
    html! {
        <Select class="plain" label={t!("sort")} {options} value={current.to_string()} {onchange} />
    }
}

fn layouts(listing: &Listing) -> Html {
    let choices = [
        (Layout::Grid, Icon::Grid, t!("layout-grid")),
        (Layout::List, Icon::List, t!("layout-list")),
    ];
    html! {
        <div class="segmented compact" role="group" aria-label={t!("layout")}>
            for (layout, icon, name) in choices {
                <a
                    href={Listing { layout, ..listing.clone() }.address()}
                    aria-current={(layout == listing.layout).then_some("true")}
                    aria-label={name.clone()}
                    title={name}
                >
                    {icon.view()}
                </a>
            }
        </div>
    }
}
