//! Why a machine gave no answer.

use hangar_api::jobs::JobState;
use hangar_api::machines::Side;
use hangar_api::refusal::RefusalCode;
use yew::prelude::*;

use crate::api::Silence;
use crate::i18n::t;
use crate::jobs::{self, Obstacle};
use crate::ui;

pub fn view(silence: &Silence, machine: &str, retry: Option<&Callback<()>>) -> Html {
    let cause = match silence {
        // Only the server knows which kinds of job a compatible worker lacks.
        Silence::Request(error) if error.is(RefusalCode::UpdateNeeded) => {
            Obstacle::TooOld(Side::Worker).view(machine)
        }
        Silence::Request(error) => ui::inline_error(Some(error)),
        Silence::Job(job) if job.state == JobState::Succeeded => {
            html! { <p class="note bad">{t!("handoff-answer-lost", machine = machine)}</p> }
        }
        Silence::Job(job) => jobs::state(job, true),
    };
    html! {
        <div class="silence">
            <div role="alert">{cause}</div>
            if let Some(retry) = retry {
                <button type="button" class="button small" onclick={retry.reform(|_| ())}>
                    {t!("retry")}
                </button>
            }
        </div>
    }
}

/// Whether the machine may have done what it was asked, though no answer came.
pub fn leaves_doubt(silence: &Silence) -> bool {
    match silence {
        Silence::Request(error) => error.is_outage(),
        Silence::Job(job) => job.state == JobState::Succeeded,
    }
}
