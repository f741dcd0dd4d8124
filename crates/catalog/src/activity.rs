//! Commits per week. Weeks start on Monday, in UTC.

use hangar_api::git::Activity;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

pub const WEEKS_IN_A_YEAR: usize = 52;
/// The weeks that a project shows in a list.
pub const PULSE_WEEKS: usize = 12;

const WEEK_SECONDS: i64 = 7 * 86_400;
/// The epoch fell on a Thursday.
const MONDAY_BEFORE_EPOCH: i64 = -3 * 86_400;

fn week_of(seconds: i64) -> i64 {
    seconds.saturating_sub(MONDAY_BEFORE_EPOCH).div_euclid(WEEK_SECONDS)
}

fn monday_of(week: i64) -> Option<Date> {
    let start =
        Timestamp::from_second(week.checked_mul(WEEK_SECONDS)?.checked_add(MONDAY_BEFORE_EPOCH)?)
            .ok()?;
    Some(Offset::UTC.to_datetime(start).date())
}

/// The year of activity that ends with `newest`, from commit times in Unix seconds.
///
/// The caller names the end, because one commit with a wrong date must not move the whole chart.
pub fn from_commit_times(newest: i64, times: impl IntoIterator<Item = i64>) -> Option<Activity> {
    let last = week_of(newest);
    let mut commits = vec![0_u32; WEEKS_IN_A_YEAR];
    for weeks_before in
        times.into_iter().filter_map(|time| usize::try_from(last - week_of(time)).ok())
    {
        if weeks_before < WEEKS_IN_A_YEAR {
            commits[WEEKS_IN_A_YEAR - 1 - weeks_before] += 1;
        }
    }
    let quiet_start = commits.iter().take_while(|count| **count == 0).count();
    Some(Activity { last_week: monday_of(last)?, commits: commits.split_off(quiet_start) })
}

/// The `weeks` weeks that end with the one holding `now`.
pub fn up_to(activity: &Activity, now: Timestamp, weeks: usize) -> Option<Activity> {
    let this_week = week_of(now.as_second());
    let last_counted =
        week_of(Offset::UTC.to_timestamp(activity.last_week.into()).ok()?.as_second());
    let count = |week: i64| {
        let from_end = usize::try_from(last_counted - week).ok()?;
        activity.commits.iter().rev().nth(from_end).copied()
    };
    let commits = (0..weeks as i64)
        .rev()
        .map(|weeks_ago| count(this_week - weeks_ago).unwrap_or(0))
        .collect();
    Some(Activity { last_week: monday_of(this_week)?, commits })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn at(text: &str) -> Timestamp {
        text.parse().unwrap()
    }

    #[test]
    fn weeks_turn_on_monday_and_slide_as_time_passes() {
        let times = [
            "2026-03-16T00:00:00Z",
            "2026-03-15T23:59:59Z",
            "2026-03-09T08:00:00Z",
            "1969-01-01T00:00:00Z",
        ]
        .map(|text| at(text).as_second());
        let activity = from_commit_times(times[0], times).unwrap();
        assert_eq!(activity, Activity { last_week: date(2026, 3, 16), commits: vec![2, 1] });

        let later = up_to(&activity, at("2026-04-01T12:00:00Z"), 5).unwrap();
        assert_eq!(later, Activity { last_week: date(2026, 3, 30), commits: vec![0, 2, 1, 0, 0] });
    }

    #[test]
    fn an_impossible_date_gives_no_chart() {
        assert_eq!(from_commit_times(i64::MAX, [i64::MIN, i64::MAX]), None);
    }
}
