//! Which of several checkouts is the one being worked on.

use std::cmp::Reverse;

use hangar_api::scan::Checkout;
use jiff::Timestamp;

use crate::{folder_names, health};

/// A sort key that puts the live checkout first. Of equals, the shorter path is the likelier original.
pub fn precedence(checkout: &Checkout, now: Timestamp) -> impl Ord + use<> {
    (Reverse((liveness(checkout, now) * 1000.0) as i64), checkout.path.len(), checkout.path.clone())
}

fn liveness(checkout: &Checkout, now: Timestamp) -> f64 {
    let recency =
        |at: Timestamp| (-(now.duration_since(at).as_secs_f64() / 86_400.0).max(0.0) / 180.0).exp();
    let points_if = |holds: bool, points: f64| if holds { points } else { 0.0 };
    let git = checkout.git.as_ref();
    [
        git.and_then(|git| git.last_commit_at).map_or(0.0, |at| 100.0 * recency(at)),
        // Copying renews a file's date, so it only settles a close race.
        checkout.modified_at.map_or(0.0, |at| 10.0 * recency(at)),
        points_if(git.is_some_and(|git| git.remote.is_some()), 25.0),
        git.and_then(|git| git.commits)
            .map_or(0.0, |commits| (f64::from(commits) / 20.0).min(20.0)),
        health::assess(checkout, now).score.map_or(0.0, |score| f64::from(score) / 10.0),
        points_if(folder_names::is_copy_like(&checkout.path), -15.0),
        // An agent's worktree often has the newest commit, yet the project lives in the main folder.
        points_if(git.is_some_and(|git| git.worktree_of.is_some()), -15.0),
    ]
    .iter()
    .sum()
}

#[cfg(test)]
mod tests {
    use hangar_api::git::GitFacts;

    use super::*;

    fn score(path: &str, days_ago: i64) -> f64 {
        let git = GitFacts {
            last_commit_at: Timestamp::from_second(-days_ago * 86_400).ok(),
            ..GitFacts::default()
        };
        liveness(
            &Checkout { path: path.into(), git: Some(git), ..Checkout::default() },
            Timestamp::UNIX_EPOCH,
        )
    }

    #[test]
    fn a_copy_like_name_loses_a_close_race_but_not_a_clear_one() {
        assert!(score("/code/kestrel", 3) > score("/code/kestrel (2)", 1));
        assert!(score("/code/kestrel-new", 1) > score("/code/kestrel", 200));
    }
}
