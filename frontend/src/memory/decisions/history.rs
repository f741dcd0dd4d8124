//! A decision in full, with its changes, its other versions and its deliveries.

use std::rc::Rc;

use hangar_api::decisions::{self, Decision, DecisionRevision, DecisionState};
use yew::prelude::*;

use super::{parts, restore, standing, state_name};
use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::deliveries::RuleDeliveries;
use crate::i18n::t;
use crate::memory::history::HistoryProps;
use crate::memory::{or_purged, words};
use crate::predicates;
use crate::ui::{self, DialogButton};

#[component]
pub fn DecisionHistory(HistoryProps { id, onclose }: &HistoryProps) -> Html {
    let history = use_remote(api::decision(id));
    let is_operator = use_is_operator();
    let body = ui::loaded(&history, ui::skeleton("rows", 2), |history| {
        let decisions::DecisionHistory { decision, revisions, relatives } = &**history;
        html! {
            <>
                {words(decision.parts.headline())}
                {parts(&decision.parts, |_| true)}
                {predicates::view(&decision.predicates)}
                {standing(decision)}
                <dl class="lines">{for revisions.iter().map(revision)}</dl>
                if !relatives.is_empty() {
                    {ui::overline(t!("decision-relatives"))}
                    <ul class="entries rules relatives">{for relatives.iter().map(relative)}</ul>
                }
                <RuleDeliveries {id} />
                if is_operator && decision.state == DecisionState::Dismissed && in_force(history).is_none() {
                    <div class="actions">{restore(Rc::new(decision.clone()), Classes::new())}</div>
                }
            </>
        }
    });
    ui::sheet(t!("note-history"), onclose.clone(), body)
}

/// The active one of its family.
pub fn in_force(history: &decisions::DecisionHistory) -> Option<&Decision> {
    let mut family = std::iter::once(&history.decision).chain(&history.relatives);
    family.find(|decision| decision.state == DecisionState::Active)
}

fn revision(revision: &DecisionRevision) -> Html {
    let state = match revision.state {
        DecisionState::Active => t!("decision-active"),
        DecisionState::Dismissed => t!("decision-dismissed"),
        DecisionState::Withdrawn => t!("note-withdrawn"),
        DecisionState::Purged => t!("note-purged"),
        DecisionState::Other => t!("unknown"),
    };
    let facts = html! {
        <span class="facts note"><span>{&revision.decided_by}</span><span>{ui::time(revision.at)}</span></span>
    };
    ui::fact(format!("{}. {state}", revision.revision), facts)
}

fn relative(decision: &Decision) -> Html {
    let id = decision.id.clone();
    let dialog = move |onclose| html! { <DecisionHistory id={id.clone()} {onclose} /> };
    html! {
        <li key={decision.id.as_str()}>
            <div class="grow">
                <p dir="auto">{or_purged(decision.parts.headline())}</p>
                <p class="facts note">
                    <span>{state_name(decision)}</span><span>{ui::time(decision.created_at)}</span>
                </p>
            </div>
            <DialogButton class="button small" {dialog}>{t!("entry-details")}</DialogButton>
        </li>
    }
}
