//! A run in a list.

use std::rc::Rc;

use hangar_api::jobs::Job;
use hangar_api::runs::{ProposalState, Run};
use yew::prelude::*;

use super::{address, isolation, words};
use crate::access::use_is_operator;
use crate::api::{Paged, Remote};
use crate::i18n::t;
use crate::jobs;
use crate::ui::{self, Icon};

#[derive(Properties, PartialEq)]
pub struct RunLinkProps {
    pub id: i64,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// For a viewer, who may not open a run, it is no link.
#[component]
pub fn RunLink(RunLinkProps { id, class, children }: &RunLinkProps) -> Html {
    if use_is_operator() {
        html! { <a class={class.clone()} href={address(*id)}>{children.clone()}</a> }
    } else {
        html! { <span class={class.clone()}>{children.clone()}</span> }
    }
}

/// The proposals that wait, if any does.
pub fn waiting(paged: &Paged<Run>) -> Html {
    let body = match &paged.list {
        Remote::Ready(runs) if !runs.items.is_empty() => {
            html! { <>{list("waiting-runs", &runs.items)}{ui::load_more(paged)}</> }
        }
        Remote::Failed(error) => ui::inline_error(Some(error)),
        _ => return Html::default(),
    };
    ui::topic(t!("runs-waiting"), t!("runs-waiting-about"), Html::default(), body)
}

pub fn list(id: &'static str, runs: &[Rc<Run>]) -> Html {
    html! { <ul {id} class="sheets runs">{for runs.iter().map(|run| row(run))}</ul> }
}

pub fn emblem(Run { job, report, .. }: &Run) -> Html {
    let Some(verdict) = report.verdict else { return jobs::emblem(job.state) };
    let tone = words::verdict(verdict).tone;
    let icon = match tone {
        _ if report.branch.is_some() => Icon::Branch,
        Some("good") => Icon::Check,
        Some(_) => Icon::Warning,
        None => Icon::Ban,
    };
    html! { <span class={classes!("emblem", tone)}>{icon.view()}</span> }
}

/// Its verdict or, without one, how its job stands.
pub fn standing(Run { job, report, .. }: &Run) -> Html {
    let text = match report.verdict {
        Some(verdict) => return words::tag(verdict),
        None => jobs::progress(job).unwrap_or_else(|| t!("run-no-result")),
    };
    html! { <span class="note">{text}</span> }
}

pub fn project(job: &Job) -> Option<Html> {
    job.checkout.as_ref().map(|checkout| html! { <bdi>{&checkout.name}</bdi> })
}

fn row(run: &Run) -> Html {
    let Run { id, job, proposal, report } = run;
    html! {
        <li key={*id}>
            <RunLink id={*id} class="run-row">
                {emblem(run)}
                <span class="what">
                    <span class="named">
                        <strong>{project(job)}</strong>
                        <bdi>{words::subject(report.upgrade.as_ref())}</bdi>
                    </span>
                    <span class="note facts">
                        {isolation::mark(report)}
                        <bdi>{&job.machine}</bdi>
                        {ui::time(job.finished_at.unwrap_or(job.created_at))}
                    </span>
                </span>
                <span class="named run-standing">
                    {standing(run)}
                    if let Some(state) = *proposal {
                        <span class={classes!("note", (state == ProposalState::Waiting).then_some("waits"))}>
                            {words::proposal(state)}
                        </span>
                    }
                </span>
            </RunLink>
        </li>
    }
}
