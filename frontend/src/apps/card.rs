//! One app on one machine: how it stands, what it needs, and the help that it may have.

use std::rc::Rc;

use hangar_api::apps::{App, AppAction, AppProvider, ProviderStanding, Requirement};
use hangar_api::jobs::{Job, JobKind, JobState, NewJob, Task};
use yew::prelude::*;

use super::local;
use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::i18n::{format, t};
use crate::jobs::{self, Obstacle};
use crate::shell::use_portfolio;
use crate::ui::{self, ActionButton, Change, Command, Confirm, DialogButton, Icon};

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub machine: String,
    pub app: App,
}

struct Card<'a> {
    props: &'a AppProps,
    asked: UseStateSetter<Option<Rc<Job>>>,
    may_change: bool,
}

#[component]
pub fn AppCard(props: &AppProps) -> Html {
    let (AppProps { machine, app }, asked) = (props, use_state(|| None));
    let (obstacle, is_operator) = (
        use_portfolio().machine(machine).and_then(|it| Obstacle::on(it, JobKind::App)),
        use_is_operator(),
    );
    let card = Card { props, asked: asked.setter(), may_change: is_operator && obstacle.is_none() };
    let (tone, state) = match app.next_step() {
        _ if app.version.is_none() => (None, t!("app-absent")),
        _ if app.disabled => (Some("warn"), t!("app-disabled")),
        Some(_) => (Some("warn"), t!("app-not-ready")),
        None => (Some("good"), t!("app-ready")),
    };
    html! {
        <article class="card app" data-machine={machine.clone()}>
            <header>
                {Icon::Picture.emblem()}
                <div class="grow">
                    <p class="named">
                        <strong>{t!("agent-on-machine", agent = local(&app.name), machine = machine)}</strong>
                        {ui::tag(tone, state)}
                        <span class="note">{app.version.clone()}</span>
                    </p>
                    <p class="note">{local(&app.summary)}</p>
                </div>
            </header>
            if app.version.is_some() {
                <p class="named requirements">{for app.requirements.iter().map(requirement)}</p>
                <ul class="entries memory-rows">{for app.providers.iter().map(|it| card.provider(it))}</ul>
            }
            {obstacle.filter(|_| is_operator).map(|it| it.view(machine))}
            if card.may_change {
                <div class="priced">{card.actions()}</div>
            }
            if let Some(job) = (*asked).clone() {
                <Unfinished key={job.id} job={&job} />
            }
        </article>
    }
}

fn requirement(it: &Requirement) -> Html {
    match it.found.as_ref().filter(|_| it.met) {
        Some(version) => html! { <span class="tag">{format!("{} {version}", it.name)}</span> },
        None => ui::tag(Some("bad"), t!("app-needs", name = &it.name, minimum = it.minimum)),
    }
}

impl Card<'_> {
    fn change(&self, action: AppAction) -> Change {
        let AppProps { machine, app } = self.props;
        let wanted = NewJob {
            task: Task::App { app: app.id.clone(), action },
            machine: Some(machine.clone()),
            checkout: None,
        };
        ui::change(
            (wanted, self.asked.clone()),
            async |(wanted, asked): (NewJob, UseStateSetter<_>)| {
                api::create_job(wanted).await.map(|job| asked.set(Some(Rc::new(job))))
            },
        )
    }

    fn button(&self, class: &'static str, name: String, action: AppAction) -> Html {
        html! { <ActionButton class={classes!("button", "small", class)} change={self.change(action)}>{name}</ActionButton> }
    }

    fn asking(
        &self,
        class: &'static str,
        name: String,
        action: AppAction,
        (question, effect): (String, String),
    ) -> Html {
        let (is_grave, verb) = (!matches!(action, AppAction::Switch { .. }), name.clone());
        let change = self.change(action);
        let dialog = move |onclose| {
            html! { <Confirm question={question.clone()} verb={verb.clone()} {is_grave} change={change.clone()} {onclose}><p>{&effect}</p></Confirm> }
        };
        html! { <DialogButton class={classes!("button", "small", class)} {dialog}>{name}</DialogButton> }
    }

    fn actions(&self) -> Html {
        let app = &self.props.app;
        html! {
            <>
                if let Some(version) = &app.version {
                    if *version != app.bundled {
                        {self.button("update", t!("app-update", version = &app.bundled), AppAction::Install)}
                    }
                    if let Some(version) = &app.previous {
                        {self.button("rollback", t!("app-rollback", version = version), AppAction::Rollback)}
                    }
                    {self.button("probe", t!("app-probe"), AppAction::Probe)}
                    if app.disabled {
                        {self.button("enable", t!("app-enable"), AppAction::Enable)}
                    } else {
                        {self.button("disable", t!("app-disable"), AppAction::Disable)}
                    }
                    {self.asking("uninstall", t!("app-uninstall"), AppAction::Uninstall, (t!("app-uninstall-question"), t!("app-uninstall-effect")))}
                } else {
                    {self.button("primary install", t!("app-install"), AppAction::Install)}
                    <span class="note">{t!("app-install-about")}</span>
                }
                if app.data_bytes > 0 {
                    {self.asking("clean", t!("app-clean", size = format::bytes(app.data_bytes)), AppAction::Clean, (t!("app-clean-question"), t!("app-clean-effect")))}
                }
            </>
        }
    }

    fn provider(&self, it: &ProviderStanding) -> Html {
        let (name, command) = match it.id {
            AppProvider::Model => (t!("app-model"), "hangar ai connect PROVIDER".to_owned()),
            AppProvider::Voice => (
                t!("app-voice"),
                format!("hangar apps voice {} --piper VOICE.onnx", self.props.app.id),
            ),
        };
        let switch = AppAction::Switch { provider: it.id, on: !it.enabled };
        html! {
            <li class={it.id.to_string()}>
                <div class="grow">
                    <p class="named">
                        <strong>{&name}</strong>
                        <span class={classes!("tag", it.enabled.then_some("good"))}>{if it.enabled { t!("turns-on") } else { t!("turns-off") }}</span>
                        <span class="note">{it.choice.clone()}</span>
                    </p>
                    <p class="note">{local(&it.sends)}</p>
                    if it.choice.is_none() && self.may_change {
                        <Command text={command} />
                    }
                </div>
                if self.may_change && it.enabled {
                    <div class="actions">{self.button("deny", t!("consent-turn-off"), switch)}</div>
                } else if self.may_change && it.choice.is_some() {
                    <div class="actions">{self.asking("allow", t!("consent-allow"), switch, (name, local(&it.sends).to_owned()))}</div>
                }
            </li>
        }
    }
}

#[derive(Properties, PartialEq)]
struct JobProps {
    job: Rc<Job>,
}

/// Once it has succeeded, the card itself shows that.
#[component]
fn Unfinished(JobProps { job }: &JobProps) -> Html {
    let latest = use_remote(api::job(job.id));
    let job = latest.ready().unwrap_or(job);
    html! { if job.state != JobState::Succeeded { <div role="status">{jobs::state(job, true)}</div> } }
}
