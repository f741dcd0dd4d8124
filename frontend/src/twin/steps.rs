//! Four steps, of which one is open. Each is locked until the one before it has given something.

use std::rc::Rc;

use hangar_api::bridge::StepState;
use hangar_api::consent::Grant;
use hangar_api::studies::StudyPurpose;
use hangar_api::twin::{Twin, TwinAction};
use yew::prelude::*;

use super::criteria::Waiting;
use super::observations::Observations;
use super::publishing::Publishing;
use super::{priced, rail};
use crate::access::use_is_operator;
use crate::api::{self, use_remote};
use crate::bridge::path_step;
use crate::consent::{self, TurnGrants};
use crate::finding::StudyDialog;
use crate::i18n::{format, t};
use crate::ui::{self, DialogButton, Disclosure};

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Step {
    Allow,
    Note,
    Sign,
    Publish,
}

impl Step {
    fn open_in(twin: &Twin) -> Self {
        match twin.next {
            TwinAction::Allow | TwinAction::Talk => Self::Allow,
            TwinAction::Observe => Self::Note,
            TwinAction::Wait if twin.new_observations == 0 && twin.observations == 0 => Self::Note,
            TwinAction::Wait | TwinAction::Synthesise | TwinAction::Review => Self::Sign,
            TwinAction::MendFile | TwinAction::Grade | TwinAction::Rest => Self::Publish,
        }
    }

    fn name(self) -> String {
        match self {
            Self::Allow => t!("twin-step-allow"),
            Self::Note => t!("twin-step-note"),
            Self::Sign => t!("twin-step-sign"),
            Self::Publish => t!("twin-step-publish"),
        }
    }

    /// What it has given, if anything.
    fn output(self, twin: &Twin) -> Option<String> {
        let agents = format::list(twin.agents.iter().map(|it| it.name()));
        let (has_any, text) = match self {
            Self::Allow => (
                twin.turns > 0 && !twin.agents.is_empty(),
                t!("twin-read", count = twin.turns, agents = agents),
            ),
            Self::Note => (twin.observations > 0, t!("twin-noted", count = twin.observations)),
            Self::Sign => (
                twin.observations > 0 && twin.new_observations == 0 && twin.waiting == 0,
                t!("twin-reviewed"),
            ),
            Self::Publish => (twin.served > 0, t!("twin-reaches", count = twin.projects_reached)),
        };
        has_any.then_some(text)
    }

    fn lock(self, twin: &Twin) -> Option<String> {
        match self {
            Self::Note if twin.turns == 0 && twin.observations == 0 => Some(t!("twin-locked-note")),
            Self::Sign if twin.observations == 0 && twin.waiting == 0 => {
                Some(t!("twin-locked-sign"))
            }
            // A standing permission can always be taken back.
            Self::Publish
                if twin.served + twin.waiting == 0
                    && twin.digests.is_empty()
                    && !twin.auto_publish =>
            {
                Some(t!("twin-locked-publish"))
            }
            _ => None,
        }
    }

    fn body(self, twin: &Rc<Twin>, is_operator: bool) -> Html {
        let study = |purpose, name: String, unread: u32| {
            let why_not = twin
                .blocked_by
                .and_then(rail::block)
                .or((unread == 0).then(|| t!("twin-nothing-new")));
            let dialog = move |onclose| html! { <StudyDialog {purpose} {onclose} /> };
            html! { if is_operator { <Study {name} {why_not} {dialog} /> } }
        };
        match self {
            Self::Allow => html! { <Allow /> },
            Self::Note => html! {
                <>
                    <p>{t!("twin-note-how")}</p>
                    {study(StudyPurpose::Observe, t!("study-observe"), twin.unread_turns)}
                    if twin.observations > 0 {
                        <Observations />
                    }
                </>
            },
            Self::Sign => html! {
                <>
                    <p>{t!("twin-sign-how")}</p>
                    {study(StudyPurpose::Synthesise, t!("study-synthesise"), twin.new_observations)}
                    <Waiting />
                </>
            },
            Self::Publish => html! { <Publishing {twin} /> },
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct StepsProps {
    pub twin: Rc<Twin>,
}

#[component]
pub fn Steps(StepsProps { twin }: &StepsProps) -> Html {
    let (open, is_operator) = (Step::open_in(twin), use_is_operator());
    let row = |(step, number): (Step, u32)| {
        let output = step.output(twin);
        let state = match output {
            Some(_)
                if step != open || (step == Step::Publish && twin.next != TwinAction::MendFile) =>
            {
                StepState::Done
            }
            _ if step == open => StepState::Next,
            _ => StepState::Waiting,
        };
        let (lock, twin) = (step.lock(twin).filter(|_| step != open), twin.clone());
        let body = move |()| html! { <div class="stack">{step.body(&twin, is_operator)}</div> };
        let body = html! {
            <>
                if let Some(text) = output.or(lock.clone()) {
                    {ui::note(text)}
                }
                if step == open {
                    {body(())}
                } else if lock.is_none() {
                    <Disclosure class="step-opener" {body}>{t!("twin-open-step")}</Disclosure>
                }
            </>
        };
        path_step(format!("twin-{step}"), number, state, step.name(), body)
    };
    let rows = [Step::Allow, Step::Note, Step::Sign, Step::Publish].into_iter().zip(1..).map(row);
    html! { <div class="card"><ol class="entries path-steps">{for rows}</ol></div> }
}

#[derive(Properties, PartialEq)]
struct StudyProps {
    name: String,
    why_not: Option<String>,
    dialog: Callback<Callback<()>, Html>,
}

/// Its dialog stays while the work that it started makes the button idle.
#[component]
fn Study(StudyProps { name, why_not, dialog }: &StudyProps) -> Html {
    let is_open = use_state_eq(|| false);
    let show = use_callback(is_open.setter(), |show, is_open| is_open.set(show));
    let button = html! {
        <button
            type="button"
            class={classes!("button", "study", why_not.is_none().then_some("primary"))}
            aria-haspopup="dialog"
            aria-disabled={why_not.as_ref().map(|_| "true")}
            onclick={why_not.is_none().then(|| show.reform(|_| true))}
        >
            {name}
        </button>
    };
    html! {
        <>
            {priced(button, true)}
            <p class="note why-not">{why_not.clone()}</p>
            if *is_open {
                {dialog.emit(show.reform(|()| false))}
            }
        </>
    }
}

#[component]
fn Allow() -> Html {
    let (bridge, consent) = (use_remote(api::bridge()), use_remote(api::consent()));
    let unread = bridge.ready().map(|it| it.unread.clone()).unwrap_or_default();
    let sources = consent.ready().into_iter().flat_map(|list| &list.items);
    let allowed =
        Vec::from_iter(sources.filter(|it| it.turns.iter().any(is_twins)).map(|it| it.agent));
    let (can_allow, is_operator) = (!unread.is_empty(), use_is_operator());
    let dialog = move |onclose| consent::allow_all(&unread, onclose);
    let button = html! { <DialogButton class="button primary remember" {dialog}>{t!("twin-open-histories")}</DialogButton> };
    html! {
        <>
            <p>{t!("twin-allow-how")}</p>
            if is_operator && can_allow {
                {priced(button, false)}
            }
            <TurnGrants grant={Grant::Twin} is_bare=true />
            if is_operator && !allowed.is_empty() {
                {priced(consent::backfill_button(allowed), false)}
            }
        </>
    }
}

fn is_twins(setting: &hangar_api::consent::TurnConsent) -> bool {
    setting.grant == Grant::Twin && (setting.all || !setting.on.is_empty())
}
