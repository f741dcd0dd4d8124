//! What a check found, where and when.

use hangar_api::checks::{CheckFinding, CheckResult, LatestObservation};
use jiff::Timestamp;
use yew::prelude::*;

use super::finding;
use crate::i18n::t;
use crate::project::short_id;
use crate::ui::{self, Icon};

/// A result that no longer counts has no colour.
pub fn result(found: &CheckFinding, is_fresh: bool) -> Html {
    let (tone, name) = match found.result {
        CheckResult::Pass => ("good", t!("check-passes")),
        CheckResult::Fail => ("bad", t!("check-fails")),
        CheckResult::Unknown => ("warn", t!("check-cannot-tell")),
    };
    html! {
        <p class="named result">
            <span class={classes!("tag", is_fresh.then_some(tone))}>{name}</span>
            if found.result != CheckResult::Pass {
                <span>{finding(found)}</span>
            }
        </p>
    }
}

pub fn state_seen(machine: &str, branch: Option<&str>, head: Option<&str>, at: Timestamp) -> Html {
    html! {
        <p class="facts note">
            <span>{Icon::Machine.view()}<bdi>{machine}</bdi></span>
            if let Some(branch) = branch {
                <span>{Icon::Branch.view()}<bdi>{branch}</bdi></span>
            }
            if let Some(head) = head {
                <span>{ui::path(short_id(head))}</span>
            }
            <span>{ui::time(at)}</span>
        </p>
    }
}

/// The first checkout's, with the others folded.
pub fn latest(observations: &[LatestObservation]) -> Html {
    if observations.is_empty() {
        return ui::note(t!("check-unseen"));
    }
    ui::folded(observations, 1, |some| html! { <ul class="seen">{for some.iter().map(one)}</ul> })
}

fn one(
    LatestObservation { observation: it, seen_at, fresh, decisive }: &LatestObservation,
) -> Html {
    html! {
        <li>
            {result(&it.finding, *fresh)}
            {state_seen(&it.machine, it.branch.as_deref(), it.head.as_deref(), *seen_at)}
            if !fresh {
                {ui::note(t!("check-stale"))}
            }
            if !decisive {
                {ui::note(t!("check-not-decisive", folder = &it.folder))}
            }
        </li>
    }
}
