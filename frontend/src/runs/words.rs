//! A run in words.

use hangar_api::runs::{ProposalState, RunOutcome, RunReport, RunVerdict, RunWarning, Upgrade};
use yew::prelude::*;

use crate::i18n::t;

pub fn versions(Upgrade { from, to, .. }: &Upgrade) -> String {
    from.as_ref().map_or_else(|| format!("→ {to}"), |from| format!("{from} → {to}"))
}

pub fn subject(upgrade: Option<&Upgrade>) -> String {
    upgrade.map_or_else(|| t!("run-build"), |it| format!("{} {}", it.name, versions(it)))
}

pub struct Verdict {
    pub tone: Option<&'static str>,
    pub label: String,
    pub meaning: String,
}

pub fn verdict(verdict: RunVerdict) -> Verdict {
    use RunVerdict as Why;
    let tone = match verdict {
        Why::Verified | Why::Builds => Some("good"),
        Why::Unverified | Why::BrokenBefore => Some("warn"),
        Why::UpToDate
        | Why::HeldBack
        | Why::TooFresh
        | Why::FailedEarlier
        | Why::NoBuild
        | Why::Other => None,
        Why::BrokenByUpgrade
        | Why::NoTarget
        | Why::NotUsed
        | Why::Unsupported
        | Why::NoGit
        | Why::NoToolchain
        | Why::NoIsolation
        | Why::BuildFailed
        | Why::Fault => Some("bad"),
    };
    let (label, meaning) = match verdict {
        Why::Verified => (t!("run-verdict-verified"), t!("run-verdict-verified-about")),
        Why::Unverified => (t!("run-verdict-unverified"), t!("run-verdict-unverified-about")),
        Why::BrokenByUpgrade => {
            (t!("run-verdict-broken-by-upgrade"), t!("run-verdict-broken-by-upgrade-about"))
        }
        Why::BrokenBefore => {
            (t!("run-verdict-broken-before"), t!("run-verdict-broken-before-about"))
        }
        Why::UpToDate => (t!("run-verdict-up-to-date"), t!("run-verdict-up-to-date-about")),
        Why::HeldBack => (t!("run-verdict-held-back"), t!("run-verdict-held-back-about")),
        Why::TooFresh => (t!("run-verdict-too-fresh"), t!("run-verdict-too-fresh-about")),
        Why::FailedEarlier => {
            (t!("run-verdict-failed-earlier"), t!("run-verdict-failed-earlier-about"))
        }
        Why::NoTarget => (t!("run-verdict-no-target"), t!("run-verdict-no-target-about")),
        Why::NotUsed => (t!("run-verdict-not-used"), t!("run-verdict-not-used-about")),
        Why::Unsupported => (t!("run-verdict-unsupported"), t!("run-verdict-unsupported-about")),
        Why::NoGit => (t!("run-verdict-no-git"), t!("run-verdict-no-git-about")),
        Why::NoToolchain => (t!("run-verdict-no-toolchain"), t!("run-verdict-no-toolchain-about")),
        Why::NoIsolation => (t!("run-verdict-no-isolation"), t!("run-verdict-no-isolation-about")),
        Why::Builds => (t!("run-verdict-builds"), t!("run-verdict-builds-about")),
        Why::BuildFailed => (t!("run-verdict-build-failed"), t!("run-verdict-build-failed-about")),
        Why::NoBuild => (t!("run-verdict-no-build"), t!("run-verdict-no-build-about")),
        Why::Fault => (t!("run-verdict-fault"), t!("run-verdict-fault-about")),
        Why::Other => (t!("run-verdict-other"), t!("run-verdict-other-about")),
    };
    Verdict { tone, label, meaning }
}

pub fn tag(why: RunVerdict) -> Html {
    let Verdict { tone, label, meaning } = verdict(why);
    html! { <span class={classes!("tag", "run-verdict", tone)} title={meaning}>{label}</span> }
}

pub fn explanation(why: RunVerdict, detail: Option<&str>) -> Html {
    html! {
        <p class="explanation">
            {verdict(why).meaning}
            if let Some(detail) = detail {
                {" "}<span class="detail" lang="en">{detail}</span>
            }
        </p>
    }
}

/// All that a job knows of how its run ended.
pub fn outcome(outcome: RunOutcome) -> String {
    match outcome {
        RunOutcome::Proposed => t!("run-left-branch"),
        RunOutcome::Failed => t!("run-did-not-pass"),
        RunOutcome::NoChanges => t!("run-changed-nothing"),
        RunOutcome::Ok => verdict(RunVerdict::Builds).meaning,
        RunOutcome::NoGit => verdict(RunVerdict::NoGit).meaning,
        RunOutcome::NoToolchain => verdict(RunVerdict::NoToolchain).meaning,
        RunOutcome::NoBuild => verdict(RunVerdict::NoBuild).meaning,
    }
}

pub fn proposal(state: ProposalState) -> String {
    match state {
        ProposalState::Waiting => t!("run-waiting"),
        ProposalState::Applied => t!("run-applied"),
        ProposalState::Superseded => t!("run-superseded"),
        ProposalState::Discarded => t!("run-discarded"),
    }
}

pub fn warnings(report: &RunReport) -> impl Iterator<Item = String> {
    report.warnings.iter().filter_map(|warning| match warning {
        RunWarning::Dirty => Some(t!("run-warning-dirty")),
        RunWarning::Fresh => Some(t!("run-warning-fresh")),
        RunWarning::OtherVersion => Some(t!("run-warning-other-version")),
        RunWarning::OldElsewhere => Some(t!("run-warning-old-elsewhere")),
        RunWarning::NotExercised => Some(t!("run-warning-not-exercised")),
        RunWarning::StaleLock => Some(t!("run-warning-stale-lock")),
        RunWarning::Other => None,
    })
}

pub fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u32;
    match whole {
        ..10 => t!("run-seconds", seconds = (seconds * 10.0).round() / 10.0),
        10..60 => t!("run-seconds", seconds = whole),
        60.. => t!("run-minutes", minutes = whole / 60, seconds = whole % 60),
    }
}
