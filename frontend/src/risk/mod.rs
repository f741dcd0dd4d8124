//! Work that would be lost with a disk: how it is told, and the At risk screen.

mod rescue;
mod screen;

use hangar_api::curation::{CopyExtent, SecondCopy};
use hangar_api::git::UnpushedBranch;
use hangar_api::projects::WorstRisk;
use hangar_api::risk::{Risk, RiskKind, RiskLevel};
use yew::prelude::*;

pub use self::rescue::{Rescue, is_unbacked};
pub use self::screen::RiskScreen;
use crate::i18n::{format, t};
use crate::ui::{self, Command, Icon};

const REMOTE_PLACEHOLDER: &str = "REMOTE_URL";
const MOST_BRANCHES: usize = 5;

/// The class that colours text by level.
pub fn tone(level: RiskLevel) -> Option<&'static str> {
    match level {
        RiskLevel::High => Some("bad"),
        RiskLevel::Medium => Some("warn"),
        RiskLevel::Low => None,
    }
}

fn level_name(level: RiskLevel) -> String {
    match level {
        RiskLevel::High => t!("level-high"),
        RiskLevel::Medium => t!("level-medium"),
        RiskLevel::Low => t!("level-low"),
    }
}

fn name(kind: RiskKind, count: Option<u32>) -> String {
    match (kind, count) {
        (RiskKind::NoRepository, _) => t!("risk-no-repository"),
        (RiskKind::NoCommits, _) => t!("risk-no-commits"),
        (RiskKind::NoRemote, _) => t!("risk-no-remote"),
        (RiskKind::Unpushed, Some(count)) => t!("risk-unpushed", count = count),
        (RiskKind::Uncommitted, Some(count)) => t!("risk-uncommitted", count = count),
        (RiskKind::Untracked, Some(count)) => t!("risk-untracked", count = count),
        (RiskKind::Stashes, Some(count)) => t!("risk-stashes", count = count),
        (RiskKind::Behind, Some(count)) => t!("risk-behind", count = count),
        (_, None) => t!("risk-uncounted"),
    }
}

/// What is at stake, for the kinds whose name does not say it.
fn stake(risk: &Risk) -> Option<String> {
    Some(match (risk.kind, risk.count) {
        (RiskKind::NoRepository | RiskKind::NoCommits, Some(count)) => t!("files", count = count),
        (RiskKind::NoRepository | RiskKind::NoCommits, None) => t!("files-unknown"),
        (RiskKind::NoRemote, Some(count)) => t!("commits", count = count),
        (RiskKind::NoRemote, None) => t!("commits-unknown"),
        _ => return None,
    })
}

/// A few words for a card.
pub fn brief(worst: &WorstRisk) -> String {
    match (worst.kind, worst.count) {
        (RiskKind::Unpushed, Some(count)) => {
            t!("risk-only-on", count = count, machine = &worst.machine)
        }
        (kind, count) => name(kind, count),
    }
}

pub fn heading(risk: &Risk) -> Html {
    html! {
        <p class="risk-name">
            <span
                class={classes!("level", tone(risk.level))}
                role="img"
                aria-label={level_name(risk.level)}
            />
            <strong>{name(risk.kind, risk.count)}</strong>
            if let Some(stake) = stake(risk) {
                <span class="note">{stake}</span>
            }
        </p>
    }
}

/// A checkout's risks, each with the commands that end it.
pub fn remedies(risks: &[Risk], branches: &[UnpushedBranch], second: Option<&SecondCopy>) -> Html {
    html! {
        <ul class="remedies">
            for risk in risks {
                <li>
                    <div>
                        {heading(risk)}
                        if matches!(risk.kind, RiskKind::Unpushed | RiskKind::NoRemote) {
                            {unpushed(branches)}
                            {second.map(second_copy)}
                        }
                        {advice(risk).map(ui::note)}
                    </div>
                    <Command text={risk.remedy.command.clone()} lines={risk.remedy.steps.clone()} />
                </li>
            }
        </ul>
    }
}

/// Whether another machine holds the commits that no remote has.
pub fn second_copy(second: &SecondCopy) -> Html {
    let machines = format::list(&second.machines);
    let (tone, text) = match second.extent {
        CopyExtent::All => ("good", t!("second-copy-all", machines = machines)),
        CopyExtent::Part => ("warn", t!("second-copy-part", machines = machines)),
        CopyExtent::None => ("warn", t!("second-copy-none")),
    };
    html! { <p class={classes!("note", "second-copy", tone)}>{text}</p> }
}

fn advice(risk: &Risk) -> Option<String> {
    match risk.kind {
        _ if risk.remedy.steps.iter().any(|step| step.contains(REMOTE_PLACEHOLDER)) => {
            Some(t!("advice-remote-url"))
        }
        RiskKind::Untracked => Some(t!("advice-untracked")),
        RiskKind::Stashes => Some(t!("advice-stashes")),
        _ => None,
    }
}

fn unpushed(branches: &[UnpushedBranch]) -> Html {
    let age = |branch: &UnpushedBranch| {
        t!("branch-unpushed", count = branch.commits, when = format::relative(branch.oldest_at))
    };
    html! {
        <>
            for branch in branches.iter().take(MOST_BRANCHES) {
                <p class="note facts">
                    <span class="branch">
                        {Icon::Branch.view()}
                        <bdi>{branch.name.clone().unwrap_or_else(|| t!("detached-head"))}</bdi>
                    </span>
                    <span>{age(branch)}</span>
                </p>
            }
            if branches.len() > MOST_BRANCHES {
                {ui::note(t!("more-branches"))}
            }
        </>
    }
}
