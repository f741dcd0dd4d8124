//! Numbers, ages and paths as people say them.

use std::env;
use std::path::{MAIN_SEPARATOR, Path};

use jiff::Timestamp;
use jiff::tz::TimeZone;

pub const UNKNOWN: &str = "unknown";

/// With thousands separated.
pub fn number(value: impl Into<u64>) -> String {
    let digits = value.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 commit`, `2 commits`. `noun` is in the singular.
pub fn count(value: impl TryInto<u64>, noun: &str) -> String {
    let value: u64 = value.try_into().unwrap_or(u64::MAX);
    match noun.strip_suffix('y') {
        _ if value == 1 => format!("1 {noun}"),
        _ if noun == "criterion" => format!("{} criteria", number(value)),
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{} {stem}ies", number(value)),
        _ if noun.ends_with("sh") || noun.ends_with("ch") => format!("{} {noun}es", number(value)),
        _ => format!("{} {noun}s", number(value)),
    }
}

/// `2 notes, 1 task`, without the nouns of which there are none. None if that is all of them.
pub fn counts<const N: usize>(counts: [(u32, &str); N]) -> Option<String> {
    let some = counts.into_iter().filter(|(value, _)| *value > 0);
    let some = Vec::from_iter(some.map(|(value, noun)| count(value, noun)));
    (!some.is_empty()).then(|| some.join(", "))
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(names: &[String]) -> String {
    match names {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

pub fn bytes(value: u64) -> String {
    indicatif::DecimalBytes(value).to_string()
}

/// A share from 0 to 1. Something that exists never reads as 0%.
pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.005 { "<1%".to_owned() } else { format!("{:.0}%", share * 100.0) }
}

pub fn ago(then: Timestamp) -> String {
    const DAY: i64 = 24 * 60;
    let minutes = Timestamp::now().duration_since(then).as_mins();
    let (amount, unit) = match minutes {
        _ if minutes < -DAY => return "in the future".to_owned(),
        ..1 => return "just now".to_owned(),
        1..60 => (minutes, "minute"),
        60..DAY => (minutes / 60, "hour"),
        _ if minutes < 60 * DAY => (minutes / DAY, "day"),
        _ if minutes < 730 * DAY => (minutes * 12 / (365 * DAY), "month"),
        _ => (minutes / (365 * DAY), "year"),
    };
    format!("{} ago", count(amount, unit))
}

/// In this machine's zone.
pub fn date(at: Timestamp) -> String {
    at.to_zoned_datetime(TimeZone::system()).date().to_string()
}

/// A path on this machine, with `~` for the home folder.
pub fn local_path(path: &str) -> String {
    let home = env::home_dir().filter(|home| home.parent().is_some());
    match home.and_then(|home| Path::new(path).strip_prefix(home).ok()) {
        Some(rest) if rest.as_os_str().is_empty() => "~".to_owned(),
        Some(rest) => format!("~{MAIN_SEPARATOR}{}", rest.display()),
        None => path.to_owned(),
    }
}

/// As [`local_path`], of a [`Path`].
pub fn shown(path: &Path) -> String {
    local_path(&path.to_string_lossy())
}

/// One bar a value, scaled to the largest.
pub fn sparkline(values: &[u32]) -> String {
    const BARS: [char; 7] = ['▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let most = values.iter().copied().max().map_or(1, u64::from);
    let bar = |value: u64| {
        if value == 0 { '▁' } else { BARS[((value * 7).div_ceil(most) - 1) as usize] }
    };
    values.iter().map(|value| bar(u64::from(*value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_agree_with_their_nouns() {
        let said = [(1, "stash"), (2, "stash"), (0, "day"), (1_234_567, "copy")]
            .map(|(value, noun)| count(value, noun));
        assert_eq!(said, ["1 stash", "2 stashes", "0 days", "1,234,567 copies"]);
    }

    #[test]
    fn one_commit_shows_beside_a_thousand() {
        assert_eq!(sparkline(&[0, 1, 500, 1000]), "▁▂▅█");
        assert_eq!(sparkline(&[0, 0]), "▁▁");
    }
}
