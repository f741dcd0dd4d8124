//! Which of a checkout's recent commits are new, and which only stand in for earlier ones.

use hangar_api::git::{Commit, GitFacts};
use jiff::SignedDuration;

/// How far back the brief looks. A commit with an older date is never news.
pub const KEPT_FOR: SignedDuration = SignedDuration::from_hours(14 * 24);

/// A commit that the scan before did not list.
#[derive(Debug, PartialEq)]
pub struct Arrival<'a> {
    pub commit: &'a Commit,
    /// How many commits of the checkout's history come before it.
    pub height: i64,
    /// The commit that it is an amended or rebased version of.
    pub rewrites: Option<&'a Commit>,
    /// Whether more commits arrived before it than a scan lists.
    pub follows_gap: bool,
}

/// `logged` holds the project's recent commits from all its checkouts.
pub fn arrivals<'a>(
    before: Option<&'a GitFacts>,
    after: &'a GitFacts,
    logged: &'a [Commit],
) -> Vec<Arrival<'a>> {
    let listed = &after.recent_commits;
    let earlier = before.map_or(&[][..], |before| &before.recent_commits);
    let total = after.commits.map_or(listed.len() as i64, i64::from);
    let mut arrivals: Vec<Arrival<'_>> = (1..)
        .zip(listed)
        .filter(|(_, commit)| !holds(earlier, commit))
        .map(|(place, commit)| Arrival {
            commit,
            height: total - place,
            rewrites: None,
            follows_gap: false,
        })
        .collect();
    let is_cut = total > listed.len() as i64;
    let gained = total - before.and_then(|before| before.commits).map_or(0, i64::from);
    let last_shared = earlier.iter().rposition(|commit| holds(listed, commit));

    // What left the branch, as against what was only pushed off the end of the list.
    let dropped = match last_shared {
        _ if before.is_none_or(|before| before.branch != after.branch) => &[],
        _ if !is_cut => earlier,
        Some(last) => &earlier[..last],
        None if gained < listed.len() as i64 => earlier,
        None => &[],
    };
    let mut dropped: Vec<&Commit> = dropped.iter().filter(|it| !holds(listed, it)).collect();
    pair(&mut arrivals, &mut dropped, |new, old| new.subject == old.subject);

    // A rebase on another machine or at the forge keeps the subject, but so does a second "wip".
    let is_telling = |commit: &Commit| {
        commit.subject.contains(' ')
            && listed.iter().filter(|other| other.subject == commit.subject).count() == 1
    };
    let may_be_below = |old: &Commit| is_cut && listed.last().is_some_and(|last| old.at <= last.at);
    let mut elsewhere: Vec<&Commit> = (logged.iter().filter(|old| !may_be_below(old)))
        .chain(earlier.iter().filter(|_| last_shared.is_none()))
        .filter(|old| !holds(listed, old))
        .collect();
    pair(&mut arrivals, &mut elsewhere, |new, old| new.subject == old.subject && is_telling(new));
    // Reworded or squashed.
    pair(&mut arrivals, &mut dropped, |_, _| true);

    if arrivals.len() == listed.len()
        && gained > listed.len() as i64
        && let Some(oldest) = arrivals.last_mut()
    {
        oldest.follows_gap = true;
    }
    // The list is the whole repository's, and only one commit is known to touch a folder inside it.
    if !after.inner_path.is_empty() {
        arrivals.retain(|arrival| Some(arrival.commit.at) == after.last_commit_at);
    }
    arrivals
}

fn holds(commits: &[Commit], commit: &Commit) -> bool {
    commits.iter().any(|other| other.id == commit.id)
}

/// Gives each arrival that has none the first of its author's `candidates` that fits.
fn pair<'a>(
    arrivals: &mut [Arrival<'a>],
    candidates: &mut Vec<&'a Commit>,
    fits: impl Fn(&Commit, &Commit) -> bool,
) {
    for arrival in arrivals.iter_mut().filter(|arrival| arrival.rewrites.is_none()) {
        let new = arrival.commit;
        let found = candidates.iter().position(|old| old.email == new.email && fits(new, old));
        arrival.rewrites = found.map(|index| candidates.remove(index));
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    /// `id:subject` for each commit, newest first.
    fn history(branch: &str, total: u32, commits: &[&str]) -> GitFacts {
        let commit = |text: &&str| {
            let (id, subject) = text.split_once(':').unwrap();
            Commit {
                credited: false,
                id: id.into(),
                subject: subject.into(),
                author: String::new(),
                email: String::new(),
                at: Timestamp::UNIX_EPOCH,
                agents: Vec::new(),
            }
        };
        GitFacts {
            branch: Some(branch.into()),
            commits: Some(total),
            recent_commits: commits.iter().map(commit).collect(),
            ..GitFacts::default()
        }
    }

    fn told(before: &GitFacts, after: &GitFacts) -> Vec<String> {
        let tell = |arrival: Arrival<'_>| {
            let old = arrival.rewrites.map(|old| format!(" for {}", old.id)).unwrap_or_default();
            let gap = if arrival.follows_gap { " after a gap" } else { "" };
            format!("{}{old}{gap}", arrival.commit.id)
        };
        arrivals(Some(before), after, &before.recent_commits).into_iter().map(tell).collect()
    }

    #[test]
    fn a_rewrite_stands_in_for_its_original() {
        let before = history("main", 2, &["b:wip", "a:Start"]);
        assert_eq!(told(&before, &history("main", 2, &["c:Reword", "a:Start"])), ["c for b"]);
        let rebased = history("main", 3, &["d:wip", "c:Pulled", "a:Start"]);
        assert_eq!(told(&before, &rebased), ["d for b", "c"]);
    }

    #[test]
    fn a_repeated_subject_is_no_rewrite() {
        let before = history("main", 9, &["b:Fix it", "a:Bump it"]);
        assert_eq!(told(&before, &history("main", 10, &["c:Bump it", "b:Fix it"])), ["c"]);
        let before = history("one", 2, &["b:wip", "a:Start"]);
        assert_eq!(told(&before, &history("two", 2, &["c:wip", "a:Start"])), ["c"]);
    }

    #[test]
    fn a_gap_needs_more_commits_than_the_list_holds() {
        let before = history("main", 5, &["b:B", "a:A"]);
        assert_eq!(told(&before, &history("main", 7, &["d:D", "c:C"])), ["d", "c"]);
        assert_eq!(told(&before, &history("main", 8, &["e:E", "d:D"])), ["e", "d after a gap"]);
    }
}
