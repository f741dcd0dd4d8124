//! The text that an agent gets, whether it is whole, and what is not in it.

use hangar_api::contract::{ContractStatus, Coverage, Omission, OmissionReason, UnitRef};
use yew::prelude::*;

use crate::i18n::{format, t};
use crate::memory::rules;
use crate::ui::{self, Icon};

pub fn exact_text(text: &str) -> Html {
    html! {
        <>
            <pre class="exact" lang="en" dir="ltr">{text}</pre>
            <p class="note facts">
                <span>{t!("exact-length", count = text.chars().count())}</span>
                <span>{format::bytes(text.len() as u64)}</span>
            </p>
        </>
    }
}

/// Whether the text holds all that it should.
pub fn status(status: ContractStatus) -> Html {
    let (tone, icon, text) = match status {
        ContractStatus::Ready => (Some("good"), Icon::Check, t!("whole-ready")),
        ContractStatus::RequiresCheck => (Some("warn"), Icon::Question, t!("whole-conditional")),
        ContractStatus::Conflict => (Some("bad"), Icon::Warning, t!("whole-conflict")),
        ContractStatus::Incomplete => (Some("bad"), Icon::Warning, t!("whole-incomplete")),
        ContractStatus::Unavailable => (Some("bad"), Icon::Warning, t!("whole-unavailable")),
        ContractStatus::Other => (None, Icon::Question, t!("unknown")),
    };
    html! { <p class={classes!("callout", tone)}>{icon.view()}{text}</p> }
}

/// `unfitted` are the rules that were chosen and had no room.
pub fn left_out(omissions: &[Omission], coverage: &Coverage, unfitted: &[UnitRef]) -> Html {
    let did_not_fit = ui::tag(Some("warn"), t!("preview-did-not-fit"));
    html! {
        <>
            if omissions.is_empty() && coverage.search_complete {
                {ui::blank(t!("preview-none-left-out"))}
            } else {
                <ul class="reasons left-out">
                    {for omissions.iter().map(omission)}
                    if !coverage.limits_hit.is_empty() {
                        <li>{t!("preview-too-many")}</li>
                    }
                </ul>
            }
            if !unfitted.is_empty() {
                {rules(unfitted.iter().map(|rule| (rule.clone(), did_not_fit.clone())).collect())}
            }
        </>
    }
}

fn omission(&Omission { reason, count, required }: &Omission) -> Html {
    let text = match reason {
        OmissionReason::ChannelLimit => t!("omitted-no-room", count = count),
        OmissionReason::IncompleteCore => t!("omitted-required", count = count),
        OmissionReason::NotApplicable => t!("omitted-unrelated", count = count),
        OmissionReason::UnresolvedScope => t!("omitted-no-project", count = count),
        OmissionReason::Conflict => t!("omitted-conflict", count = count),
        OmissionReason::Other => t!("omitted-other", count = count),
    };
    html! { <li class={required.then_some("bad")}>{text}</li> }
}
