//! Which of several checkouts is the one being worked on.

use std::cmp::Reverse;

use hangar_api::scan::Checkout;
use jiff::Timestamp;

use crate::{health, names};

/// Orders `items` by how likely each one's checkout is to be the live one.
pub fn live_first<T>(
    items: &mut [T],
    checkout_of: impl for<'a> Fn(&'a T) -> &'a Checkout,
    now: Timestamp,
) {
    // Of equals, the shorter path is the likelier original.
    items.sort_by_cached_key(|item| {
        let checkout = checkout_of(item);
        (
            Reverse((liveness(checkout, now) * 1000.0) as i64),
            checkout.path.len(),
            checkout.path.clone(),
        )
    });
    while let Some(ahead) =
        items.iter().position(|item| has_gone_on(checkout_of(item), checkout_of(&items[0])))
    {
        items[..=ahead].rotate_right(1);
    }
}

/// Whether the `live` checkout stays so though `best` now ranks first.
///
/// Two clones at one commit differ only by passing things, such as an edited file.
pub fn holds_on(live: &Checkout, best: &Checkout, now: Timestamp) -> bool {
    /// More than health can give, and less than a remote, a name or being a worktree.
    const MARGIN: f64 = 12.0;
    let head = |checkout: &Checkout| checkout.git.as_ref().and_then(|git| git.head.clone());
    head(live).is_some()
        && head(live) == head(best)
        && liveness(best, now) - liveness(live, now) < MARGIN
}

/// Whether work went on in `one` after it stopped in `other`, which no name or remote outweighs.
fn has_gone_on(one: &Checkout, other: &Checkout) -> bool {
    let (Some(one), Some(other)) = (&one.git, &other.git) else { return false };
    one.worktree_of.is_none()
        && one.root_commit.is_some()
        && one.root_commit == other.root_commit
        && one.commits > other.commits
        && one.last_commit_at > other.last_commit_at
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
        points_if(names::is_copy_like(&checkout.path), -15.0),
        // An agent's worktree often has the newest commit, yet the project lives in the main folder.
        points_if(git.is_some_and(|git| git.worktree_of.is_some()), -15.0),
    ]
    .iter()
    .sum()
}

#[cfg(test)]
mod tests {
    use hangar_api::git::{Commit, GitFacts};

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
    fn the_copy_where_work_went_on_is_live_whatever_its_name() {
        let at = |day: i64| Timestamp::from_second(day * 86_400).unwrap();
        let text = String::new;
        let root = Commit {
            id: text(),
            subject: text(),
            author: text(),
            email: text(),
            at: at(0),
            agents: vec![],
            credited: false,
        };
        let checkout = |path: &str, commits, day| {
            let (root_commit, last_commit_at) = (Some(root.clone()), Some(at(day)));
            let git = GitFacts {
                commits: Some(commits),
                root_commit,
                last_commit_at,
                ..GitFacts::default()
            };
            Checkout { path: path.into(), git: Some(git), ..Checkout::default() }
        };
        let mut checkouts = [
            checkout("/a/tracker", 10, 95),
            checkout("/a/tracker-new", 16, 100),
            checkout("/b/tracker-new", 16, 100),
        ];
        live_first(&mut checkouts, |checkout| checkout, at(100));
        assert_eq!(
            checkouts.map(|checkout| checkout.path),
            ["/a/tracker-new", "/a/tracker", "/b/tracker-new"]
        );
    }

    #[test]
    fn a_copy_like_name_loses_a_close_race_but_not_a_clear_one() {
        assert!(score("/code/kestrel", 3) > score("/code/kestrel (2)", 1));
        assert!(score("/code/kestrel-new", 1) > score("/code/kestrel", 200));
    }
}
