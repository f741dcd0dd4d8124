//! How an inquiry is going, and which machines have not answered it.

use std::rc::Rc;

use hangar_api::inquiries::{Inquiry, Unasked};
use hangar_api::jobs::{Job, JobKind, JobResult, JobState};
use hangar_api::machines::Machine;
use hangar_api::refusal::RefusalCode;
use yew::prelude::*;

use super::Scope;
use crate::api::{self, ApiError, Inquirer, use_remote};
use crate::i18n::{format, t};
use crate::jobs::{self, Followed, Obstacle};
use crate::machines::is_online;
use crate::shell::{Portfolio, use_portfolio};
use crate::ui::{self, Icon};

#[derive(Properties, PartialEq)]
pub struct StatusProps {
    kind: JobKind,
    scope: Scope,
    /// None until something is asked.
    inquiry: Option<Rc<Inquiry>>,
    error: Option<ApiError>,
    is_running: bool,
    /// None once it has been told to stop.
    cancel: Option<Callback<()>>,
}

impl Status {
    pub fn of(inquirer: &Inquirer, kind: JobKind, scope: &Scope) -> Html {
        let asked = inquirer.asked.as_ref();
        html! {
            <Status
                {kind}
                scope={scope.clone()}
                inquiry={asked.and_then(|asked| asked.inquiry.clone())}
                error={asked.and_then(|asked| asked.error.clone())}
                is_running={asked.is_some_and(|asked| asked.is_running())}
                cancel={asked.filter(|asked| !asked.is_cancelled()).map(|_| inquirer.cancel.clone())}
            />
        }
    }
}

#[component]
pub fn Status(props: &StatusProps) -> Html {
    let portfolio = use_portfolio();
    let silent = match &props.inquiry {
        Some(inquiry) => {
            let unasked = inquiry.unasked.iter().map(|one| refused(one, props.kind, &portfolio));
            let jobs = (inquiry.jobs.iter())
                .filter(|job| falls_short(job) && (!props.is_running || job.state.is_finished()))
                .map(|job| shortfall(job, props.kind));
            listed(t!("inquiry-unanswered"), unasked.chain(jobs).collect())
        }
        None if props.is_running => Html::default(),
        None => match props.scope.project.clone() {
            Some(slug) => {
                html! { <UnableHolders {slug} kind={props.kind} scope={props.scope.clone()} /> }
            }
            None => unable(&portfolio, props.kind, &props.scope, |machine| machine.checkouts > 0),
        },
    };
    html! {
        <div class="inquiry" role="status">
            {ui::inline_error(props.error.as_ref())}
            if props.is_running {
                {progress(props.inquiry.as_deref(), props.cancel.as_ref())}
            }
            {silent}
        </div>
    }
}

/// Whether any checkout that was asked about has gone without an answer.
pub fn unanswered(inquiry: &Inquiry) -> bool {
    !inquiry.unasked.is_empty() || inquiry.jobs.iter().any(falls_short)
}

fn falls_short(job: &Job) -> bool {
    job.state != JobState::Succeeded
        || matches!(job.result, Some(JobResult::Examined { unreached_total: 1.., .. }))
}

fn progress(inquiry: Option<&Inquiry>, cancel: Option<&Callback<()>>) -> Html {
    let at_work = (inquiry.into_iter().flat_map(|inquiry| &inquiry.jobs))
        .filter(|job| !job.state.is_finished());
    html! {
        <div class="card asking">
            <span class="emblem turning">{Icon::Refresh.view()}</span>
            <div class="grow">
                <strong>
                    {if cancel.is_some() { t!("inquiry-running") } else { t!("job-cancelling") }}
                </strong>
                for job in at_work {
                    <div class="job"><bdi>{&job.machine}</bdi><div>{jobs::state(job, false)}</div></div>
                }
            </div>
            if let Some(cancel) = cancel {
                <button type="button" class="button small" onclick={cancel.reform(|_| ())}>
                    {t!("cancel")}
                </button>
            }
        </div>
    }
}

fn listed(title: String, entries: Vec<Html>) -> Html {
    html! {
        if !entries.is_empty() {
            <section class="card alert unanswered"><h2>{title}</h2>{for entries}</section>
        }
    }
}

fn entry(machine: &str, cause: Html) -> Html {
    html! {
        <ul class="entries">
            <li>
                <span class="emblem warn">{Icon::Machine.view()}</span>
                <div class="grow"><strong><bdi>{machine}</bdi></strong>{cause}</div>
            </li>
        </ul>
    }
}

pub fn offline(machine: &str) -> Html {
    html! { <div class="obstacle"><p>{t!("inquiry-offline", machine = machine)}</p></div> }
}

fn shortfall(job: &Job, kind: JobKind) -> Html {
    match job.state {
        state if state.is_finished() => entry(&job.machine, jobs::state(job, true)),
        _ if kind == JobKind::Search && !job.machine_online => {
            entry(&job.machine, offline(&job.machine))
        }
        _ if kind == JobKind::Search => entry(&job.machine, jobs::state(job, true)),
        // It answers when it is back, which may be while this page is open.
        _ => html! { <Followed job={Rc::new(job.clone())} /> },
    }
}

fn refused(Unasked { machine, refusal }: &Unasked, kind: JobKind, portfolio: &Portfolio) -> Html {
    let cause = match portfolio.machine(machine).and_then(|known| Obstacle::on(known, kind)) {
        Some(obstacle) => obstacle.view(machine),
        None if refusal.code == RefusalCode::NoWorker => offline(machine),
        None => html! {
            <div class="obstacle">
                <p>{ApiError::Refused(refusal.clone()).message()}</p>
                <small class="detail facts" lang="en">
                    <span>{&refusal.error}</span>
                    <span>{&refusal.hint}</span>
                </small>
            </div>
        },
    };
    entry(machine, cause)
}

#[derive(Properties, PartialEq)]
struct HoldersProps {
    slug: String,
    kind: JobKind,
    scope: Scope,
}

#[component]
fn UnableHolders(HoldersProps { slug, kind, scope }: &HoldersProps) -> Html {
    let project = use_remote(api::project(slug));
    let checkouts = project.ready().map_or(&[][..], |project| &project.checkouts);
    unable(&use_portfolio(), *kind, scope, |machine| {
        checkouts.iter().any(|one| one.machine == machine.name && one.missing_since.is_none())
    })
}

/// The machines that would not answer now, of those that hold something to look at.
fn unable(
    portfolio: &Portfolio,
    kind: JobKind,
    scope: &Scope,
    holds: impl Fn(&Machine) -> bool,
) -> Html {
    let (names, entries): (Vec<_>, Vec<_>) = (portfolio.machine_list().iter())
        .filter(|machine| holds(machine) && machine.retired_at.is_none())
        .filter(|machine| scope.machine.as_ref().is_none_or(|name| *name == machine.name))
        .filter_map(|machine| {
            let cause = match Obstacle::on(machine, kind) {
                Some(obstacle) => obstacle.view(&machine.name),
                None if is_online(machine) => return None,
                None => offline(&machine.name),
            };
            Some((&machine.name, entry(&machine.name, cause)))
        })
        .unzip();
    html! {
        if !names.is_empty() {
            <details class="notice unable">
                <summary>
                    {Icon::Warning.view()}
                    {t!("inquiry-unable", count = names.len(), machines = format::list(names))}
                </summary>
                <div>{for entries}</div>
            </details>
        }
    }
}
