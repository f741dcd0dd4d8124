//! How well a project is kept, and why.

use hangar_api::health::{HealthSignal, HealthSignalKind};
use hangar_api::packages::PackageTally;
use hangar_api::projects::Project;
use yew::prelude::*;

use super::dependencies::standing::narrowed;
use crate::i18n::{format, t};
use crate::ui;
use crate::ui::scores::{self, Point};

/// The scanner may stop counting here.
const ENOUGH_TEST_FILES: u32 = 3;

pub fn ring(score: Option<u8>) -> Html {
    let tone = score.map(|score| match score {
        70.. => "good",
        40.. => "warn",
        _ => "bad",
    });
    let description =
        score.map_or_else(|| t!("health-unmeasured"), |score| t!("health-score", score = score));
    scores::ring(score, tone, description)
}

pub fn card(project: &Project) -> Html {
    let health = &project.health;
    let title = match health.score.zip(health.grade) {
        Some((score, grade)) => t!("health-graded", score = score, grade = grade.to_string()),
        None => t!("health-unmeasured"),
    };
    let body = html! {
        <>
            <dl id="health" class="lines explained">{for health.signals.iter().map(|one| signal(one, project))}</dl>
            if health.signals.iter().any(|signal| signal.points.is_none()) {
                {ui::note(t!("health-skipped-note"))}
            }
            {history(project)}
        </>
    };
    ui::card(title, body)
}

fn signal(signal: &HealthSignal, project: &Project) -> Html {
    html! {
        <div>
            <dt>
                {name(signal.kind)}
                if let Some(finding) = signal.points.and_then(|_| finding(signal)) {
                    <small class="detail">{finding}</small>
                }
                {package_finding(signal, project)}
            </dt>
            if let Some(points) = signal.points {
                <dd class={classes!("figure", (points == 0).then_some("warn"))}>
                    {format!("{} / {}", format::number(points), format::number(signal.max))}
                </dd>
            } else {
                <dd class="figure unknown">{t!("health-skipped")}</dd>
            }
        </div>
    }
}

fn name(kind: HealthSignalKind) -> String {
    match kind {
        HealthSignalKind::Freshness => t!("signal-freshness"),
        HealthSignalKind::Lockfile => t!("signal-lockfile"),
        HealthSignalKind::Ci => t!("signal-ci"),
        HealthSignalKind::Tests => t!("signal-tests"),
        HealthSignalKind::Readme => t!("signal-readme"),
        HealthSignalKind::Licence => t!("signal-licence"),
        HealthSignalKind::UpToDate => t!("signal-up-to-date"),
        HealthSignalKind::Advisories => t!("signal-advisories"),
    }
}

fn finding(signal: &HealthSignal) -> Option<String> {
    use HealthSignalKind::{Ci, Freshness, Licence, Lockfile, Readme, Tests};
    Some(match (signal.kind, signal.count) {
        (Freshness, Some(days)) => t!("finding-freshness", days = days),
        (Lockfile, Some(count)) => t!("finding-lockfile", count = count, total = signal.total?),
        (Tests | Readme, Some(0)) => t!("finding-none"),
        (Tests, Some(count @ ENOUGH_TEST_FILES..)) => t!("files-at-least", count = count),
        (Tests, Some(count)) => t!("files", count = count),
        (Readme, Some(count)) => t!("finding-readme", count = count),
        (Ci | Licence, _) => signal.file.clone().unwrap_or_else(|| t!("finding-none")),
        _ => return None,
    })
}

/// What the look-ups found, which leads to the packages; or why they tell nothing.
fn package_finding(signal: &HealthSignal, project: &Project) -> Option<Html> {
    let PackageTally { comparable, outdated, major, versions, checked, advisories, serious } =
        project.packages;
    let with = |text: String, part: u32, words: String| match part {
        0 => text,
        _ => format!("{text}, {words}"),
    };
    let (text, href) = match (signal.kind, signal.points) {
        (HealthSignalKind::UpToDate, None) => (t!("finding-not-compared"), None),
        (HealthSignalKind::UpToDate, _) if outdated == 0 => {
            (t!("finding-current", count = comparable), None)
        }
        (HealthSignalKind::UpToDate, _) => {
            let behind = t!("finding-behind", count = outdated, total = comparable);
            let href = narrowed(project, "outdated") + "&direct=true";
            (with(behind, major, t!("outdated-major", count = major)), Some(href))
        }
        (HealthSignalKind::Advisories, _) if advisories > 0 => {
            let found = t!("advisories", count = advisories);
            let found = with(found, serious, t!("advisories-serious", count = serious));
            let partly = t!("coverage-checked", count = checked, total = versions);
            (
                with(found, versions.saturating_sub(checked), partly),
                Some(narrowed(project, "vulnerable")),
            )
        }
        (HealthSignalKind::Advisories, _) if versions == 0 => (t!("finding-no-versions"), None),
        (HealthSignalKind::Advisories, None) => {
            (t!("coverage-checked", count = checked, total = versions), None)
        }
        (HealthSignalKind::Advisories, _) => (t!("finding-clear", count = versions), None),
        _ => return None,
    };
    Some(html! {
        <small class="detail">
            if let Some(href) = href {
                <a class="link" {href}>{text}</a>
            } else {
                {text}
            }
        </small>
    })
}

fn history(project: &Project) -> Option<Html> {
    let mut points: Vec<_> = (project.history.iter().rev())
        .map(|scan| Point { score: scan.health, label: format::date(scan.taken_at) })
        .collect();
    // The score falls with time alone, so today's may differ from the last scan's.
    if points.last()?.score != project.health.score {
        points.push(Point { score: project.health.score, label: t!("health-today") });
    }
    let scores: Vec<_> = points.iter().filter_map(|point| point.score).collect();
    let description = t!("health-trend", first = *scores.first()?, last = *scores.last()?);
    Some(html! {
        <>
            {ui::overline(t!("health-history"))}
            {scores::trend(&points, description)}
        </>
    })
}
