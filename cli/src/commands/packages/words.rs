//! What was looked up, in words.

use hangar_api::advisories::AdvisorySeverity;
use hangar_api::dependencies::Ecosystem;
use hangar_api::enrichment::LookupFailureKind;
use hangar_api::packages::{CheckedDependency, Gap, Latest, Lookup};

use super::subject::ServiceFailure;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::Tone;
use crate::views::words::count;

pub const NOT_CHECKED: &str = "not checked";

pub fn severity_tone(severity: AdvisorySeverity) -> Tone {
    match severity {
        AdvisorySeverity::Critical | AdvisorySeverity::High => Tone::Bad,
        AdvisorySeverity::Medium | AdvisorySeverity::Unknown => Tone::Warning,
        AdvisorySeverity::Low => Tone::Quiet,
    }
}

pub fn gap_tone(gap: Option<Gap>) -> Tone {
    match gap {
        Some(Gap::Major) => Tone::Bad,
        Some(Gap::Minor) => Tone::Warning,
        Some(Gap::Patch | Gap::Prerelease) | None => Tone::Plain,
        Some(Gap::Current) => Tone::Good,
    }
}

pub fn latest(package: &Latest, gap: Option<Gap>) -> (Tone, String) {
    let blank = match (&package.latest, package.lookup) {
        (Some(latest), Lookup::Absent) => return (Tone::Warning, format!("{latest}, now gone")),
        (Some(latest), _) => return (gap_tone(gap), latest.clone()),
        (None, Lookup::Absent) => "not found",
        (None, _) => NOT_CHECKED,
    };
    (Tone::Quiet, blank.to_owned())
}

pub fn advisories(checked: &CheckedDependency) -> (Tone, String) {
    match (checked.advisories.first(), checked.dismissed_advisories) {
        (Some(worst), _) => (
            severity_tone(worst.severity),
            format!("{} ({})", checked.advisories.len(), worst.severity),
        ),
        _ if checked.standing.advisories_checked_at.is_none() => {
            (Tone::Quiet, NOT_CHECKED.to_owned())
        }
        (None, 0) => (Tone::Good, "none".to_owned()),
        (None, dismissed) => (Tone::Quiet, format!("{dismissed} dismissed")),
    }
}

/// An ecosystem's registry or, without one, OSV.
pub fn service(ecosystem: Option<Ecosystem>) -> String {
    ecosystem.map_or_else(|| "OSV".to_owned(), |ecosystem| ecosystem.to_string())
}

/// Ends a command well only if no package was left without an answer.
pub fn unanswered(packages: u32, failures: &[ServiceFailure]) -> Outcome {
    if packages == 0 {
        return Ok(Exit::Success);
    }
    let causes =
        failures.iter().map(|it| format!("\n  {}: {}", service(it.ecosystem), it.failure.message));
    let hint = if failures.iter().any(|it| it.failure.kind == LookupFailureKind::Offline) {
        "Unset HANGAR_OFFLINE, or name a mirror with HANGAR_OSV_URL or HANGAR_REGISTRY_<ECOSYSTEM>"
    } else {
        "Check the connection and any proxy, then run it again"
    };
    let message =
        format!("{} could not be checked{}", count(packages, "package"), String::from_iter(causes));
    Err(Failure::new(Exit::Unreachable, message, hint))
}
