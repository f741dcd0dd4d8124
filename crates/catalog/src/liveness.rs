//! Which of several checkouts is the one being worked on.

use hangar_api::scan::Checkout;
use jiff::Timestamp;

use crate::paths;
use crate::text::{fold, words};

const COPY_WORDS: &[&str] = &[
    "copy", "backup", "bak", "old", "new", "final", "test", "temp", "tmp", "main", "master",
    "develop", "copia", "respaldo", "viejo", "vieja", "antiguo", "nuevo", "nueva", "prueba",
];

/// How likely a checkout is to be the live one; only the order of two scores means anything.
pub fn liveness(checkout: &Checkout, now: Timestamp) -> f64 {
    let mut score = if has_copy_like_name(&checkout.path) { -15.0 } else { 0.0 };
    let Some(git) = &checkout.git else { return score };
    if let Some(last_commit_at) = git.last_commit_at {
        let days = (now.duration_since(last_commit_at).as_secs_f64() / 86_400.0).max(0.0);
        score += 100.0 * (-days / 180.0).exp();
    }
    if git.remote.is_some() {
        score += 25.0;
    }
    // An agent's worktree often has the newest commit, yet the project lives in the main folder.
    if git.worktree_of.is_some() {
        score -= 15.0;
    }
    score + (f64::from(git.commits.unwrap_or(0)) / 20.0).min(20.0)
}

/// Whether a folder is named like `kestrel copy`, `kestrel-old` or `kestrel (2)`.
fn has_copy_like_name(path: &str) -> bool {
    let name = fold(paths::folder_name(path));
    let is_numbered =
        name.strip_suffix(')').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    is_numbered || (words(&name).count() > 1 && words(&name).any(|word| COPY_WORDS.contains(&word)))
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
