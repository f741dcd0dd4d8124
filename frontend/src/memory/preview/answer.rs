//! What an agent would get: the text, why each rule is in it, and what is not.

use hangar_api::contract::{
    Applicability, Contract, ContractItem, Evidence, Preview, Road, Scope, Trigger,
};
use hangar_api::refusal::RefusalCode;
use yew::prelude::*;

use crate::api::{Remote, use_preview};
use crate::deliveries::{exact_text, left_out, status};
use crate::i18n::{format, t};
use crate::memory::rule::kind_name;
use crate::ui;

#[derive(Properties, PartialEq)]
pub struct AnswerProps {
    pub request: Preview,
}

#[component]
pub fn Answer(AnswerProps { request }: &AnswerProps) -> Html {
    let answer = use_preview(request.clone());
    match &answer {
        // Trying again would not help.
        Remote::Failed(error) if error.is(RefusalCode::InvalidInput) => {
            ui::inline_error(Some(error))
        }
        _ => ui::loaded(&answer, ui::skeleton("rows", 4), |contract| view(contract)),
    }
}

fn view(contract: &Contract) -> Html {
    let Contract { items, manifest, omissions, presentation, .. } = contract;
    if presentation.profile == Road::Edit && items.is_empty() && manifest.is_empty() {
        return html! { <p class="callout" role="status">{t!("preview-nothing-on-edit")}</p> };
    }
    let chosen = html! {
        if items.is_empty() {
            {ui::blank(t!("preview-none-chosen"))}
        } else {
            <ul id="chosen" class="entries rules">{for items.iter().map(item)}</ul>
        }
    };
    let left_out = html! {
        <>
            {left_out(omissions, &contract.coverage, manifest)}
            if contract.continuation.is_some() {
                {ui::note(t!("preview-continues"))}
            }
        </>
    };
    html! {
        <>
            <div role="status">{status(contract.status)}</div>
            <div class="two-columns previewed">
                <section class="card">
                    <h2>{t!("exact-text")}</h2>
                    {exact_text(&presentation.text)}
                </section>
                <div class="stack">
                    {ui::card(t!("preview-chosen"), chosen)}
                    {ui::card(t!("preview-left-out"), left_out)}
                </div>
            </div>
        </>
    }
}

fn item(item: &ContractItem) -> Html {
    let reason = match item.trigger {
        Trigger::Always => t!("chosen-always"),
        Trigger::Place => t!("chosen-place"),
        Trigger::Id => t!("chosen-id"),
        Trigger::Path => t!("chosen-path"),
        Trigger::Words => {
            let words = item.matched_words.iter().map(|word| t!("chosen-word", word = word));
            t!("chosen-words", words = format::list(words))
        }
    };
    html! {
        <li key={item.unit.id.as_str()}>
            <div class="grow">
                <p dir="auto">{item.text.lines().next()}</p>
                <p class="note facts">
                    <span>{kind_name(item.unit.kind)}</span>
                    if item.scope == Scope::Global {
                        <span>{t!("note-everywhere")}</span>
                    }
                    if item.applicability == Applicability::Conditional {
                        <span class="warn">{t!("decision-conditional")}</span>
                    }
                    <span>{reason}</span>
                    {match item.evidence {
                        Evidence::Passing => html! { <span class="good">{t!("checks-passing")}</span> },
                        Evidence::Failing => html! { <span class="bad">{t!("checks-failing")}</span> },
                        Evidence::Unknown => html! { <span>{t!("checks-unsettled")}</span> },
                        Evidence::Unchecked | Evidence::Other => html! {},
                    }}
                </p>
            </div>
        </li>
    }
}
