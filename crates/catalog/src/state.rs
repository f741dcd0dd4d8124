//! Whether a project is still worked on.

use hangar_api::projects::ProjectState;
use hangar_api::scan::Checkout;
use jiff::{SignedDuration, Timestamp};

pub const PAUSED_AFTER: SignedDuration = SignedDuration::from_hours(60 * 24);
pub const DORMANT_AFTER: SignedDuration = SignedDuration::from_hours(365 * 24);

/// The state of a checkout that has no last commit to judge by, and so no state that time changes.
pub fn undated_state(checkout: &Checkout) -> Option<ProjectState> {
    match &checkout.git {
        None if checkout.git_skipped => Some(ProjectState::Unknown),
        None => Some(ProjectState::NoGit),
        Some(git) if git.last_commit_at.is_some() => None,
        Some(git) if git.commits == Some(0) => Some(ProjectState::NoCommits),
        Some(_) => Some(ProjectState::Unknown),
    }
}

pub fn state(checkout: &Checkout, now: Timestamp) -> ProjectState {
    undated_state(checkout).unwrap_or_else(|| state_by_date(touched_at(checkout), now))
}

pub fn state_by_date(last_commit_at: Option<Timestamp>, now: Timestamp) -> ProjectState {
    match last_commit_at.map(|at| now.duration_since(at)) {
        None => ProjectState::Unknown,
        Some(age) if age >= DORMANT_AFTER => ProjectState::Dormant,
        Some(age) if age >= PAUSED_AFTER => ProjectState::Paused,
        Some(_) => ProjectState::Active,
    }
}

/// The last commit or, without one, the newest file.
pub fn touched_at(checkout: &Checkout) -> Option<Timestamp> {
    checkout.git.as_ref().and_then(|git| git.last_commit_at).or(checkout.modified_at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_change_at_60_and_365_days() {
        let after = |days: i64| {
            state_by_date(
                Some(Timestamp::UNIX_EPOCH),
                Timestamp::from_second(days * 86_400).unwrap(),
            )
        };
        let expected = [
            ProjectState::Active,
            ProjectState::Paused,
            ProjectState::Paused,
            ProjectState::Dormant,
        ];
        assert_eq!([59, 60, 364, 365].map(after), expected);
    }
}
