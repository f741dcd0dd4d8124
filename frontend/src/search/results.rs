//! What a search has found so far, by project.

use std::cmp::Reverse;
use std::rc::Rc;

use hangar_api::inquiries::{Answer, NewInquiry};
use hangar_api::search::{ProjectHits, SearchQuery};
use hangar_api::skipped;
use yew::prelude::*;

use super::hits;
use crate::api::use_inquirer;
use crate::i18n::t;
use crate::ui::{self, Icon};
use crate::{inquiry, problems};

const PROJECTS_AT_A_TIME: usize = 25;

type Answered = Rc<Answer<ProjectHits>>;

#[derive(Properties, PartialEq)]
pub struct ResultsProps {
    pub wanted: NewInquiry,
    pub answers: Vec<Answered>,
    pub is_running: bool,
    /// Whether some checkout has not been searched.
    pub is_partial: bool,
}

#[component]
pub fn Results(ResultsProps { wanted, answers, is_running, is_partial }: &ResultsProps) -> Html {
    let shown = use_state(|| PROJECTS_AT_A_TIME);
    let mut found: Vec<_> = answers.iter().filter(|answer| answer.found.total > 0).collect();
    found.sort_by_key(|answer| (Reverse(answer.found.total), answer.checkout.id));
    let sum = |count: fn(&ProjectHits) -> u32| {
        answers.iter().map(|answer| u64::from(count(&answer.found))).sum::<u64>()
    };
    let mut skipped = Vec::new();
    for left in answers.iter().flat_map(|answer| &answer.found.skipped) {
        skipped::add(&mut skipped, left.reason, left.count);
    }
    let places = t!("machine-checkouts", count = found.len());
    let show_more = {
        let shown = shown.clone();
        move |_| shown.set(*shown + PROJECTS_AT_A_TIME)
    };
    let (title, hint) = match (answers.is_empty(), is_partial) {
        (true, true) => (t!("search-nowhere"), t!("search-nowhere-hint")),
        (false, true) => (t!("search-none-partial"), t!("search-none-partial-hint")),
        (_, false) => (t!("search-none"), t!("search-none-hint")),
    };
    html! {
        <div id="hits" class="results">
            <p class="note facts tally" role="status" aria-busy={is_running.to_string()}>
                if !found.is_empty() {
                    <strong>
                        {t!("search-found", count = sum(|hits| hits.total), places = places)}
                    </strong>
                }
                if !answers.is_empty() {
                    <span>{t!("search-searched", count = sum(|hits| hits.searched))}</span>
                }
                {inquiry::skipped(&skipped)}
            </p>
            {unread(answers)}
            if found.is_empty() && !is_running {
                {ui::empty(Icon::Search, title, hint, Html::default())}
            }
            <>
                for answer in found.iter().take(*shown) {
                    <Card key={answer.checkout.id} answer={Rc::clone(answer)} wanted={wanted.clone()} />
                }
            </>
            if found.len() > *shown {
                <div class="load-more">
                    <button type="button" class="button" onclick={show_more}>{t!("show-more")}</button>
                    <span class="note">
                        {t!("shown-of-total", shown = *shown, total = found.len())}
                    </span>
                </div>
            }
        </div>
    }
}

fn unread(answers: &[Answered]) -> Html {
    let troubled: Vec<_> = answers.iter().filter(|one| !one.found.problems.is_empty()).collect();
    html! {
        if !troubled.is_empty() {
            <details class="notice">
                <summary>{Icon::Warning.view()}{t!("search-unread", count = troubled.len())}</summary>
                for Answer { checkout, found, .. } in troubled.into_iter().map(Rc::as_ref) {
                    <div>
                        <p class="note facts"><bdi>{&checkout.machine}</bdi>{ui::path(&checkout.path)}</p>
                        {problems::list(&found.problems)}
                    </div>
                }
            </details>
        }
    }
}

#[derive(Properties, PartialEq)]
struct CardProps {
    answer: Answered,
    wanted: NewInquiry,
}

#[component]
fn Card(CardProps { answer, wanted }: &CardProps) -> Html {
    let rest = use_inquirer();
    let checkout = &answer.checkout;
    let asked = rest.asked.as_ref();
    let whole =
        asked.and_then(|asked| asked.hits.iter().find(|one| one.checkout.id == checkout.id));
    let found = &whole.unwrap_or(answer).found;
    let is_running = asked.is_some_and(|asked| asked.is_running());
    let everything = NewInquiry {
        search: wanted.search.clone().map(|query| SearchQuery { all: true, ..query }),
        project: Some(checkout.slug.clone()),
        machine: Some(checkout.machine.clone()),
        ..wanted.clone()
    };
    let onclick = (!is_running).then(|| rest.ask.reform(move |_| Some(everything.clone())));
    let count = ui::tag(None, t!("search-hits", count = found.total));
    html! {
        <article class="card answer">
            {inquiry::heading(checkout, None, count)}
            {hits::by_file(&found.hits)}
            if found.hits.len() < found.total as usize {
                if whole.is_some() {
                    {ui::note(t!("search-capped", count = found.hits.len()))}
                } else {
                    <button
                        type="button"
                        class="button small rest"
                        aria-busy={is_running.to_string()}
                        {onclick}
                    >
                        {t!("search-rest", count = found.total)}
                    </button>
                    if let Some(error) = asked.and_then(|asked| asked.error.as_ref()) {
                        {ui::inline_error(Some(error))}
                    } else if asked.is_some() && !is_running {
                        <p class="inline-error" role="alert">
                            {t!("search-rest-failed", machine = &checkout.machine)}
                        </p>
                    }
                }
            }
        </article>
    }
}
