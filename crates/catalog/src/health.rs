//! A project's health: the points it earned, of those that could be measured.

use hangar_api::dependencies::{LockState, Manifest};
use hangar_api::health::{Grade, Health, HealthSignal, HealthSignalKind, Upkeep};
use hangar_api::packages::PackageTally;
use hangar_api::scan::Checkout;
use jiff::{SignedDuration, Timestamp};

const FRESHNESS_MAX: u8 = 20;
/// By this many days without a commit, freshness is worth nothing.
const STALE_DAYS: u32 = 1000;

/// From the checkout alone, without the signals that need a look-up.
pub fn assess(checkout: &Checkout, now: Timestamp) -> Health {
    assess_with(checkout, PackageTally::default(), now)
}

pub fn assess_with(checkout: &Checkout, packages: PackageTally, now: Timestamp) -> Health {
    let last_commit_at = checkout.git.as_ref().and_then(|git| git.last_commit_at);
    let days =
        last_commit_at.map(|at| u32::try_from(now.duration_since(at).as_hours() / 24).unwrap_or(0));
    let upkeep = checkout.upkeep.as_ref();
    let signals = vec![
        HealthSignal {
            count: days,
            ..signal(HealthSignalKind::Freshness, FRESHNESS_MAX, days.map(freshness))
        },
        lockfiles(&checkout.manifests),
        for_a_file(HealthSignalKind::Ci, 15, upkeep.map(|upkeep| &upkeep.ci_file)),
        tests(upkeep),
        readme(upkeep),
        for_a_file(HealthSignalKind::Licence, 5, upkeep.map(|upkeep| &upkeep.licence_file)),
        up_to_date(packages),
        advisories(packages),
    ];
    let Tally { earned, available } = Tally::of(&signals);
    // Rounds half up.
    let score = (available > 0).then(|| ((200 * earned + available) / (2 * available)) as u8);
    Health { score, grade: score.map(grade), signals }
}

/// Points over the signals that were measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tally {
    pub earned: i32,
    pub available: i32,
}

impl Tally {
    fn of(signals: &[HealthSignal]) -> Self {
        let measured = || {
            signals
                .iter()
                .filter_map(|signal| Some((i32::from(signal.points?), i32::from(signal.max))))
        };
        Self {
            earned: measured().map(|(points, _)| points).sum(),
            available: measured().map(|(_, max)| max).sum(),
        }
    }

    /// With the points for freshness available but not yet earned: the part that time does not change.
    pub fn undated(health: &Health) -> Self {
        let freshness =
            health.signals.iter().find(|signal| signal.kind == HealthSignalKind::Freshness);
        let tally = Self::of(&health.signals);
        Self {
            earned: tally.earned
                - i32::from(freshness.and_then(|signal| signal.points).unwrap_or(0)),
            ..tally
        }
    }
}

/// Ascending dates: a last commit earns one point of freshness for each that it is not before.
///
/// They let a database sort by today's health without a second copy of the formula.
pub fn freshness_steps(now: Timestamp) -> Vec<Timestamp> {
    let ages: Vec<u32> = (0..STALE_DAYS).collect();
    let step = |points: u8| {
        let first_day_below = ages.partition_point(|days| freshness(*days) >= points) as i64;
        now - SignedDuration::from_hours(24 * first_day_below) + SignedDuration::from_micros(1)
    };
    (1..=FRESHNESS_MAX).map(step).collect()
}

fn freshness(days: u32) -> u8 {
    let kept = 1.0 - (f64::from(days) + 1.0).log10() / f64::from(STALE_DAYS).log10();
    (f64::from(FRESHNESS_MAX) * kept.max(0.0)).round() as u8
}

fn signal(kind: HealthSignalKind, max: u8, points: Option<u8>) -> HealthSignal {
    HealthSignal { kind, points, max, count: None, total: None, file: None }
}

/// `file` is none when the project's files are unknown.
fn for_a_file(kind: HealthSignalKind, max: u8, file: Option<&Option<String>>) -> HealthSignal {
    let points = file.map(|file| if file.is_some() { max } else { 0 });
    HealthSignal { file: file.cloned().flatten(), ..signal(kind, max, points) }
}

fn lockfiles(manifests: &[Manifest]) -> HealthSignal {
    let count = |counts: fn(LockState) -> bool| {
        manifests.iter().filter(|manifest| counts(manifest.lock)).count() as u32
    };
    let (locked, total) =
        (count(|lock| lock == LockState::Read), count(|lock| lock != LockState::NotNeeded));
    for_a_share(HealthSignalKind::Lockfile, 15, locked, total)
}

