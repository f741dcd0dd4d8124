//! A run in sentences, for the terminal and for a summary alike.

use hangar_api::runs::{
    Downgrade, DowngradeCause, Protection, RunReport, RunStep, RunVerdict, RunWarning, StepState,
    Upgrade,
};

use crate::terminal::Tone;

pub fn subject(upgrade: Option<&Upgrade>) -> String {
    match upgrade {
        Some(Upgrade { name, from: Some(from), to, .. }) => format!("{name} {from} → {to}"),
        Some(Upgrade { name, to, .. }) => format!("{name} → {to}"),
        None => "Build".to_owned(),
    }
}

/// A label, and what it means.
pub fn verdict(verdict: RunVerdict) -> (Tone, &'static str, &'static str) {
    use RunVerdict as Why;
    use Tone::{Bad, Good, Plain, Warning};
    match verdict {
        Why::Verified => (Good, "verified", "It installs, and the project's tests pass."),
        Why::Unverified => (Warning, "unverified", "It installs, but no test was run with it."),
        Why::BrokenByUpgrade => {
            (Bad, "broken by the upgrade", "It fails with the upgrade, and not without.")
        }
        Why::BrokenBefore => {
            (Warning, "broken before", "It fails without the upgrade too, so that is not blamed.")
        }
        Why::UpToDate => (Plain, "up to date", "The project has that version, or a later one."),
        Why::HeldBack => {
            (Plain, "held back", "Another package, or an override, keeps the old version in place.")
        }
        Why::TooFresh => (
            Plain,
            "too new",
            "The version is under three days old. --force tries it all the same.",
        ),
        Why::FailedEarlier => (
            Plain,
            "failed earlier",
            "This upgrade broke the project already. --force tries it again.",
        ),
        Why::NoTarget => (Bad, "no version", "No version to go to is known. Name one with --to."),
        Why::NotUsed => (
            Bad,
            "not used",
            "The last commit does not use the package. `hangar dependencies` lists those it does.",
        ),
        Why::Unsupported => (Bad, "not supported", "Hangar cannot make this change."),
        Why::NoGit => {
            (Bad, "no git", "A run starts from the last commit, and this folder has none.")
        }
        Why::NoToolchain => (Bad, "no toolchain", "A program that it needs is not installed:"),
        Why::NoIsolation => (
            Bad,
            "no isolation",
            "The level that was insisted on cannot be had. Ask for a lower one.",
        ),
        Why::Builds => (Good, "builds", "The last commit installs and builds."),
        Why::BuildFailed => {
            (Bad, "does not build", "The last commit fails to install or to build.")
        }
        Why::NoBuild => (Plain, "no build", "The project has no build that Hangar can run."),
        Why::Fault => (Bad, "not run", "The machine could not do it."),
        Why::Other => (Plain, "ended", "A newer Hangar knows how."),
    }
}

pub fn explanation(why: RunVerdict, detail: Option<&str>) -> String {
    let detail = detail.map(|it| format!(" {}.", it.trim_end_matches('.'))).unwrap_or_default();
    format!("{}{detail}", verdict(why).2)
}

/// None if nothing was run.
pub fn isolation(report: &RunReport) -> Option<String> {
    let by = report.isolated_by.as_ref().map(|program| format!(" ({program})")).unwrap_or_default();
    Some(format!("{}{by}", report.isolation?))
}

/// All that makes its verdict worth less than it sounds.
pub fn cautions(report: &RunReport) -> Vec<String> {
    let downgrades = report.downgrades.iter().map(|Downgrade { from, cause, detail }| {
        let cause = match cause {
            DowngradeCause::NoEngine => "no container engine answers",
            DowngradeCause::NoImage => "its image is not there",
            DowngradeCause::ContainerFailed => "no container could be started",
            DowngradeCause::NoSandbox => "the system has no sandbox program",
            DowngradeCause::SandboxFailed => "the sandbox could not be started",
        };
        format!(
            "Not isolated as `{from}`: {cause}{}.",
            detail.as_ref().map(|it| format!(" ({it})")).unwrap_or_default()
        )
    });
    let protections = report.failed_protections.iter().map(|protection| match protection {
        Protection::NetworkCut => "The container's network was not cut.",
        Protection::ReadOnlyRoot => "The container's root was not read-only.",
        Protection::NoCapabilities => "The container kept some capabilities.",
        Protection::MemoryLimit => "The container's memory was not limited.",
        Protection::ProcessLimit => "The container's processes were not limited.",
    });
    let warnings = report.warnings.iter().filter_map(|warning| match warning {
        RunWarning::Dirty => Some("Uncommitted changes were not part of it."),
        RunWarning::Fresh => Some("The version is under three days old."),
        RunWarning::OtherVersion => {
            Some("The package manager chose a later version than was asked for.")
        }
        RunWarning::OldElsewhere => Some("The old version stays in use elsewhere in the project."),
        RunWarning::NotExercised => {
            Some("The tests run without this package, so they say nothing of it.")
        }
        RunWarning::StaleLock => {
            Some("Installing changed the lockfile, so the committed one is out of step.")
        }
        RunWarning::Other => None,
    });
    downgrades.chain(protections.chain(warnings).map(str::to_owned)).collect()
}

pub fn step(step: &RunStep) -> String {
    let lead = if step.is_baseline { "without the upgrade, " } else { "" };
    format!("{lead}{}: {}", step.kind, step.command)
}

pub fn ending(step: &RunStep) -> (Tone, String) {
    let (tone, word) = match (step.state, step.exit_code) {
        (StepState::Running, _) => (Tone::Plain, "running".to_owned()),
        (StepState::Passed, _) => (Tone::Good, "ok".to_owned()),
        (StepState::Failed, Some(code)) => (Tone::Bad, format!("exit {code}")),
        (StepState::Failed, None) => (Tone::Bad, "killed".to_owned()),
        (StepState::TimedOut, _) => {
            (Tone::Bad, format!("timed out ({} sets the limit)", hangar_runner::TIMEOUT_VARIABLE))
        }
        (StepState::Stopped, _) => (Tone::Warning, "stopped".to_owned()),
    };
    (tone, format!("{word}, {:.1} s", step.seconds))
}
