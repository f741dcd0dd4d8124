//! What a note stands on, and when a failure may be held against it.

use hangar_api::checks::CheckReason;

use crate::place;

/// Of those that a note's text names.
pub const MOST_PATHS: usize = 3;
const MOST_CANDIDATES: usize = 12;

/// What could be paths of two or more segments, in the order in which `text` names them.
pub fn named_paths(text: &str) -> Vec<String> {
    let is_between = |c: char| c.is_whitespace() || "`'\"“”‘’«»,;<>|=、。，「」".contains(c);
    let mut paths: Vec<String> = Vec::new();
    for word in text.split(is_between).filter(|word| !word.contains("://")) {
        // A Markdown link's target, without a line number or an anchor.
        let word = word.rsplit("](").next().unwrap_or(word);
        let word = word.split([':', '#']).next().unwrap_or(word);
        let word = word.trim_start_matches(['(', '*', '¿', '¡']);
        let word = word.trim_end_matches(['.', '!', '?', ')', '*']);
        if let Ok(path) = place::relative_path(word)
            && path.contains('/')
            && !paths.contains(&path)
        {
            paths.push(path);
        }
    }
    paths.truncate(MOST_CANDIDATES);
    paths
}

/// The file or folder of a `where`.
pub fn base(place: &str) -> &str {
    place.strip_suffix("/**").unwrap_or(place)
}

/// What is known of a check that fails in the live checkout, on its default branch.
#[derive(Debug, Clone, Copy)]
pub struct Failure {
    pub reason: CheckReason,
    /// Whether it has ever passed there.
    pub has_passed: bool,
    /// Whether a missing path is in HEAD or a commit before it.
    pub is_in_history: bool,
    /// Whether the branch lacks commits of its upstream, which may be why.
    pub is_behind: bool,
}

impl Failure {
    /// Whether the project has changed, as opposed to this checkout never having caught up.
    pub fn counts(self) -> bool {
        match (self.reason, self.is_behind) {
            (CheckReason::PathMissing, true) => self.has_passed && self.is_in_history,
            (CheckReason::PathMissing, false) => self.has_passed || self.is_in_history,
            (_, is_behind) => self.has_passed || !is_behind,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_as_people_write_them() {
        let text = "Run `./scripts/seed.sh` (see docs/db.md#seed, [this](docs/a.md)), not Makefile. \
                    Edit app/(shop)/[id]/page.tsx:12 or src/api/**; never /etc/hosts, ../x/y, \
                    https://example.com/a/b or src/*.rs. Again: scripts/seed.sh.";
        assert_eq!(
            named_paths(text),
            ["scripts/seed.sh", "docs/db.md", "docs/a.md", "app/(shop)/[id]/page.tsx", "src/api"]
        );
    }

    #[test]
    fn only_a_path_that_the_checkout_once_had_counts_as_gone() {
        let gone = |has_passed, is_in_history, is_behind| {
            let reason = CheckReason::PathMissing;
            Failure { reason, has_passed, is_in_history, is_behind }.counts()
        };
        assert!(gone(true, false, false) && gone(false, true, false) && gone(true, true, true));
        assert!(!gone(false, false, false) && !gone(true, false, true) && !gone(false, true, true));
    }
}
