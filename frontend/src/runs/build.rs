//! Whether a project still builds, on its page.

use hangar_api::runs::{Run, RunOutcome, RunQuery};
use yew::prelude::*;

use super::dialog::RunDialog;
use super::{RunLink, isolation, list_address, row, steps, words};
use crate::access::use_is_operator;
use crate::api::{self, use_remote, use_run};
use crate::i18n::t;
use crate::ui::{self, DialogButton};

/// Enough to reach past those that are under way or were cancelled.
const LATEST: u32 = 10;

#[derive(Properties, PartialEq)]
pub struct BuildCardProps {
    pub slug: String,
}

#[component]
pub fn BuildCard(BuildCardProps { slug }: &BuildCardProps) -> Html {
    let (project, is_operator) = (Some(slug.clone()), use_is_operator());
    let query =
        RunQuery { project, builds: Some(true), limit: Some(LATEST), ..RunQuery::default() };
    let checks = ui::settled(&use_remote(api::runs(&query)), |page| {
        let unsettled = page.items.first().filter(|run| run.report.verdict.is_none());
        html! {
            <>
                if let Some(run) = unsettled {
                    <p class="named">{when(run)}{row::standing(run)}</p>
                }
                {page.items.iter().find_map(|run| result(run, is_operator))}
                if page.items.is_empty() {
                    {ui::blank(t!("build-never"))}
                }
            </>
        }
    });
    let project = slug.clone();
    let dialog = move |onclose| html! { <RunDialog project={project.clone()} {onclose} /> };
    html! {
        <section id="build" class="card">
            <h2>{t!("build-title")}</h2>
            <div class="stack" aria-live="polite">{checks}</div>
            <div class="actions">
                if is_operator {
                    <DialogButton class="button small check-build" {dialog}>{t!("task-build")}</DialogButton>
                }
                <a class="more" href={list_address(Some(slug.clone()))}>{t!("build-see-runs")}</a>
            </div>
        </section>
    }
}

fn when(Run { id, job, .. }: &Run) -> Html {
    html! {
        <span class="note"><RunLink id={*id} class="link">{ui::time(job.finished_at.unwrap_or(job.created_at))}</RunLink></span>
    }
}

fn result(run: &Run, is_operator: bool) -> Option<Html> {
    let (report, verdict) = (&run.report, run.report.verdict?);
    Some(html! {
        <>
            <p class="named">
                {words::tag(verdict)}
                <span class="note facts">
                    {when(run)}
                    <span>{words::duration(report.seconds)}</span>
                    {isolation::mark(report)}
                </span>
            </p>
            {words::explanation(verdict, report.detail.as_deref())}
            for warning in words::warnings(report) {
                <p class="note warn">{warning}</p>
            }
            if is_operator && report.outcome == Some(RunOutcome::Failed) {
                <Excerpt id={run.id} />
            }
        </>
    })
}

#[derive(Properties, PartialEq)]
struct ExcerptProps {
    id: i64,
}

/// A list leaves it out, as it may quote code.
#[component]
fn Excerpt(&ExcerptProps { id }: &ExcerptProps) -> Html {
    let run = use_run(id);
    let excerpt = run.ready().and_then(|run| run.report.excerpt.as_deref());
    excerpt.map(|text| steps::log(t!("build-excerpt"), text.trim())).unwrap_or_default()
}
