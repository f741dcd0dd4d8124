//! What came of asking for runs: those that were queued, and why others were not.

use hangar_api::jobs::JobKind;
use hangar_api::runs::{IsolationWish, NewRuns, QueuedRuns, Run, RunVerdict, SkippedRun};
use yew::prelude::*;

use super::{RunLink, row, words};
use crate::api::{self, use_action, use_remote};
use crate::i18n::t;
use crate::jobs::Obstacle;
use crate::shell::use_portfolio;
use crate::ui;

pub fn report(QueuedRuns { items, skipped }: &QueuedRuns, isolation: IsolationWish) -> Html {
    html! {
        <>
            <div role="status"><h3>{t!("upgrade-queued", count = items.len())}</h3></div>
            if !items.is_empty() {
                <ul id="queued" class="entries">
                    for run in items {
                        <li key={run.id}>{queued(run)}</li>
                    }
                </ul>
            }
            if !skipped.is_empty() {
                <h3>{t!("upgrade-skipped", count = skipped.len())}</h3>
                <ul id="skipped" class="entries">
                    for one in skipped {
                        <li key={one.project.as_str()}><Skipped skipped={one.clone()} {isolation} /></li>
                    }
                </ul>
            }
        </>
    }
}

fn queued(run: &Run) -> Html {
    html! {
        <p class="named">
            <RunLink id={run.id} class="link"><strong>{row::project(&run.job)}</strong></RunLink>
            <bdi>{run.report.upgrade.as_ref().map(words::versions)}</bdi>
            if !run.job.machine_online {
                {row::standing(run)}
            }
        </p>
    }
}

#[derive(Properties, PartialEq)]
pub struct SkippedProps {
    pub skipped: SkippedRun,
    pub isolation: IsolationWish,
    /// It was tried anyway, as the run with this id.
    #[prop_or_default]
    pub onqueued: Callback<i64>,
}

#[component]
pub fn Skipped(SkippedProps { skipped, isolation, onqueued }: &SkippedProps) -> Html {
    let action = use_action::<QueuedRuns>();
    let forced = action.outcome();
    if let Some(run) = forced.and_then(|reply| reply.items.first()) {
        return html! { <div class="named">{queued(run)}{ui::tag(None, t!("upgrade-now-queued"))}</div> };
    }
    let SkippedRun { project, verdict, detail, upgrade } =
        forced.and_then(|reply| reply.skipped.first()).unwrap_or(skipped);
    let can_force = matches!(verdict, RunVerdict::TooFresh | RunVerdict::FailedEarlier);
    let force = upgrade.as_ref().filter(|_| can_force).map(|upgrade| {
        let wanted = NewRuns {
            project: Some(project.clone()),
            all: false,
            package: Some(upgrade.name.clone()),
            ecosystem: Some(upgrade.ecosystem),
            to: Some(upgrade.to.clone()),
            force: true,
            isolation: *isolation,
        };
        let (action, onqueued) = (action.clone(), onqueued.clone());
        Callback::from(move |_| {
            let (request, onqueued) = (api::create_runs(wanted.clone()), onqueued.clone());
            let tell =
                move |reply: &QueuedRuns| reply.items.iter().for_each(|it| onqueued.emit(it.id));
            action.run(async move { request.await.inspect(tell) });
        })
    });
    let explanation = words::explanation(*verdict, detail.as_deref());
    html! {
        <div class="grow skipped-run">
            <p class="named">
                <strong><bdi>{project}</bdi></strong>
                <bdi>{upgrade.as_ref().map(words::versions)}</bdi>
                {words::tag(*verdict)}
            </p>
            if *verdict == RunVerdict::Fault {
                <MachineObstacle slug={project.clone()} otherwise={explanation} />
            } else {
                {explanation}
            }
            if let Some(onclick) = force {
                <button type="button" class="button small anyway" aria-busy={action.is_running().to_string()} {onclick}>
                    {t!("upgrade-anyway")}
                </button>
            }
            {ui::inline_error(action.error())}
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct MachineObstacleProps {
    pub slug: String,
    #[prop_or_default]
    pub otherwise: Html,
}

/// Why the machine with a project's live checkout would take no run.
#[component]
pub fn MachineObstacle(MachineObstacleProps { slug, otherwise }: &MachineObstacleProps) -> Html {
    let (project, portfolio) = (use_remote(api::project(slug)), use_portfolio());
    let live = project.ready().and_then(|project| project.checkouts.first());
    let machine = live.and_then(|live| portfolio.machine(&live.machine));
    let obstacle = machine.and_then(|it| Some(Obstacle::on(it, JobKind::Run)?.view(&it.name)));
    obstacle.unwrap_or_else(|| otherwise.clone())
}
