//! A project's decisions.

mod form;
mod history;
pub mod proposed;

use std::rc::Rc;

use hangar_api::contract::UnitKind;
use hangar_api::decisions::{Decision, DecisionQuery, DecisionState, Part, Parts};
use strum::VariantArray;
use yew::prelude::*;

use self::form::DecisionForm;
pub use self::history::DecisionHistory;
use super::{View, words};
use crate::access::use_is_operator;
use crate::api::{self, use_paged};
use crate::checks::{self, Unit};
use crate::deliveries::last_delivery;
use crate::i18n::t;
use crate::navigation::use_parameters;
use crate::project::TabProps;
use crate::ui::{self, ActionButton, Confirm, DialogButton, Filtered, Icon};
use crate::{forgetting, predicates};

#[derive(Clone)]
enum Writing {
    New,
    Successor(Rc<Decision>),
}

#[component]
pub fn Decisions(TabProps { project }: &TabProps) -> Html {
    let parameters = use_parameters();
    let (q, past) = (parameters.get("q"), parameters.switch("past"));
    let query = DecisionQuery { q, past, ..DecisionQuery::default() };
    // An opening quote is typed before any word is.
    let q = query.q.clone().filter(|typed| typed.contains(char::is_alphanumeric));
    let is_narrowed = q.is_some();
    let asked = DecisionQuery { project: Some(project.slug.clone()), q, ..query.clone() };
    let paged = use_paged(api::decisions(&asked));
    let is_operator = use_is_operator();
    // Not in its row, which goes if the decision is changed elsewhere while it is being revised.
    let writing = use_state(|| None::<Writing>);
    let write = use_callback(writing.setter(), |wanted, writing| writing.set(wanted));
    let list = Filtered { path: View::Decisions.address(&project.slug), query };

    let decisions = ui::loaded(&paged.list, ui::skeleton("rows", 3), |list| {
        let (icon, title, text) = match list.total {
            0 if is_narrowed => {
                (Icon::Search, t!("decisions-no-match"), t!("journal-no-match-about"))
            }
            0 if past.is_some() => {
                (Icon::Clock, t!("decisions-no-past"), t!("decisions-no-past-about"))
            }
            0 => (Icon::Branch, t!("decisions-empty"), t!("decisions-empty-about")),
            _ => {
                let rows = list
                    .items
                    .iter()
                    .map(|it| row(it, &project.slug, is_operator.then_some(&write)));
                return html! { <div class="card"><ul class="entries memory-rows">{for rows}</ul></div> };
            }
        };
        ui::empty(icon, title, text, Html::default())
    });
    let form = writing.as_ref().map(|writing| {
        let original = match writing {
            Writing::New => None,
            Writing::Successor(original) => Some(original.clone()),
        };
        html! { <DecisionForm slug={project.slug.clone()} {original} onclose={write.reform(|()| None)} /> }
    });
    html! {
        <>
            <div class="toolbar">
                {list.search(t!("decisions-search"), t!("journal-search-hint"), |query| &mut query.q)}
                <div class="chips">
                    {list.choice(t!("decisions-active"), None, |query| &mut query.past)}
                    {list.choice(t!("notes-past"), Some(true), |query| &mut query.past)}
                </div>
                if is_operator {
                    <button
                        type="button"
                        class="button primary write-decision"
                        aria-haspopup="dialog"
                        onclick={write.reform(|_| Some(Writing::New))}
                    >
                        {Icon::Plus.view()}{t!("decision-write")}
                    </button>
                }
            </div>
            <div class="results" aria-busy={paged.is_stale.to_string()}>{decisions}</div>
            {ui::load_more(&paged)}
            {form}
        </>
    }
}