fn for_a_share(kind: HealthSignalKind, max: u8, count: u32, total: u32) -> HealthSignal {
    let points =
        (total > 0).then(|| (f64::from(max) * f64::from(count) / f64::from(total)).round() as u8);
    HealthSignal { count: Some(count), total: Some(total), ..signal(kind, max, points) }
}

fn up_to_date(PackageTally { comparable, outdated, .. }: PackageTally) -> HealthSignal {
    const MAX: u8 = 25;
    if comparable == 0 {
        return signal(HealthSignalKind::UpToDate, MAX, None);
    }
    for_a_share(HealthSignalKind::UpToDate, MAX, comparable.saturating_sub(outdated), comparable)
}

fn advisories(packages: PackageTally) -> HealthSignal {
    const MAX: u8 = 25;
    let PackageTally { versions, checked, advisories, serious, .. } = packages;
    let is_measured = advisories > 0 || (versions > 0 && checked == versions);
    let lost = 10 * u64::from(serious) + 3 * u64::from(advisories.saturating_sub(serious));
    let points = is_measured.then(|| u64::from(MAX).saturating_sub(lost) as u8);
    HealthSignal {
        count: is_measured.then_some(advisories),
        ..signal(HealthSignalKind::Advisories, MAX, points)
    }
}

fn tests(upkeep: Option<&Upkeep>) -> HealthSignal {
    let count = upkeep.map(|upkeep| upkeep.test_files.min(3));
    let points = count.map(|files| match files {
        0 => 0,
        1 | 2 => 8,
        _ => 15,
    });
    HealthSignal { count, ..signal(HealthSignalKind::Tests, 15, points) }
}

fn readme(upkeep: Option<&Upkeep>) -> HealthSignal {
    let count = upkeep.and_then(|upkeep| upkeep.readme_chars);
    let points = count.map(|chars| match chars {
        ..100 => 0,
        100..400 => 5,
        400.. => 10,
    });
    HealthSignal { count, ..signal(HealthSignalKind::Readme, 10, points) }
}

fn grade(score: u8) -> Grade {
    match score {
        85.. => Grade::A,
        70..85 => Grade::B,
        55..70 => Grade::C,
        40..55 => Grade::D,
        ..40 => Grade::F,
    }
}

#[cfg(test)]
mod tests {
    use hangar_api::dependencies::Ecosystem;
    use hangar_api::git::GitFacts;

    use super::*;

    const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

    #[test]
    fn freshness_falls_fast_and_then_slowly() {
        assert_eq!([0, 1, 30, 365, 999, u32::MAX].map(freshness), [20, 18, 10, 3, 0, 0]);
    }

    #[test]
    fn the_steps_give_the_same_points_as_the_formula() {
        let steps = freshness_steps(NOW);
        for hours in (0..1100 * 24).step_by(6) {
            let at = NOW - SignedDuration::from_hours(hours);
            assert_eq!(
                steps.iter().filter(|step| **step <= at).count(),
                usize::from(freshness(hours as u32 / 24))
            );
        }
    }

    #[test]
    fn no_advisory_earns_points_only_once_every_version_is_checked() {
        let points = |checked, advisories, serious| {
            let tally =
                PackageTally { versions: 4, checked, advisories, serious, ..<_>::default() };
            super::advisories(tally).points
        };
        assert_eq!([points(0, 0, 0), points(3, 0, 0), points(4, 0, 0)], [None, None, Some(25)]);
        assert_eq!(
            [points(1, 1, 0), points(4, 3, 1), points(4, 3, 3)],
            [Some(22), Some(9), Some(0)]
        );
    }

    #[test]
    fn what_cannot_be_measured_leaves_the_denominator() {
        assert_eq!(assess(&Checkout::default(), NOW).score, None);

        let manifest = |lock| Manifest {
            ecosystem: Ecosystem::Npm,
            file: String::new(),
            manager: String::new(),
            lockfile: None,
            lock,
        };
        let mut checkout = Checkout {
            upkeep: Some(Upkeep { test_files: 2, readme_chars: Some(400), ..Upkeep::default() }),
            ..Checkout::default()
        };
        assert_eq!(assess(&checkout, NOW).score, Some(40), "18 of 45");

        checkout.manifests =
            [LockState::Read, LockState::Read, LockState::Unreadable, LockState::NotNeeded]
                .map(manifest)
                .into();
        checkout.git = Some(GitFacts { last_commit_at: Some(NOW), ..GitFacts::default() });
        let health = assess(&checkout, NOW);
        assert_eq!((health.score, health.grade), (Some(60), Some(Grade::C)), "48 of 80");
        assert_eq!(Tally::undated(&health), Tally { earned: 28, available: 80 });
    }
}
