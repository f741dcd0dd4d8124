//! A run's steps, each of which opens to its log.

use hangar_api::runs::{RunStep, StepKind, StepState};
use yew::prelude::*;

use super::words;
use crate::i18n::t;
use crate::ui::{self, Disclosure, Icon};

pub fn cards(steps: &[RunStep]) -> Html {
    let (baseline, own): (Vec<_>, Vec<_>) = steps.iter().partition(|step| step.is_baseline);
    html! {
        <>
            if !own.is_empty() {
                <section id="steps" class="card"><h2>{t!("run-steps")}</h2>{list(&own)}</section>
            }
            if !baseline.is_empty() {
                <section id="baseline" class="card">
                    <h2>{t!("run-baseline")}</h2>
                    {ui::note(t!("run-baseline-about"))}
                    {list(&baseline)}
                </section>
            }
        </>
    }
}

/// It shows its end, and follows what is added until it is scrolled.
pub fn log(label: String, text: &str) -> Html {
    html! {
        <div class="exact log" role="group" aria-label={label} tabindex="0" lang="en" dir="ltr">
            <span>{text}</span>
        </div>
    }
}

fn list(steps: &[&RunStep]) -> Html {
    html! { <ul class="run-parts">{for steps.iter().map(|it| step(it))}</ul> }
}

fn step(step: &RunStep) -> Html {
    let (tone, icon, ending) = match (step.state, step.exit_code) {
        (StepState::Running, _) => ("turning", Icon::Refresh, t!("step-running")),
        (StepState::Passed, _) => ("good", Icon::Check, t!("step-passed")),
        (StepState::Failed, Some(code)) => {
            ("bad", Icon::Warning, t!("step-exited", code = code.to_string()))
        }
        (StepState::Failed, None) => ("bad", Icon::Warning, t!("step-killed")),
        (StepState::TimedOut, _) => ("bad", Icon::Clock, t!("step-timed-out")),
        (StepState::Stopped, _) => ("warn", Icon::Cross, t!("step-stopped")),
    };
    let (kind, text) = (step.kind, step.log.clone());
    let body = move |()| match text.trim_end() {
        "" => ui::note(t!("step-silent")),
        text => log(t!("step-log", step = name(kind)), text),
    };
    html! {
        <li class={step.state.to_string()}>
            <Disclosure class="run-step" starts_open={step.state != StepState::Passed} {body}>
                <span class={tone}>{icon.view()}</span>
                <span class="what"><strong>{name(kind)}</strong>{ui::path(&step.command)}</span>
                <span class="note facts">
                    <span>{ending}</span>
                    if step.seconds > 0.0 {
                        <span>{words::duration(step.seconds)}</span>
                    }
                </span>
            </Disclosure>
        </li>
    }
}

fn name(kind: StepKind) -> String {
    match kind {
        StepKind::Copy => t!("step-copy"),
        StepKind::Provide => t!("step-provide"),
        StepKind::Resolve => t!("step-resolve"),
        StepKind::Install => t!("step-install"),
        StepKind::Prepare => t!("step-prepare"),
        StepKind::Test => t!("step-test"),
        StepKind::Build => t!("step-build"),
        StepKind::Other => t!("step-other"),
    }
}