/// Without `write`, it is only read.
fn row(decision: &Rc<Decision>, project: &str, write: Option<&Callback<Option<Writing>>>) -> Html {
    let is_active = decision.state == DecisionState::Active;
    let is_served = is_active && !(decision.expired || decision.unverified || decision.conflict);
    let (id, dismissed, revised) = (decision.id.clone(), decision.clone(), decision.clone());
    let history = move |onclose| html! { <DecisionHistory id={id.clone()} {onclose} /> };
    let dismiss = move |onclose| dismiss(&dismissed, onclose);
    let is_withdrawn = decision.state == DecisionState::Withdrawn;
    let unit = Unit {
        kind: UnitKind::Decision,
        id: decision.id.clone(),
        text: decision.parts.headline().to_owned(),
        project: project.to_owned(),
        everywhere: decision.everywhere,
        is_current: is_active,
    };
    let is_brief = |part| matches!(part, Part::Rationale | Part::Conditions | Part::Exceptions);
    html! {
        <li key={decision.id.as_str()}>
            <div class="grow">
                {words(decision.parts.headline())}
                {parts(&decision.parts, is_brief)}
                {predicates::view(&decision.predicates)}
                if let Some(others) = parts(&decision.parts, |part| !is_brief(part)) {
                    <details class="fold"><summary>{t!("entry-details")}</summary>{others}</details>
                }
                {standing(decision)}
                if is_served || decision.last_delivery.is_some() {
                    {last_delivery(decision.last_delivery.as_ref(), is_active.then_some(decision.revision))}
                }
                if decision.unverified {
                    {ui::callout(Some("bad"), Icon::Warning, t!("decision-unverified-about"))}
                }
                if decision.conflict {
                    {ui::callout(Some("bad"), Icon::Warning, t!("decision-conflict-about"))}
                }
            </div>
            <div class="actions">
                if let Some(write) = write.filter(|_| is_active) {
                    if !decision.conflict {
                        <button
                            type="button"
                            class="button small revise"
                            aria-haspopup="dialog"
                            onclick={write.reform(move |_| Some(Writing::Successor(revised.clone())))}
                        >
                            {t!("decision-revise")}
                        </button>
                    }
                    <DialogButton class="button small dismiss" dialog={dismiss}>{t!("decision-dismiss")}</DialogButton>
                } else if write.is_some() && decision.state == DecisionState::Dismissed && decision.successor.is_none() {
                    {restore(decision.clone(), classes!("small"))}
                }
                {checks::button(unit, decision.checks, write.is_some())}
                <DialogButton class="button small show-history" dialog={history}>{t!("note-history")}</DialogButton>
                if write.is_some() && decision.state != DecisionState::Purged {
                    {forgetting::rule_button(&decision.id, decision.parts.headline(), is_withdrawn)}
                }
            </div>
        </li>
    }
}

fn part_name(part: Part) -> String {
    match part {
        Part::Decision => t!("part-decision"),
        Part::Goal => t!("part-goal"),
        Part::Context => t!("part-context"),
        Part::Constraints => t!("part-constraints"),
        Part::Alternatives => t!("part-alternatives"),
        Part::Rationale => t!("part-rationale"),
        Part::Outcome => t!("part-outcome"),
        Part::Conditions => t!("part-conditions"),
        Part::Exceptions => t!("part-exceptions"),
    }
}

/// Those that are wanted, written, and not the headline, if there are any.
fn parts(parts: &Parts, is_wanted: impl Fn(Part) -> bool) -> Option<Html> {
    let headline = if parts.decision.is_some() { Part::Decision } else { Part::Goal };
    let lines: Vec<_> = (Part::VARIANTS.iter().copied())
        .filter(|part| *part != headline && is_wanted(*part))
        .filter_map(|part| {
            Some(ui::fact(part_name(part), html! { <p dir="auto">{parts.get(part)?}</p> }))
        })
        .collect();
    (!lines.is_empty()).then(|| html! { <dl class="details parts">{for lines}</dl> })
}

fn state_name(decision: &Decision) -> String {
    match decision.state {
        DecisionState::Active => t!("decision-active"),
        DecisionState::Dismissed if decision.successor.is_some() => t!("decision-revised"),
        DecisionState::Dismissed => t!("decision-dismissed"),
        DecisionState::Withdrawn => t!("note-withdrawn"),
        DecisionState::Purged => t!("note-purged"),
        DecisionState::Other => t!("unknown"),
    }
}

/// Its tags, its age and its last day.
fn standing(decision: &Decision) -> Html {
    let is_conditional = decision.parts.conditions.is_some();
    let tags = [
        (decision.state != DecisionState::Active, None, state_name(decision)),
        (decision.unverified, Some("bad"), t!("decision-unverified")),
        (decision.conflict, Some("bad"), t!("decision-conflict")),
        (decision.expired, Some("warn"), t!("note-expired")),
        (is_conditional, Some("warn"), t!("decision-conditional")),
        (decision.everywhere, None, t!("note-everywhere")),
    ];
    html! {
        <div class="named">
            for (_, tone, name) in tags.into_iter().filter(|(holds, ..)| *holds) {
                {ui::tag(tone, name)}
            }
            <p class="facts note">
                <span>{ui::time(decision.created_at)}</span>
                if let Some(day) = decision.valid_until {
                    <span>{t!("note-until", day = day.to_string())}</span>
                }
            </p>
        </div>
    }
}

fn restore(decision: Rc<Decision>, size: Classes) -> Html {
    let change = ui::change(decision, api::restore_decision);
    html! {
        <ActionButton class={classes!("button", "restore", size)} {change}>{t!("decision-restore")}</ActionButton>
    }
}

fn dismiss(decision: &Rc<Decision>, onclose: Callback<()>) -> Html {
    let change = ui::change(decision.clone(), api::dismiss_decision);
    html! {
        <Confirm question={t!("decision-dismiss-question")} verb={t!("decision-dismiss")} is_grave=true {change} {onclose}>
            <p>{t!("decision-dismiss-effect")}</p>
            <p class="note-text" dir="auto">{decision.parts.headline()}</p>
        </Confirm>
    }
}
