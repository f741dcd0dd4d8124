//! The numbers and ids in what a command printed.

use std::sync::LazyLock;

use hangar_api::facts::{Happening, TestOutcome};
use regex::Regex;

use super::commands::CommandLine;
use crate::Ending;

const MOST_COMMITS: usize = 20;
/// A summary is short, and a line of minified code is not worth a look.
const LONGEST_SUMMARY: usize = 300;

#[derive(Debug, Default, PartialEq)]
struct Counts {
    passed: Option<u32>,
    failed: Option<u32>,
    skipped: Option<u32>,
}

pub fn of_tests(output: &str, line: &CommandLine, ending: Ending) -> Happening {
    let Counts { passed, failed, skipped } = counts(output);
    let outcome = match ending {
        // Cargo says so of a test program that crashed, which prints no counts.
        _ if failed > Some(0) || output.contains("error: test failed") => TestOutcome::Fail,
        Ending::ExitedBadly if line.ends_with_tests => TestOutcome::Fail,
        Ending::Succeeded if line.needs_tests => TestOutcome::Pass,
        Ending::Succeeded if passed > Some(0) => TestOutcome::Pass,
        _ => TestOutcome::Unknown,
    };
    Happening::TestResult { outcome, passed, failed, skipped }
}

/// From git's `[main 1a2b3c4] Subject`.
pub fn commits(output: &str) -> Vec<Happening> {
    let id = |line: &str| {
        let (inside, _) = unlabelled(line).strip_prefix('[')?.split_once("] ")?;
        let (_, id) = inside.rsplit_once(' ')?;
        let is_hex = id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        (is_hex && (7..=64).contains(&id.len())).then(|| Happening::Commit { id: id.to_owned() })
    };
    output.lines().filter_map(id).take(MOST_COMMITS).collect()
}

/// Gemini CLI puts this before the first line.
fn unlabelled(line: &str) -> &str {
    line.strip_prefix("Output: ").unwrap_or(line)
}

fn counts(output: &str) -> Counts {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("the pattern is valid"));
    let output = COLOUR.replace_all(output, "");
    let mut counts = Counts::default();
    // Python's unittest gives the total in one line, and what did not pass in a later one.
    let mut total = None;
    for line in output.lines().filter(|line| line.len() <= LONGEST_SUMMARY) {
        let line = unlabelled(line).trim_start_matches([' ', '=', '#', 'ℹ']);
        if let Some(ran) = line.strip_prefix("Ran ") {
            total = ran.split_once(" test").and_then(|(number, _)| number.parse::<u32>().ok());
        } else if total.is_some() && (line.starts_with("OK") || line.starts_with("FAILED (")) {
            let run = Counts::of(line);
            let others = run.failed.unwrap_or(0).saturating_add(run.skipped.unwrap_or(0));
            counts.add(&Counts { passed: total.take().map(|it| it.saturating_sub(others)), ..run });
        } else if is_summary(line) {
            counts.add(&Counts::of(line));
        }
    }
    counts
}

fn is_summary(line: &str) -> bool {
    const STARTS: [&str; 6] =
        ["test result:", "Tests:", "Tests  ", "Summary [", "Passed!", "Failed!"];
    const STATES: [&str; 6] = ["passed", "failed", "skipped", "passing", "failing", "pending"];
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    // Not `3 failed logins`, which the code under test printed.
    let ends_count = |next: &str| next.is_empty() || next == "in" || next.starts_with('(');
    if !line.starts_with(|first: char| first.is_ascii_digit() || "pfs".contains(first)) {
        return STARTS.iter().any(|start| line.starts_with(start));
    }
    let mut words = line.split([' ', ',']);
    match [(); 3].map(|()| words.next().unwrap_or_default()) {
        ["pass" | "fail" | "skipped", number, ""] => is_number(number),
        [number, state, next] if is_number(number) => STATES.contains(&state) && ends_count(next),
        _ => false,
    }
}

