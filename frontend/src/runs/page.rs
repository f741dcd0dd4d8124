//! A run's own page.

use std::rc::Rc;

use hangar_api::jobs::{Job, Task};
use hangar_api::refusal::RefusalCode;
use hangar_api::runs::{Run, Upgrade};
use yew::prelude::*;

use super::dialog::RunDialog;
use super::patch::Patch;
use super::proposal::Proposal;
use super::{Candidate, isolation, list_address, row, steps, words};
use crate::api::{self, Remote, use_run};
use crate::i18n::t;
use crate::route::project_address;
use crate::ui::{self, ActionButton, DialogButton, Icon, Title};
use crate::{advisories, jobs};

const SHORT_COMMIT: usize = 8;

#[derive(Properties, PartialEq)]
pub struct RunScreenProps {
    pub id: i64,
}

#[component]
pub fn RunScreen(&RunScreenProps { id }: &RunScreenProps) -> Html {
    match use_run(id) {
        Remote::Failed(error) if error.is(RefusalCode::NotFound) => ui::not_found(t!("run-gone")),
        run => ui::loaded(&run, ui::skeleton("page", 3), view),
    }
}

fn view(run: &Rc<Run>) -> Html {
    let report = &run.report;
    let patch = report.patch.clone().filter(|text| !text.is_empty());
    let patch = patch.map(|text| html! { <Patch {text} is_cut={report.patch_is_cut} /> });
    html! {
        <>
            {heading(run)}
            <div class="two-columns run">
                <div class="stack">
                    {verdict(run)}
                    if let Some(state) = run.proposal {
                        <Proposal {run} {state} />
                    }
                    // Without a branch to merge, what went wrong matters more than what was changed.
                    {patch.clone().filter(|_| run.proposal.is_some())}
                    {steps::cards(&report.steps)}
                    {patch.filter(|_| run.proposal.is_none())}
                </div>
                <div class="stack">
                    {isolation::card(report)}
                    {report.upgrade.as_ref().and_then(|it| cleared(it, run.proposal.is_some()))}
                </div>
            </div>
        </>
    }
}

fn heading(Run { job, report, .. }: &Run) -> Html {
    let subject = words::subject(report.upgrade.as_ref());
    html! {
        <header class="heading run-heading">
            <Title text={subject.clone()} />
            <h1><bdi>{subject}</bdi></h1>
            <a class="more" href={list_address(None)}>{t!("runs-all")}</a>
            <p class="facts">
                if let Some(checkout) = &job.checkout {
                    <span>
                        <a class="link" href={project_address(&checkout.slug)}>{row::project(job)}</a>
                    </span>
                }
                <span>{Icon::Machine.view()}<bdi>{&job.machine}</bdi></span>
                {ui::time(report.started_at.unwrap_or(job.created_at))}
                if report.outcome.is_some() {
                    <span>{words::duration(report.seconds)}</span>
                }
                if let Some(base) = &report.base {
                    <span title={base.clone()}>
                        {t!("run-base", commit = base.get(..SHORT_COMMIT).unwrap_or(base))}
                    </span>
                }
            </p>
        </header>
    }
}

fn verdict(run: &Run) -> Html {
    let Run { id, job, report, .. } = run;
    let is_over = job.state.is_finished();
    html! {
        <section id="verdict" class="card">
            <div class="run-verdict-line">
                {row::emblem(run)}
                <div class="grow" role="status">
                    if let Some(why) = report.verdict {
                        <h2>{words::verdict(why).label}</h2>
                        {words::explanation(why, report.detail.as_deref())}
                    } else {
                        <h2>{if is_over { t!("run-no-result-title") } else { t!("run-no-result-yet") }}</h2>
                        {jobs::state(job, true)}
                    }
                </div>
                if is_over {
                    {again(job)}
                } else if !job.cancelling {
                    <ActionButton class="button cancel-run" change={ui::change(*id, api::cancel_job)}>
                        {t!("cancel")}
                    </ActionButton>
                }
            </div>
            {for words::warnings(report).map(ui::warning)}
        </section>
    }
}

/// Its dialog starts from what was asked for, which may not be what was had.
fn again(job: &Job) -> Option<Html> {
    let Task::Run { upgrade, isolation } = &job.task else { return None };
    let (project, isolation) = (job.checkout.as_ref()?.slug.clone(), *isolation);
    let package = upgrade.as_ref().map(Candidate::tried);
    let dialog = move |onclose| {
        html! { <RunDialog project={project.clone()} package={package.clone()} {isolation} is_again=true {onclose} /> }
    };
    Some(html! {
        <DialogButton class="button run-again" {dialog}>{Icon::Refresh.view()}{t!("retry")}</DialogButton>
    })
}

fn cleared(upgrade: &Upgrade, is_proposed: bool) -> Option<Html> {
    let href = advisories::address_of(upgrade.ecosystem, &upgrade.name);
    let title = if is_proposed { t!("run-clears") } else { t!("run-would-clear") };
    let body = html! {
        <>
            <ul id="cleared">
                for id in &upgrade.advisories {
                    <li><code dir="ltr">{id}</code></li>
                }
            </ul>
            <a class="more" {href}>{t!("advisories-title")}</a>
        </>
    };
    (!upgrade.advisories.is_empty()).then(|| ui::card(title, body))
}
