//! Trying a check before it is saved.

use std::rc::Rc;

use hangar_api::checks::{CheckTrial, Expectation};
use hangar_api::jobs::{Job, JobResult};
use yew::prelude::*;

use super::seen::{result, state_seen};
use crate::api::{self, use_action, use_remote};
use crate::i18n::t;
use crate::jobs;
use crate::ui::{self, Icon};

#[derive(Properties, PartialEq)]
pub struct TrialProps {
    /// A slug.
    pub project: AttrValue,
    pub expect: Expectation,
    /// Gives the file's hash, when it was tried without one.
    pub onhash: Callback<String>,
}

fn asks_for_hash(expect: &Expectation) -> bool {
    matches!(expect, Expectation::FileHash { sha256, .. } if sha256.is_empty())
}

#[component]
pub fn Trial(TrialProps { project, expect, onhash }: &TrialProps) -> Html {
    let action = use_action::<(Expectation, Rc<Job>)>();
    let onclick = {
        let action = action.clone();
        let trial = CheckTrial { project: project.to_string(), expect: expect.clone() };
        move |_| {
            let (tried, request) = (trial.expect.clone(), api::try_check(trial.clone()));
            action.run(async move { Ok((tried, Rc::new(request.await?))) });
        }
    };
    // An answer says nothing about what has been typed since.
    let answered = action.outcome().filter(|outcome| {
        let (tried, is_hash) = (&outcome.0, matches!(expect, Expectation::FileHash { .. }));
        tried == expect || (is_hash && asks_for_hash(tried) && tried.path() == expect.path())
    });
    html! {
        <div class="trial">
            <button type="button" class="button try-check" aria-busy={action.is_running().to_string()} {onclick}>
                {Icon::Refresh.view()}{t!("check-try")}
            </button>
            <div class="grow" role="status">
                if let Some((tried, job)) = answered.map(|it| &**it) {
                    <Answer key={job.id} {job} onhash={asks_for_hash(tried).then(|| onhash.clone())} />
                }
            </div>
            {ui::inline_error(action.error())}
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct AnswerProps {
    job: Rc<Job>,
    onhash: Option<Callback<String>>,
}

#[component]
fn Answer(AnswerProps { job, onhash }: &AnswerProps) -> Html {
    let latest = use_remote(api::job(job.id));
    let job = latest.ready().unwrap_or(job);
    let seen = match &job.result {
        Some(JobResult::TryCheck { finding, branch, head }) => Some((finding, branch, head)),
        _ => None,
    };
    let learned = onhash.as_ref().and(seen).and_then(|(finding, ..)| finding.found.clone());
    let onhash = onhash.clone().unwrap_or_default();
    use_effect_with(learned.clone(), move |hash| {
        hash.iter().for_each(|it| onhash.emit(it.clone()))
    });
    let Some((finding, branch, head)) = seen else { return jobs::state(job, true) };
    let at = job.finished_at.unwrap_or(job.created_at);
    html! {
        <>
            if learned.is_some() {
                <p class="result">{t!("check-hash-learned")}</p>
            } else {
                {result(finding, true)}
            }
            {state_seen(&job.machine, branch.as_deref(), head.as_deref(), at)}
        </>
    }
}
