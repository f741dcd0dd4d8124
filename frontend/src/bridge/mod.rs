//! The Bridge: five steps from an empty catalog to working memory, one at a time.

mod steps;

use hangar_api::bridge::{Bridge, StepStanding, StepState};
use yew::prelude::*;

use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::consent::Histories;
use crate::finding;
use crate::i18n::t;
use crate::ui::{self, Disclosure, Icon};

#[component]
pub fn BridgeScreen() -> Html {
    let (bridge, is_operator) = (use_remote(api::bridge()), use_is_operator());
    let body = ui::loaded(&bridge, ui::skeleton("rows", 5), |bridge| {
        let rows =
            bridge.steps.iter().zip(1..).map(|(it, number)| step(bridge, *it, number, is_operator));
        html! {
            <>
                <div class="card"><ol class="entries path-steps">{for rows}</ol></div>
                if bridge.steps.iter().all(|it| it.state == StepState::Done) {
                    <p class="callout good" id="crossed">{Icon::Check.view()}{t!("bridge-done")}</p>
                }
                <dl class="card totals" id="holdings">
                    {ui::fact(t!("bridge-rules"), ui::count(Some(bridge.rules)))}
                    {ui::fact(t!("bridge-waiting"), ui::count(Some(bridge.waiting)))}
                    {ui::fact(t!("bridge-entries"), ui::count(Some(bridge.journal_entries)))}
                </dl>
                if is_operator && bridge.projects > 0 {
                    {finding::ways()}
                    <Disclosure class="advanced" body={|()| html! { <div class="stack"><Histories /></div> }}>
                        {t!("bridge-advanced")}
                    </Disclosure>
                }
            </>
        }
    });
    html! {
        <div class="stack memory bridge">
            {ui::heading(t!("bridge-title"), t!("bridge-about"))}
            {body}
        </div>
    }
}

fn step(
    bridge: &Bridge,
    StepStanding { step, state }: StepStanding,
    number: u32,
    is_operator: bool,
) -> Html {
    let how = steps::how(step, bridge, is_operator);
    let body = match state {
        StepState::Done => ui::note(steps::proof(step, bridge)),
        StepState::Next => how,
        // None needs the one before it, and some people want no model.
        StepState::Waiting => {
            html! { <details class="fold"><summary>{t!("bridge-skip-ahead")}</summary><div class="stack">{how}</div></details> }
        }
    };
    path_step(format!("step-{step}"), number, state, steps::name(step), body)
}

/// An item of an `<ol class="entries path-steps">`.
pub fn path_step(id: String, number: u32, state: StepState, name: String, body: Html) -> Html {
    html! {
        <li key={id.clone()} id={id.clone()} class={state.to_string()} aria-current={(state == StepState::Next).then_some("step")}>
            <span class={classes!("emblem", (state == StepState::Done).then_some("good"))}>
                if state == StepState::Done { {Icon::Check.view()} } else { {number} }
            </span>
            <div class="grow">
                <p class="named">
                    <strong>{name}</strong>
                    {match state {
                        StepState::Done => ui::tag(Some("good"), t!("step-done")),
                        StepState::Next => ui::tag(Some("warn"), t!("step-next")),
                        StepState::Waiting => Html::default(),
                    }}
                </p>
                {body}
            </div>
        </li>
    }
}
