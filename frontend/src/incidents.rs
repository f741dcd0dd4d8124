//! Checks that failed: their evidence, and the owner's verdicts.

use std::rc::Rc;

use hangar_api::checks::CheckPurpose;
use hangar_api::incidents::{DeliveredBefore, Incident, IncidentQuery, IncidentVerdict};
use yew::prelude::*;

use crate::access::use_is_operator;
use crate::api::{self, Paged, use_paged};
use crate::checks::{expectation, finding, state_seen};
use crate::deliveries::Detail;
use crate::i18n::t;
use crate::memory::{View, kind_name, words};
use crate::navigation::use_parameters;
use crate::project::TabProps;
use crate::ui::{self, ActionButton, Avatar, DialogButton, Filtered, Icon};

/// What was expected and what was found, where and when, and whether it still is so.
pub fn evidence(incident: &Incident) -> Html {
    let seen = &incident.observation;
    let place = html! {
        <>
            {state_seen(&seen.machine, seen.branch.as_deref(), seen.head.as_deref(), seen.observed_at)}
            {ui::path(&seen.folder)}
        </>
    };
    let now = match incident.passes_now {
        true => html! { <span class="good">{t!("evidence-back")}</span> },
        false => t!("evidence-not-back").into(),
    };
    html! {
        <dl class="details parts proof">
            {ui::fact(t!("evidence-expected"), expectation(&incident.expect).into())}
            {ui::fact(t!("evidence-found"), html! { <strong>{finding(&seen.finding)}</strong> })}
            {ui::fact(t!("evidence-where"), place)}
            {ui::fact(t!("evidence-now"), now)}
        </dl>
    }
}

pub struct Shown {
    pub paged: Paged<Incident>,
    pub cards: Vec<Html>,
}

/// One that is judged keeps its card, so that no other slides under a finger.
#[hook]
pub fn use_incidents(query: IncidentQuery) -> Shown {
    let paged = use_paged(api::incidents(&query));
    let judged = use_state(Vec::<(IncidentQuery, Rc<Incident>)>::new);
    let is_operator = use_is_operator();
    let kept = judged.iter().rev().filter(|(asked, _)| *asked == query && query.judged.is_none());
    let listed = paged.list.ready().into_iter().flat_map(|list| &list.items);
    let mut incidents: Vec<_> = kept.map(|(_, incident)| incident).chain(listed).collect();
    incidents.sort_by_key(|it| std::cmp::Reverse((it.observation.observed_at, &it.id)));
    incidents.dedup_by_key(|it| it.id.clone());
    let onjudged = {
        let judged = judged.clone();
        Callback::from(move |incident| {
            judged
                .set(judged.iter().cloned().chain([(query.clone(), Rc::new(incident))]).collect());
        })
    };
    let cards = incidents.iter().map(|it| card(it, is_operator.then_some(&onjudged))).collect();
    Shown { paged, cards }
}

#[component]
pub fn Incidents(TabProps { project }: &TabProps) -> Html {
    let query = IncidentQuery { judged: use_parameters().switch("judged"), ..Default::default() };
    let Shown { paged, cards } =
        use_incidents(IncidentQuery { project: Some(project.slug.clone()), ..query.clone() });
    let title =
        if query.judged.is_some() { t!("incidents-none-judged") } else { t!("incidents-none") };
    let list = Filtered { path: View::Incidents.address(&project.slug), query };
    let incidents = ui::loaded(&paged.list, ui::skeleton("rows", 3), |_| match cards.is_empty() {
        true => ui::empty(Icon::Shield, title, t!("incidents-none-about"), html! {}),
        false => html! { <div class="stack">{for cards}</div> },
    });
    html! {
        <>
            <div class="toolbar">
                <div class="chips">
                    {list.choice(t!("incidents-waiting"), None, |query| &mut query.judged)}
                    {list.choice(t!("incidents-judged"), Some(true), |query| &mut query.judged)}
                </div>
            </div>
            {incidents}
            {ui::load_more(&paged)}
        </>
    }
}

fn verdict_name(verdict: IncidentVerdict) -> String {
    match verdict {
        IncidentVerdict::Confirmed => t!("incident-confirmed"),
        IncidentVerdict::FalsePositive => t!("incident-false-positive"),
    }
}

/// Without `onjudged`, it is only read.
fn card(incident: &Incident, onjudged: Option<&Callback<Incident>>) -> Html {
    let headline = match incident.purpose {
        CheckPurpose::Grounds => t!("incident-grounds"),
        CheckPurpose::Completion => t!("incident-completion"),
        CheckPurpose::Violation | CheckPurpose::Applicability => t!("incident-violation"),
    };
    let project = &incident.project;
    html! {
        <article key={incident.id.as_str()} class="card incident" aria-label={headline.clone()}>
            <header>
                <a class="identity grow" href={View::Incidents.address(&project.slug)}>
                    <Avatar name={project.name.clone()} />
                    <strong dir="auto">{&project.name}</strong>
                </a>
                <span class="note">{kind_name(incident.unit.kind)}</span>
            </header>
            {words(&incident.text)}
            <p class={classes!("callout", incident.verdict.is_none().then_some("warn"))}>
                {Icon::Warning.view()}{headline}
            </p>
            {evidence(incident)}
            {delivered(incident)}
            if let Some(onjudged) = onjudged {
                <div class="decide" role="group" aria-label={t!("incident-verdict")}>
                    {verdict_button(incident, IncidentVerdict::Confirmed, onjudged)}
                    {verdict_button(incident, IncidentVerdict::FalsePositive, onjudged)}
                </div>
            }
            <div role="status">
                if let Some(verdict) = incident.verdict {
                    <p class="facts note judged">
                        <span>{t!("incident-judged", verdict = verdict_name(verdict))}</span>
                        if let Some(token) = &incident.judged_by {
                            <span>{token}</span>
                        }
                    </p>
                }
            </div>
        </article>
    }
}

fn delivered(incident: &Incident) -> Html {
    let text = match incident.delivered_before {
        DeliveredBefore::Yes => t!("incident-delivered"),
        DeliveredBefore::Unknown => t!("incident-delivery-unknown"),
    };
    html! {
        <div class="note delivered-before">
            {text}{" "}
            if let Some(id) = incident.delivery.clone() {
                <DialogButton class="text-button" dialog={move |onclose| html! { <Detail id={id.clone()} {onclose} /> }}>
                    {t!("incident-see-delivery")}
                </DialogButton>
            }
        </div>
    }
}

fn verdict_button(
    incident: &Incident,
    verdict: IncidentVerdict,
    onjudged: &Callback<Incident>,
) -> Html {
    let change =
        ui::change((incident.id.clone(), onjudged.clone()), move |(id, onjudged)| async move {
            api::judge(&id, verdict).await.map(|judged| onjudged.emit(judged))
        });
    let is_pressed = incident.verdict == Some(verdict);
    html! {
        <ActionButton class={classes!("button", verdict.to_string(), is_pressed.then_some("primary"))} {is_pressed} {change}>
            {verdict_name(verdict)}
        </ActionButton>
    }
}
