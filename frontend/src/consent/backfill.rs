//! Reading history from before it was allowed: a preview, then that preview's confirmation.

use std::rc::Rc;

use hangar_api::capture::BackfillRange;
use hangar_api::jobs::{Job, JobKind, JobResult, NewJob, Task};
use hangar_api::programs::AgentProgram;
use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use yew::prelude::*;

use crate::api::{self, Action, use_action, use_remote};
use crate::hooks::agent_menu;
use crate::i18n::t;
use crate::jobs::{self, Obstacle};
use crate::machines::{in_service, is_online};
use crate::project::use_project_names;
use crate::shell::use_portfolio;
use crate::ui::{self, Select, use_draft};

const USUAL_DAYS: i64 = 30;

#[derive(Clone)]
struct Wanted {
    machine: String,
    agent: AgentProgram,
    /// Empty for all.
    project: String,
    from: String,
    until: String,
}

impl Wanted {
    fn preview(&self) -> Option<NewJob> {
        let range = BackfillRange {
            agent: self.agent,
            project: Some(self.project.clone()).filter(|slug| !slug.is_empty()),
            from: self.from.parse().ok()?,
            until: self.until.parse().ok()?,
        };
        let task = Task::Backfill { range, plan: None };
        Some(NewJob { task, machine: Some(self.machine.clone()), checkout: None })
    }
}

fn today() -> Date {
    let now = Timestamp::from_millisecond(js_sys::Date::now() as i64).unwrap_or_default();
    Offset::UTC.to_datetime(now).date()
}

#[derive(Properties, PartialEq)]
pub struct BackfillProps {
    /// Those whose history may be read.
    pub agents: Vec<AgentProgram>,
    pub onclose: Callback<()>,
}

#[component]
pub fn Backfill(BackfillProps { agents, onclose }: &BackfillProps) -> Html {
    let portfolio = use_portfolio();
    let machines = Vec::from_iter(in_service(portfolio.machine_list()));
    let likeliest = machines.iter().find(|machine| is_online(machine)).or(machines.first());
    let draft = use_draft(|| Wanted {
        machine: likeliest.map(|machine| machine.name.clone()).unwrap_or_default(),
        agent: agents.first().copied().unwrap_or(AgentProgram::ClaudeCode),
        project: String::new(),
        from: today().saturating_sub(USUAL_DAYS.days()).to_string(),
        until: today().to_string(),
    });
    let mut projects = use_project_names();
    projects.insert(0, (String::new(), t!("backfill-all-projects")));
    let create = use_action::<Job>();

    let preview = draft.preview();
    // What was previewed for other choices can no longer be confirmed.
    let sent = create.outcome().filter(|job| preview.as_ref().is_some_and(|it| is_about(job, it)));
    let obstacle =
        portfolio.machine(&draft.machine).and_then(|it| Obstacle::on(it, JobKind::Backfill));
    let onsubmit = {
        let (create, draft) = (create.clone(), draft.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(job) = draft.preview() {
                create.run(api::create_job(job));
            }
        }
    };
    let menu = |id: &'static str,
                label: String,
                options: Vec<(String, String)>,
                value: &str,
                onchange: Callback<String>| {
        html! {
            <label class="field">
                {&label}
                <Select {id} class="input" label={label.clone()} {options} value={value.to_owned()} {onchange} />
            </label>
        }
    };
    let day = |id: &'static str,
               label: String,
               value: &str,
               max: String,
               oninput: Callback<InputEvent>| {
        html! {
            <label class="field">
                {label}
                <input {id} class="input" type="date" required=true {max} value={value.to_owned()} {oninput} />
            </label>
        }
    };
    let machines = Vec::from_iter(machines.iter().map(|it| (it.name.clone(), it.name.clone())));
    let form = html! {
        <form class="stack note-form" {onsubmit}>
            {ui::note(t!("backfill-about"))}
            <div class="pairs">
                {menu("backfill-machine", t!("backfill-machine"), machines, &draft.machine, draft.edit(|it, name| it.machine = name))}
                {agent_menu("backfill-agent", agents, draft.agent, draft.edit(|it, agent| it.agent = agent))}
                {day("backfill-from", t!("backfill-from"), &draft.from, draft.until.clone(), draft.typed(|it, day| it.from = day))}
                {day("backfill-until", t!("backfill-until"), &draft.until, today().to_string(), draft.typed(|it, day| it.until = day))}
            </div>
            {menu("backfill-project", t!("backfill-project"), projects, &draft.project, draft.edit(|it, slug| it.project = slug))}
            {obstacle.map(|obstacle| obstacle.view(&draft.machine))}
            {ui::inline_error(create.error())}
            if let Some(job) = sent {
                <Progress job={job.clone()} create={create.clone()} {onclose} />
            } else {
                {ui::form_actions(t!("backfill-preview"), create.is_running(), onclose)}
            }
        </form>
    };
    ui::sheet(t!("backfill"), onclose.clone(), form)
}

fn is_about(job: &Job, preview: &NewJob) -> bool {
    let range = |task: &Task| match task {
        Task::Backfill { range, .. } => Some(range.clone()),
        _ => None,
    };
    preview.machine.as_ref() == Some(&job.machine) && range(&job.task) == range(&preview.task)
}

#[derive(Properties, PartialEq)]
struct ProgressProps {
    /// The preview or the reading, as it was when it was asked for.
    job: Rc<Job>,
    create: Action<Job>,
    onclose: Callback<()>,
}

#[component]
fn Progress(ProgressProps { job, create, onclose }: &ProgressProps) -> Html {
    let latest = use_remote(api::job(job.id));
    let job = latest.ready().unwrap_or(job);
    let confirm = match (&job.task, &job.result) {
        (Task::Backfill { range, .. }, Some(JobResult::BackfillPreview { plan }))
            if plan.sessions > 0 =>
        {
            let task = Task::Backfill { range: range.clone(), plan: Some(plan.id.clone()) };
            let reading = NewJob { task, machine: Some(job.machine.clone()), checkout: None };
            let create = create.clone();
            let onclick = move |_| create.run(api::create_job(reading.clone()));
            html! {
                <button type="button" id="backfill-confirm" class="button primary" {onclick}>
                    {t!("backfill-confirm", count = plan.sessions)}
                </button>
            }
        }
        (_, None) if job.state.is_finished() => {
            html! { <button type="submit" class="button primary">{t!("backfill-preview")}</button> }
        }
        _ => Html::default(),
    };
    html! {
        <>
            <div class="sent" role="status"><ul class="entries">{jobs::row(job, true, None)}</ul></div>
            <div class="actions">
                <button type="button" class="button" onclick={onclose.reform(|_| ())}>{t!("close")}</button>
                {confirm}
            </div>
        </>
    }
}
