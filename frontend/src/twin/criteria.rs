//! The criteria: those that wait for the owner, and all the others.

use std::rc::Rc;

use hangar_api::MAX_PAGE_SIZE;
use hangar_api::contract::UnitKind;
use hangar_api::criteria::{
    Criterion, CriterionChange, CriterionQuery, CriterionState, Holdback, Support,
};
use yew::prelude::*;

use super::form::{CriterionForm, topic_name};
use super::{View, observations, priced};
use crate::access::use_is_operator;
use crate::api::{self, use_paged, use_remote};
use crate::checks::{self, Unit};
use crate::i18n::t;
use crate::memory::{or_purged, words};
use crate::navigation::use_parameters;
use crate::ui::{self, ActionButton, DialogButton, Filtered, Icon};
use crate::{finding, forgetting, predicates};

fn needs_owner(it: &Criterion) -> bool {
    it.is_waiting() || (it.served && it.doubted_on.is_some())
}

#[component]
pub fn Waiting() -> Html {
    let query = CriterionQuery { limit: Some(MAX_PAGE_SIZE), ..CriterionQuery::default() };
    let (paged, is_operator) = (use_paged(api::twin::criteria(&query)), use_is_operator());
    ui::loaded(&paged.list, ui::skeleton("rows", 1), |list| {
        let rows = list.items.iter().filter(|it| needs_owner(it)).map(|it| row(it, is_operator));
        html! { <ul class="entries memory-rows" id="suggested">{for rows}</ul> }
    })
}

#[component]
pub fn Criteria() -> Html {
    let query =
        CriterionQuery { past: use_parameters().switch("past"), ..CriterionQuery::default() };
    let (paged, is_operator) = (use_paged(api::twin::criteria(&query)), use_is_operator());
    let filters = Filtered { path: View::Taste.address(), query };
    let list = ui::loaded(&paged.list, ui::skeleton("rows", 3), |list| {
        let rows = Vec::from_iter(
            list.items.iter().filter(|it| !needs_owner(it)).map(|it| row(it, is_operator)),
        );
        match filters.query.past {
            _ if !rows.is_empty() => {
                html! { <div class="card"><ul class="entries memory-rows" id="criteria">{for rows}</ul></div> }
            }
            Some(true) => ui::blank(t!("twin-no-past")),
            _ => ui::empty(Icon::Person, t!("twin-empty"), t!("twin-empty-about"), Html::default()),
        }
    });
    let dialog = |onclose| html! { <CriterionForm {onclose} /> };
    let teach = html! { <DialogButton class="button primary teach" {dialog}>{Icon::Plus.view()}{t!("twin-teach")}</DialogButton> };
    let body = html! {
        <>
            <div class="chips">
                {filters.choice(t!("decisions-active"), None, |query| &mut query.past)}
                {filters.choice(t!("notes-past"), Some(true), |query| &mut query.past)}
            </div>
            {list}
            {ui::load_more(&paged)}
        </>
    };
    ui::topic(
        t!("twin-criteria"),
        t!("twin-criteria-about"),
        html! { if is_operator { {priced(teach, false)} } },
        body,
    )
}

fn row(it: &Rc<Criterion>, is_operator: bool) -> Html {
    let Support { conversations, days, projects } = it.support;
    let support = t!("twin-support", count = conversations, days = days, projects = projects);
    let evidence = observations::quotes(&it.evidence);
    html! {
        <li key={it.id.as_str()} data-state={it.state.to_string()}>
            <div class="grow">
                {words(&it.text)}
                {predicates::view(&it.predicates)}
                {standing(it)}
                if let Some(id) = it.replaces.clone().filter(|_| it.is_waiting()) {
                    <p class="callout warn">{Icon::Swap.view()}<span>{t!("twin-replaces")}{" "}<q><CriterionText {id} /></q></span></p>
                }
                if let Some(why) = why_it_waits(it) {
                    {ui::note(why)}
                }
                if !it.evidence.is_empty() {
                    <details class="fold" open={it.is_waiting()}><summary>{support}</summary>{evidence}</details>
                }
            </div>
            <div class="actions">{actions(it, is_operator)}</div>
        </li>
    }
}