impl Counts {
    /// Takes `3 passed`, or else `passed: 3`.
    fn of(line: &str) -> Self {
        let words: Vec<_> = line
            .split([' ', ',', ';', ':', '=', '(', ')', '|'])
            .filter(|word| !word.is_empty())
            .collect();
        let has_names_first = ["OK", "FAILED", "Passed!", "Failed!", "pass", "fail", "skipped"]
            .iter()
            .any(|start| words.first() == Some(start));
        let mut counts = Self::default();
        for pair in words.windows(2) {
            let (name, number) =
                if has_names_first { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
            if let (Ok(number), Some(slot)) = (number.parse(), counts.slot(name)) {
                add(slot, Some(number));
            }
        }
        counts
    }

    fn slot(&mut self, name: &str) -> Option<&mut Option<u32>> {
        match name {
            "passed" | "Passed" | "passing" | "pass" => Some(&mut self.passed),
            "failed" | "Failed" | "failing" | "fail" | "failures" | "error" | "errors" => {
                Some(&mut self.failed)
            }
            "skipped" | "Skipped" | "ignored" | "pending" | "skip" => Some(&mut self.skipped),
            _ => None,
        }
    }

    fn add(&mut self, other: &Self) {
        add(&mut self.passed, other.passed);
        add(&mut self.failed, other.failed);
        add(&mut self.skipped, other.skipped);
    }
}

fn add(sum: &mut Option<u32>, more: Option<u32>) {
    if let Some(more) = more {
        *sum = Some(sum.unwrap_or(0).saturating_add(more));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_gives_its_counts() {
        for output in [
            "test result: ok. 3 passed; 0 failed; 1 ignored; 0 measured\n\
             test result: FAILED. 2 passed; 2 failed; 0 ignored; 0 measured",
            "\x1b[31m===== \x1b[1m2 failed\x1b[0m, 5 passed, 1 skipped in 0.12s =====",
            "Test Suites: 1 failed, 1 total\nTests:       2 failed, 1 skipped, 5 passed, 8 total",
            " Test Files  1 failed (1)\n      Tests  2 failed | 5 passed | 1 skipped (8)",
            "  5 passing (9ms)\n  1 pending\n  2 failing",
            "Ran 8 tests in 0.001s\n\nFAILED (failures=1, errors=1, skipped=1)",
            "ℹ tests 8\nℹ pass 5\nℹ fail 2\nℹ skipped 1",
            "Failed!  - Failed:     2, Passed:     5, Skipped:     1, Total:     8",
            "     Summary [   0.02s] 7 tests run: 5 passed, 2 failed, 1 skipped",
        ] {
            let expected = Counts { passed: Some(5), failed: Some(2), skipped: Some(1) };
            assert_eq!(counts(output), expected, "{output}");
        }
        assert_eq!(counts("ok  \tshop\t0.01s\n3 failed logins"), Counts::default());
    }

    #[test]
    fn a_hidden_exit_code_gives_no_outcome() {
        let outcome = |line, output, ending| match of_tests(output, &CommandLine::of(line), ending)
        {
            Happening::TestResult { outcome, .. } => outcome,
            other => panic!("{other:?}"),
        };
        assert_eq!(outcome("go test", "", Ending::Succeeded), TestOutcome::Pass);
        assert_eq!(outcome("go test", "", Ending::ExitedBadly), TestOutcome::Fail);
        assert_eq!(outcome("go test | tail", "", Ending::Succeeded), TestOutcome::Unknown);
        assert_eq!(
            outcome("pytest | tail", "1 failed in 1s", Ending::Succeeded),
            TestOutcome::Fail
        );
        assert_eq!(outcome("pytest", "1 passed in 1s", Ending::Interrupted), TestOutcome::Unknown);
        let crashed =
            "test result: ok. 1 passed; 0 failed\nerror: test failed, to rerun pass `--lib`";
        assert_eq!(outcome("cargo test | tail", crashed, Ending::Succeeded), TestOutcome::Fail);
        let later = outcome("pytest && ruff check", "1 passed in 1s", Ending::ExitedBadly);
        assert_eq!(later, TestOutcome::Unknown);
    }
}