fn why_it_waits(it: &Criterion) -> Option<String> {
    match (it.state, it.holdback, &it.doubted_on) {
        (_, _, Some(machine)) if it.served => Some(t!("twin-doubted", machine = machine)),
        (CriterionState::Proposed, ..) if it.evidence.is_empty() => {
            Some(t!("twin-proposed-by", actor = &it.decided_by))
        }
        (_, Some(Holdback::ThinSupport), _) => Some(t!("twin-thin")),
        (_, Some(Holdback::NearVeto), _) => Some(t!("twin-near-veto")),
        (_, Some(Holdback::NoRoom), _) => Some(t!("error-taste-full")),
        _ => None,
    }
}

fn standing(it: &Criterion) -> Html {
    let (tone, state) = match it.state {
        _ if it.unverified => (Some("bad"), t!("decision-unverified")),
        CriterionState::Signed => (Some("good"), t!("criterion-signed")),
        CriterionState::Inferred if it.served => (Some("warn"), t!("criterion-published")),
        CriterionState::Inferred => (Some("warn"), t!("criterion-inferred")),
        CriterionState::Proposed => (Some("warn"), t!("criterion-proposed")),
        CriterionState::Vetoed => (None, t!("criterion-vetoed")),
        CriterionState::Retired => (None, t!("criterion-retired")),
        CriterionState::Withdrawn => (None, t!("note-withdrawn")),
        CriterionState::Purged => (None, t!("note-purged")),
        CriterionState::Other => (None, t!("unknown")),
    };
    html! {
        <div class="named">
            {ui::tag(tone, state)}
            <p class="facts note">
                <bdi>{it.project.as_ref().map_or_else(|| t!("note-everywhere"), |project| project.name.clone())}</bdi>
                <span>{topic_name(&it.topic)}</span>
                <span>{ui::time(it.changed_at)}</span>
            </p>
        </div>
    }
}

fn actions(it: &Rc<Criterion>, is_operator: bool) -> Html {
    use CriterionState::{Inferred, Proposed, Purged, Signed, Vetoed, Withdrawn};
    let is_live = matches!(it.state, Inferred | Proposed | Signed);
    let as_it_is = CriterionChange { revision: Some(it.revision), ..CriterionChange::default() };
    let sign = ui::change((it.id.clone(), as_it_is), api::twin::sign);
    let (veto, original) = (ui::change((it.id.clone(), it.revision), api::twin::veto), it.clone());
    let dialog = move |onclose| html! { <CriterionForm original={original.clone()} {onclose} /> };
    let unit = Unit {
        kind: UnitKind::Criterion,
        id: it.id.clone(),
        text: it.text.clone(),
        project: it.project.as_ref().map(|project| project.slug.clone()).unwrap_or_default(),
        everywhere: it.project.is_none(),
        // A check is tried in a project, and this screen has none to offer.
        is_current: it.state == Signed && it.project.is_some(),
    };
    let is_unsigned = it.state != Signed || it.doubted_on.is_some() || it.unverified;
    html! {
        <>
            if is_operator && is_live {
                if is_unsigned {
                    <ActionButton class="button small primary sign" change={sign}>{t!("twin-sign")}</ActionButton>
                }
                <DialogButton class="button small edit" {dialog}>{t!("memory-edit")}</DialogButton>
                <ActionButton class="button small veto" change={veto}>{t!("twin-veto")}</ActionButton>
                if needs_owner(it) {
                    {finding::cost_tag(false)}
                }
            } else if is_operator && it.state == Vetoed {
                <ActionButton class="button small sign" change={sign}>{t!("decision-restore")}</ActionButton>
            }
            {checks::button(unit, it.checks, is_operator)}
            if is_operator && it.state != Purged && !needs_owner(it) {
                {forgetting::rule_button(&it.id, &it.text, it.state == Withdrawn)}
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct TextProps {
    pub id: AttrValue,
}

#[component]
pub fn CriterionText(TextProps { id }: &TextProps) -> Html {
    use_remote(api::twin::criterion(id))
        .ready()
        .map_or_else(|| ui::path(id), |it| or_purged(&it.text))
}
